import { setTimeout } from "node:timers/promises";

const POLL_MS = 20;

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal });
}

/** Switches are plain fields that anyone may assign to, so they are polled. */
export async function waitWhile(condition: () => boolean, signal: AbortSignal): Promise<void> {
  while (condition()) await sleep(POLL_MS, signal);
  signal.throwIfAborted();
}

export function untilAborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason as Error));
  });
}

export function messageOf(error: unknown): string {
  return Error.isError(error) ? error.message : String(error);
}
