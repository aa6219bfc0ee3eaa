import type { WipedDisk } from "@ingot/api";
import { recordsOf, type Attempt, type RecordChange, type WipeOrder } from "./records.ts";
import { assess, isPaused, type Machine } from "./situation.ts";

/** How an agent names its try at an order. */
export interface AttemptRef {
  order: string;
  run: string;
}

export interface Refusal {
  kind: "refused";
  message: string;
}

/** An empty change means that the records say so already. */
export type Verdict<Extra = unknown> = Refusal | ({ kind: "allowed"; change: RecordChange } & Extra);

const refused = (message: string): Refusal => ({ kind: "refused", message });

function standing(
  machine: Machine,
  ref: AttemptRef,
): Refusal | { kind: "stands"; order: WipeOrder; attempt?: Attempt } {
  const situation = assess(machine);
  const { metadata } = machine.server;
  if (situation.state !== "wiping" || situation.order.id !== ref.order) {
    return refused("This wipe order no longer stands. Wait for the next order.");
  }
  if (isPaused(machine.server)) return refused("The Server is paused. Wait for the next order.");
  if (metadata.deletionTimestamp) return refused("The Server is being deleted.");
  return { kind: "stands", order: situation.order, attempt: situation.attempt };
}

/** The order and attempt that `ref` names, if that attempt is under way. */
export function running(
  machine: Machine,
  ref: AttemptRef,
): Refusal | { kind: "running"; order: WipeOrder; attempt: Attempt } {
  const wipe = standing(machine, ref);
  if (wipe.kind === "refused") return wipe;
  const { order, attempt } = wipe;
  if (attempt?.run !== ref.run || attempt.failure) return refused("This attempt is over, or was never begun.");
  return { kind: "running", order, attempt };
}

export function beginWipe(machine: Machine, ref: AttemptRef, now: Date): Verdict {
  const wipe = standing(machine, ref);
  if (wipe.kind === "refused") return wipe;
  const { order, attempt } = wipe;
  if (attempt?.run === ref.run) {
    return attempt.failure ? refused("This attempt is over.") : { kind: "allowed", change: {} };
  }

  const number = (attempt?.number ?? 0) + 1;
  if (number > order.maxAttempts) return refused(`All ${order.maxAttempts} attempts at this wipe are used up.`);
  const failures = attempt?.failures ?? 0;
  const next = { ...ref, number, failures, restarts: order.restarts, aliveAt: now.toISOString() };
  return { kind: "allowed", change: { attempt: next } };
}

/** Records liveness once per third of the reboot time-out, so that the controller needs no event to know of it. */
export function heartbeat(machine: Machine, ref: AttemptRef, rebootTimeoutMs: number, now: Date): Verdict {
  const wipe = running(machine, ref);
  if (wipe.kind === "refused") return wipe;
  const due = now.getTime() - Date.parse(wipe.attempt.aliveAt) >= rebootTimeoutMs / 3;
  return { kind: "allowed", change: due ? { attempt: { ...wipe.attempt, aliveAt: now.toISOString() } } : {} };
}

const faultsShown = 4;

function faultsOf(machine: Machine, order: WipeOrder, attempt: Attempt, disks: WipedDisk[]): string[] {
  const label = ({ deviceName, serialNumber }: WipedDisk): string =>
    serialNumber ? `${deviceName} (serial ${serialNumber})` : deviceName;
  const faults = disks.flatMap((disk) => {
    if (disk.outcome === "Failed") return `${label(disk)}: ${disk.reason ?? "failed"}`;
    const unverified = disk.outcome === "Wiped" && !disk.verifiedBytes && !attempt.stock;
    return unverified ? `${label(disk)}: nothing was read back` : [];
  });
  if (faults.length > 0) return faults;

  // A disk that a dead controller hides, or that has turned read-only, comes back some day with the data on it.
  // An operator who asks for the wipe vouches that it is gone.
  if (order.cause === "Requested") return [];
  const { holder } = recordsOf(machine.server);
  const wiped = disks.filter(({ outcome }) => outcome === "Wiped").length;
  if (!holder) return wiped === 0 ? ["the agent found no disk to wipe, so it may lack a driver"] : [];
  return wiped < holder.disks ? [`${holder.disks} disks were handed out, but only ${wiped} could be wiped`] : [];
}

/** Ends an attempt. `disks` has one entry for every disk of the Server's inventory. */
export function reportWipe(
  machine: Machine,
  ref: AttemptRef,
  disks: WipedDisk[],
  now: Date,
): Verdict<{ failure: string | undefined }> {
  // The answer to an earlier report may have been lost on its way.
  const { clean, attempt: last } = recordsOf(machine.server);
  if (clean?.order === ref.order && clean.run === ref.run) return { kind: "allowed", change: {}, failure: undefined };
  if (last?.run === ref.run && last.failure) return { kind: "allowed", change: {}, failure: last.failure.summary };

  const wipe = running(machine, ref);
  if (wipe.kind === "refused") return wipe;
  const { order, attempt } = wipe;
  const time = now.toISOString();

  const faults = faultsOf(machine, order, attempt, disks);
  if (faults.length > 0) {
    const more = faults.length > faultsShown ? [`and ${faults.length - faultsShown} more`] : [];
    const summary = [...faults.slice(0, faultsShown), ...more].join("; ");
    const failed = { ...attempt, aliveAt: time, failures: attempt.failures + 1, failure: { summary, disks } };
    return { kind: "allowed", change: { attempt: failed }, failure: summary };
  }

  const mark = { server: machine.server.metadata.uid, ...ref, cause: order.cause, time, disks };
  const ended = { holder: null, installed: null, wipe: null, attempt: null, inspection: null, doubt: null };
  return { kind: "allowed", change: { ...ended, clean: mark }, failure: undefined };
}
