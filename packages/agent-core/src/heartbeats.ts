import { setTimeout as sleep } from "node:timers/promises";
import { Code, ConnectError } from "@connectrpc/connect";

const DEFAULT_INTERVAL_MS = 10_000;
const MAX_INTERVAL_MS = 3_600_000;

/** Does the work, beating meanwhile. Its signal aborts if agent-api says to stop writing. An outage does not stop it. */
export async function withHeartbeats<T>(
  {
    intervalMs,
    beat,
    stands,
  }: { intervalMs: number; beat: (signal: AbortSignal) => Promise<void>; stands: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const ended = new AbortController();
  const signal = AbortSignal.any([stands, ended.signal]);
  async function keepBeating(): Promise<never> {
    for (;;) {
      await sleep(Math.min(intervalMs || DEFAULT_INTERVAL_MS, MAX_INTERVAL_MS), undefined, { signal });
      await beat(signal).catch((error: unknown) => {
        if (ConnectError.from(error).code === Code.FailedPrecondition) throw error;
      });
    }
  }
  const beating = keepBeating().catch((error: unknown) => ended.abort(error));
  try {
    return await work(signal);
  } finally {
    ended.abort();
    await beating;
  }
}
