import type { Server, WipedDisk } from "@ingot/api";
import { recordsOf, type Attempt, type RecordChange, type WipeOrder } from "./records.ts";
import { assess, isPaused, type Machine } from "./situation.ts";
import { faultsOf, undrivenControllers } from "./wipe-faults.ts";
import { isObstacle, mustStop, planWipe, stopsOf, type WipeOffer } from "./wipe-plan.ts";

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

export const refused = (message: string): Refusal => ({ kind: "refused", message });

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

const stopped = refused("The wipe policy has changed, and now keeps a disk that this attempt wipes. Stop writing.");

/** The attempt in the change has failed already if the wipe must not begin. That is recorded, so that the Server says why. */
export function beginWipe(machine: Machine, ref: AttemptRef, offer: WipeOffer, now: Date): Verdict {
  const wipe = standing(machine, ref);
  if (wipe.kind === "refused") return wipe;
  const { server } = machine;
  const { order, attempt } = wipe;
  if (order.awaitsInventory) return refused("The machine's wipe policy is not known yet. Wait for the next order.");
  if (attempt?.failure?.refused) return refused(`The wipe cannot begin: ${attempt.failure.summary}.`);
  if (attempt?.run === ref.run) {
    if (attempt.failure) return refused("This attempt is over.");
    return mustStop(server, attempt) ? stopped : { kind: "allowed", change: {} };
  }

  // An attempt that a change of policy stopped was no fault of the machine's.
  const number = (attempt?.number ?? 0) + (mustStop(server, attempt) ? 0 : 1);
  if (number > order.maxAttempts) return refused(`All ${order.maxAttempts} attempts at this wipe are used up.`);
  const [failures, stops] = [attempt?.failures ?? 0, stopsOf(server) || undefined];
  const next = { ...ref, number, failures, stops, restarts: order.restarts, aliveAt: now.toISOString() };
  const plan = planWipe(server, offer);
  if (isObstacle(plan)) return { kind: "allowed", change: { attempt: { ...next, failure: { ...plan, disks: [] } } } };

  // The policy may have changed since the agent's look was judged.
  const occupied =
    offer.agent === "current" && offer.disks.some(({ blank }, at) => !blank && plan.disks?.[at]?.fate === "Wiped");
  if (order.cause === "FoundBlank" && occupied) return refused("Nobody asked for this wipe, and a disk is not blank.");
  return { kind: "allowed", change: { attempt: { ...next, plan } } };
}

/** Records liveness once per third of the reboot time-out, so that the controller needs no event to know of it. */
export function heartbeat(
  machine: Machine,
  ref: AttemptRef,
  rebootTimeoutMs: number,
  now: Date,
  progress?: string,
): Verdict {
  const wipe = running(machine, ref);
  if (wipe.kind === "refused") return wipe;
  if (mustStop(machine.server, wipe.attempt)) return stopped;
  const due = now.getTime() - Date.parse(wipe.attempt.aliveAt) >= rebootTimeoutMs / 3;
  return { kind: "allowed", change: due ? { attempt: { ...wipe.attempt, aliveAt: now.toISOString(), progress } } : {} };
}

const faultsShown = 4;

/** Whose data the disks that a wipe left alone may hold. With no holder, it is whose it was. */
function keptAfter(server: Server, disks: WipedDisk[]): RecordChange {
  const { holder, kept } = recordsOf(server);
  if (!disks.some(({ outcome }) => outcome === "Kept")) return kept ? { kept: null } : {};
  return holder ? { kept: { namespace: holder.owner.replace(/\/.*/, "") } } : {};
}

/** Ends an attempt. `results` has one entry for every disk of the Server's inventory. */
export function reportWipe(
  machine: Machine,
  ref: AttemptRef,
  results: WipedDisk[],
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

  const disks = [...results, ...undrivenControllers(machine.server)];
  const faults = faultsOf(machine.server, order, attempt, disks);
  if (faults.length > 0) {
    const more = faults.length > faultsShown ? [`and ${faults.length - faultsShown} more`] : [];
    const summary = [...faults.slice(0, faultsShown), ...more].join("; ");
    const failed = {
      ...attempt,
      aliveAt: time,
      progress: undefined,
      failures: attempt.failures + 1,
      failure: { summary, disks },
    };
    return { kind: "allowed", change: { attempt: failed }, failure: summary };
  }

  const { keep = [], usb = false } = attempt.plan ?? {};
  const spared = keep.length > 0 || usb ? { keep, usb } : undefined;
  const mark = { server: machine.server.metadata.uid, ...ref, cause: order.cause, time, disks, spared };
  const ended = { holder: null, installed: null, wipe: null, attempt: null, inspection: null, doubt: null };
  return {
    kind: "allowed",
    change: {
      ...ended,
      ...(recordsOf(machine.server).installing && { installing: null }),
      ...keptAfter(machine.server, disks),
      clean: mark,
    },
    failure: undefined,
  };
}
