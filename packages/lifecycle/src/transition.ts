import type { ServerClass, WipeCause } from "@ingot/api";
import type { Holder, RecordChange } from "./records.ts";

export interface Policy {
  rebootTimeoutMs: number;
  maxAttempts: number;
  /** No wipe is ordered unasked, nothing is handed out, and no time-out runs. */
  observeOnly?: boolean;
  /** Every class there is. */
  classes?: readonly ServerClass[];
  /** Set while wipes of released servers are limited: how long it is until the limit allows another. */
  releaseSlotInMs?: number;
  /** The class that has a place for this machine among its warm servers. */
  warmFor?: string;
}

/** The clock and the dice, handed in so that the rules have neither. */
export interface Moment {
  now: Date;
  /** A fresh id, for a change that needs one. */
  id: string;
}

export type Outcome =
  | { kind: "wipe-ordered"; cause: WipeCause }
  | { kind: "handed-out"; owner: string; allocation: string }
  | { kind: "restarted" | "quarantined" | "doubted" | "refused"; message: string }
  | { kind: "reopened" | "reopen-refused" | "reopen-expired"; message: string }
  | { kind: "action-taken" | "action-failed" | "wipe-deferred" | "taken-back"; message: string }
  | { kind: "reimage-ordered" | "given-up"; message: string }
  | { kind: "noted" };

export interface Transition {
  kind: "change";
  change: RecordChange;
  outcome: Outcome;
}

export type Advance =
  | Transition
  | { kind: "rest" }
  | { kind: "wait"; forMs: number }
  /** The machine should have booted by now. Find out whether it did, and ask `afterBootCheck`. */
  | { kind: "check-boot"; holder: Holder };

export const rest: Advance = { kind: "rest" };

export function change(records: RecordChange, outcome: Outcome = { kind: "noted" }): Transition {
  return { kind: "change", change: records, outcome };
}
