import type { WipeMethod } from "@ingot/proto";
import { messageOf } from "../../text.ts";

/** What talking to a drive needs. */
export interface DriveContext {
  /** For a command that takes no time by its nature. */
  timeoutMs: number;
  /** No command starts after this. One that the drive has taken cannot be called back. */
  signal: AbortSignal;
  /** How far the drive is with an erase, from 0 to 1. */
  onFraction: (fraction: number) => void;
}

/** An erase that a drive says it can do. */
export interface Erase {
  method: WipeMethod;
  run(): Promise<void>;
}

export const OR_ZERO = "choose the method zero, or keep the disk";

const HOUR_MS = 3_600_000;
const SLOWEST_BYTES_PER_MS = 30_000;
// Kernel time-outs and Node's timers are 32-bit counts of milliseconds.
const LONGEST_MS = 20 * 24 * HOUR_MS;

/** Generous, since the kernel resets a drive whose command times out, and that leaves it half erased. */
export function eraseLimitMs(sizeBytes: number, estimateMs = 0): number {
  return Math.ceil(Math.min(Math.max(2 * estimateMs, sizeBytes / SLOWEST_BYTES_PER_MS) + HOUR_MS, LONGEST_MS));
}

/** Says which command it was that failed. */
export function named<T>(command: string, answer: Promise<T>): Promise<T> {
  return answer.catch((cause: unknown) => {
    throw new Error(`${command} failed: ${messageOf(cause)}`, { cause });
  });
}
