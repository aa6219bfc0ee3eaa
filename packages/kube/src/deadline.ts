import type { Clock } from "./clock.ts";

const pending = new Set<() => void>();

/** A timer that `checkDeadlines` can also fire. Returns a function that cancels it. */
export function deadline(clock: Clock, at: number, callback: () => void): () => void {
  const cancel = (): void => {
    pending.delete(check);
    cancelTimer();
  };
  const fire = (): void => {
    cancel();
    callback();
  };
  const check = (): void => {
    if (clock.now() >= at) fire();
  };
  const cancelTimer = clock.after(at - clock.now(), fire);
  pending.add(check);
  return cancel;
}

/**
 * Call just before sending anything that needs a Lease. A process that was frozen carries on where it stopped,
 * and would otherwise send before its timers told it that the Lease has run out.
 */
export function checkDeadlines(): void {
  for (const check of pending) check();
}
