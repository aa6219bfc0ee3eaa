import { annotations, type WipeCause } from "@ingot/api";
import { checkPurpose, isDone } from "./power.ts";
import { recordsOf, type CleanMark, type Holder, type RecordChange } from "./records.ts";
import { answerReopenRequest, watchReopened, type ReopenStep } from "./reopen.ts";
import {
  allocationOf,
  assess,
  hasPowerControl,
  isOccupied,
  isOverdue,
  isPaused,
  ownerKindOf,
  ownerOf,
  type Machine,
  type Situation,
} from "./situation.ts";
import { endBmcSetup } from "./stock-agent.ts";
import { wipeCodeOf } from "./wipe-code.ts";

export interface Policy {
  rebootTimeoutMs: number;
  maxAttempts: number;
  /** No wipe is ordered unasked, nothing is handed out, and no time-out runs. */
  observeOnly?: boolean;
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
  | ReopenStep["outcome"]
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

const rest: Advance = { kind: "rest" };

function change(records: RecordChange, outcome: Outcome = { kind: "noted" }): Transition {
  return { kind: "change", change: records, outcome };
}

/** Records a cause to wipe. The holder stays until the wipe is verified. */
export function orderWipe(machine: Machine, cause: WipeCause, policy: Policy, { now, id }: Moment): Transition {
  // After a reported failure the agent is still up, as it is on a machine that was only ever looked at.
  const { attempt, holder, reopened } = recordsOf(machine.server);
  const inAgent = cause === "Accepted" || cause === "FoundBlank" || !!attempt?.failure;
  const wipe = {
    server: machine.server.metadata.uid,
    id,
    cause,
    allocation: holder?.allocation ?? "",
    since: now.toISOString(),
    restartFirst: !inAgent,
    restarts: 0,
    maxAttempts: policy.maxAttempts,
  };
  const used = { discovered: null, inspection: null, attempt: null, clean: null, doubt: null, wipeRequest: null };
  return change({ ...used, ...(reopened && { reopened: null }), wipe }, { kind: "wipe-ordered", cause });
}

function answerWipeRequest(machine: Machine, request: string, policy: Policy, moment: Moment): Transition {
  const { server, binding } = machine;
  // A refused request is removed, or it would lie in wait for the day that the obstacle is gone.
  const refuse = (why: string): Transition =>
    change({ wipeRequest: null }, { kind: "refused", message: `The request to wipe was refused: ${why}` });

  if (binding) return refuse(`the server is allocated to ${ownerOf(binding)}. Delete that claim to wipe it.`);
  if (!server.spec.accepted) return refuse("the server is not accepted. Set spec.accepted first.");
  if (request !== wipeCodeOf(server)) {
    return refuse(`${annotations.wipe} must be set to the Server's present status.wipeCode. Each code works once.`);
  }
  return orderWipe(machine, "Requested", policy, moment);
}

function recordHolder({ server, binding }: Machine, mark: CleanMark | undefined, now: Date): Advance {
  if (!binding) return rest;
  const allocation = allocationOf(binding);
  const owner = ownerOf(binding);
  const disks = mark?.disks.filter(({ outcome }) => outcome === "Wiped").length ?? 1;
  const kind = ownerKindOf(binding) === "ServerClaim" ? undefined : ownerKindOf(binding);
  const holder = { server: server.metadata.uid, allocation, owner, kind, disks, since: now.toISOString(), restarts: 0 };
  const voided = { discovered: null, inspection: null, wipe: null, attempt: null, clean: null, doubt: null };
  // Without a clean mark, the binding came with a system that someone else installed.
  return mark
    ? change({ ...voided, holder, installed: null }, { kind: "handed-out", owner, allocation })
    : change({ ...voided, holder, installed: { allocation } });
}

function watchWipe(machine: Machine, situation: Situation & { state: "wiping" }, policy: Policy, now: Date): Advance {
  const { order, attempt } = situation;
  const quarantine = (message: string): Advance =>
    change({ wipe: { ...order, quarantine: message } }, { kind: "quarantined", message });
  if (order.suspended) {
    // The attempt that the pause cut short was no fault of the machine's.
    const maxAttempts = order.maxAttempts + (attempt && !attempt.failure ? 1 : 0);
    return change({ wipe: { ...order, suspended: undefined, since: now.toISOString(), maxAttempts } });
  }
  const lastTry = attempt !== undefined && attempt.number >= order.maxAttempts;
  if (lastTry && attempt.failure) {
    return quarantine(`The wipe failed on all ${attempt.number} attempts: ${attempt.failure.summary}.`);
  }

  const lastSign = Math.max(Date.parse(order.since), attempt ? Date.parse(attempt.aliveAt) : 0);
  const forMs = lastSign + policy.rebootTimeoutMs - now.getTime();
  if (forMs > 0) return { kind: "wait", forMs };

  const silence = attempt ? "The agent fell silent during the wipe" : "The agent never started the wipe";
  if (lastTry) return quarantine(`${silence}, on the last of ${attempt.number} attempts.`);
  // Nobody asked for a wipe of blank disks, so it is no reason to restart a machine that has left the agent.
  if (!hasPowerControl(machine.server) || (order.cause === "FoundBlank" && !attempt)) {
    return isOverdue(situation) ? rest : change({ wipe: { ...order, overdueAt: now.toISOString() } });
  }
  if (order.restarts + 1 >= order.maxAttempts) {
    return quarantine(
      `${silence}, in ${order.maxAttempts} attempts. Check its console and that it boots from the network.`,
    );
  }
  return change(
    { wipe: { ...order, since: now.toISOString(), restarts: order.restarts + 1 } },
    { kind: "restarted", message: `${silence} within the reboot time-out, so the machine is being restarted.` },
  );
}

function watchBoot({ server, binding }: Machine, holder: Holder, policy: Policy, now: Date): Advance {
  if (holder.suspended) return change({ holder: { ...holder, suspended: undefined, since: now.toISOString() } });
  if (holder.boot || !hasPowerControl(server)) return rest;
  // A restart that stayed on record would be asked for again if the binding, and its status with it, were lost.
  if (binding?.status?.config) return holder.restarts > 0 ? change({ holder: { ...holder, boot: "seen" } }) : rest;
  const forMs = Date.parse(holder.since) + policy.rebootTimeoutMs - now.getTime();
  return forMs > 0 ? { kind: "wait", forMs } : { kind: "check-boot", holder };
}

/** Restarts a machine only on evidence that it never booted its Environment: one that did may be running it. */
export function afterBootCheck(
  holder: Holder,
  booted: "yes" | "no" | "unknown",
  policy: Policy,
  now: Date,
): Transition {
  if (booted !== "no") return change({ holder: { ...holder, boot: booted === "yes" ? "seen" : "unknown" } });
  if (holder.restarts + 1 >= policy.maxAttempts) return change({ holder: { ...holder, boot: "failed" } });
  return change(
    { holder: { ...holder, since: now.toISOString(), restarts: holder.restarts + 1 } },
    {
      kind: "restarted",
      message: "The machine did not boot from the network within the reboot time-out, so it is being restarted.",
    },
  );
}

/** An unaccepted machine is out of Ingot's hands, so what Ingot knew of its disks lapses. */
function forgetClean({ server }: Machine): Transition {
  const { doubt, inspection } = recordsOf(server);
  const undisputed = inspection ? inspection.found === undefined : !doubt;
  return change({ clean: null, doubt: null, discovered: undisputed ? { server: server.metadata.uid } : null });
}

/** Changes that only make Ingot more careful. These are made on a paused Server too. */
function precaution(machine: Machine, situation: Situation, { now, id }: Moment): Advance | undefined {
  const { server } = machine;
  const { holder, wipe, clean } = recordsOf(server);
  if (situation.state === "doubted" && situation.id === undefined) {
    return change(
      { doubt: { id }, inspection: null },
      { kind: "doubted", message: "The server should be clean and off, but its BMC says that it is on." },
    );
  }
  if (isOccupied(machine) && (situation.state === "occupied" || situation.state === "unaccepted")) {
    if (!holder) return recordHolder(machine, undefined, now);
    if (wipe) return change({ wipe: null, attempt: null });
  }
  if (situation.state === "unaccepted" && clean) return forgetClean(machine);
  const halted = isPaused(server) || situation.state === "unaccepted";
  return halted && wipe && !wipe.suspended ? change({ wipe: { ...wipe, suspended: true } }) : undefined;
}

/** Stops the clocks, so that they start afresh when Ingot may act again. */
function standBy({ server }: Machine, situation: Situation): Advance {
  const { wipe } = recordsOf(server);
  if (wipe && !wipe.suspended) return change({ wipe: { ...wipe, suspended: true } });
  if (situation.state !== "provisioning" || situation.holder.suspended) return rest;
  return change({ holder: { ...situation.holder, suspended: true } });
}

/** The controller's next change to a Server's records. */
export function advance(machine: Machine, policy: Policy, moment: Moment): Advance {
  const { server } = machine;
  if (server.metadata.deletionTimestamp) return rest;
  const situation = assess(machine);
  const careful = precaution(machine, situation, moment);
  if (careful ?? isPaused(server)) return careful ?? rest;
  const request = server.metadata.annotations?.[annotations.wipe];
  if (request !== undefined) return answerWipeRequest(machine, request, policy, moment);
  const reopening = server.metadata.annotations?.[annotations.reopenConfig];
  if (reopening !== undefined) return answerReopenRequest(machine, reopening, moment.now, moment.id);
  if (policy.observeOnly) return standBy(machine, situation);

  switch (situation.state) {
    case "accepted":
      return orderWipe(machine, "Accepted", policy, moment);
    case "blank":
      return orderWipe(machine, "FoundBlank", policy, moment);
    case "wiping":
      return watchWipe(machine, situation, policy, moment.now);
    case "clean": {
      const { bmcUntil } = situation.mark;
      if (!bmcUntil) return rest;
      const forMs = Date.parse(bmcUntil) - moment.now.getTime();
      return forMs > 0 ? { kind: "wait", forMs } : change(endBmcSetup(machine));
    }
    case "reserved": {
      const seenOff = !hasPowerControl(server) || isDone(server, checkPurpose(situation.allocation));
      return seenOff ? recordHolder(machine, situation.mark, moment.now) : rest;
    }
    case "provisioning":
      return watchBoot(machine, situation.holder, policy, moment.now);
    case "provisioned":
      return watchReopened(machine, moment.now) ?? rest;
    case "unaccepted":
    case "occupied":
    case "doubted":
    case "unverified":
    case "held":
    case "quarantined":
    case "restored":
    case "releasing":
      return rest;
  }
}
