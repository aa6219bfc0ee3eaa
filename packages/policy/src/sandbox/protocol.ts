import { type Outcome, transient } from "../outcome.ts";
import type { Policy } from "../types.ts";

export interface Limits {
  timeoutMs: number;
  memoryBytes: number;
}

export type Job = { kind: "lint"; policy: Policy } | { kind: "check"; policy: Policy; masked: boolean };

/** A sandbox answers each with an Outcome, and sends an empty one when it has started. */
export type Request = Job | { kind: "subject"; json: string };

export const outOfTime = ({ timeoutMs }: Limits): Outcome =>
  transient(`The policy did not finish within ${timeoutMs / 1000} s. Look for an endless loop or a slow pattern.`);

export const outOfMemory = ({ memoryBytes }: Limits): Outcome =>
  transient(`The policy needs more than ${Math.round(memoryBytes / 2 ** 20)} MiB of memory. Have it build less.`);
