import { setTimeout } from "node:timers/promises";

const pollMs = 100;

export const sleep = (ms: number, signal: AbortSignal): Promise<void> => setTimeout(ms, undefined, { signal });

/** Polls until there is something to give. Rejects when the signal fires. */
export async function until<T>(
  look: () => T | Promise<T>,
  signal: AbortSignal,
): Promise<Exclude<T, false | undefined>> {
  for (;;) {
    const found = await look();
    if (found !== false && found !== undefined) return found as Exclude<T, false | undefined>;
    await sleep(pollMs, signal);
  }
}
