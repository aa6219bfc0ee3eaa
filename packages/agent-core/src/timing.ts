import { setTimeout as sleep } from "node:timers/promises";
import { Code } from "@connectrpc/connect";

/** How long the agent waits for things, in milliseconds. */
export interface Timing {
  /** The first and the longest pause before trying agent-api again. */
  minRetryMs: number;
  maxRetryMs: number;
  /** The longest pause when agent-api says that it is too busy, which a whole hall may be hearing. */
  maxBusyMs: number;
  /** For a connection or a single call. */
  callMs: number;
  /** For the next message on the order stream, which promises one every 30 seconds. */
  silenceMs: number;
  /** For a certificate that matches the pins, before rebooting to get new ones. */
  wrongPinMs: number;
  addressPollMs: number;
  /** For a switch to speak, which it does every 30 seconds. */
  lldpMs: number;
  /** For a link or a neighbour to come back, before it counts as gone. */
  linkMemoryMs: number;
  /** For one read, write, discard or flush. */
  diskMs: number;
  /** For a download that has broken to go on. */
  downloadMs: number;
  /** For the whole of creating the BMC user. */
  bmcMs: number;
  /** For one command to the TPM. */
  tpmMs: number;
}

export const DEFAULT_TIMING: Timing = {
  minRetryMs: 250,
  maxRetryMs: 10_000,
  maxBusyMs: 60_000,
  callMs: 30_000,
  silenceMs: 75_000,
  wrongPinMs: 300_000,
  addressPollMs: 5_000,
  lldpMs: 35_000,
  linkMemoryMs: 600_000,
  diskMs: 120_000,
  downloadMs: 300_000,
  bmcMs: 120_000,
  tpmMs: 120_000,
};

/** Pauses longer after each failure. The jitter keeps a rack of agents from coming back to agent-api as one. */
export async function backOff(failures: number, timing: Timing, signal: AbortSignal, code?: Code): Promise<void> {
  const ceiling = Math.min(
    timing.minRetryMs * 2 ** failures,
    code === Code.ResourceExhausted ? timing.maxBusyMs : timing.maxRetryMs,
  );
  await sleep(ceiling * (0.5 + Math.random() / 2), undefined, { signal });
}

export class NoAnswer extends Error {
  constructor(ms: number) {
    super(`no answer within ${ms / 1000} s`);
  }
}

/** Stops waiting for work that cannot itself be cancelled, such as a read from a dying disk. */
export async function within<T>(work: Promise<T>, ms: number, signal?: AbortSignal): Promise<T> {
  const { promise: givenUp, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new NoAnswer(ms)), ms);
  const onAbort = (): void => reject(signal?.reason);
  if (signal?.aborted) onAbort();
  signal?.addEventListener("abort", onAbort);
  try {
    return await Promise.race([givenUp, work]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", onAbort);
  }
}
