import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Gives a wait that ends, for all its callers together, once this turn of the event loop has read every socket.
 * Requests that take each step together keep its code in the processor's caches, and wake their clients less often.
 */
export function sharedTurn(): () => Promise<void> {
  let turn: Promise<void> | undefined;
  return () => (turn ??= nextTurn().then(() => (turn = undefined)));
}
