import { annotations, type Server } from "@ingot/api";
import { answerActionRequest, watchAction } from "./actions.ts";
import { recordPolicies } from "./attestation.ts";
import { watchInstall } from "./install-order.ts";
import { disksHandedOut } from "./kept-disks.ts";
import { recordDonors } from "./moved-disks.ts";
import { checkPurpose, isDone, powerHoldOf } from "./power.ts";
import { recordsOf, type CleanMark, type Holder } from "./records.ts";
import { recordTakingBack, watchRelease } from "./release.ts";
import { answerReopenRequest, watchReopened } from "./reopen.ts";
import {
  allocationOf,
  assess,
  hasOpenInstall,
  hasPowerControl,
  isOccupied,
  isPaused,
  ownerKindOf,
  ownerOf,
  type Machine,
  type Situation,
} from "./situation.ts";
import { endBmcSetup } from "./stock-agent.ts";
import { recordTerms, termsOf } from "./terms.ts";
import { change, rest, type Advance, type Moment, type Policy, type Transition } from "./transition.ts";
import { tendWarmth, watchWarmHandOut } from "./warm.ts";
import { answerWipeRequest, tightenOrder, orderWipe, watchWipe } from "./wipe-order.ts";

function recordHolder(machine: Machine, mark: CleanMark | undefined, policy: Policy, now: Date): Advance {
  const { server, binding } = machine;
  if (!binding) return rest;
  const allocation = allocationOf(binding);
  const owner = ownerOf(binding);
  const disks = mark ? disksHandedOut(mark.disks) : { disks: 1 };
  const kind = ownerKindOf(binding) === "ServerClaim" ? undefined : ownerKindOf(binding);
  const [since, network] = [now.toISOString(), binding.spec.network];
  const holder = { server: server.metadata.uid, allocation, owner, kind, ...disks, since, restarts: 0, network };
  const voided = { discovered: null, inspection: null, wipe: null, attempt: null, clean: null, doubt: null };
  const install = binding.spec.install && { ...binding.spec.install, id: allocation, maxAttempts: policy.maxAttempts };
  // Without a clean mark, the binding came with a system that someone else installed.
  if (!mark) return change({ ...voided, holder: { ...holder, install }, installed: { allocation } });

  const { warm } = recordsOf(server);
  // A warm agent asks where to install before the next pass, and must be kept off the classes' disks to keep.
  const classes = install ? termsOf(machine, policy.classes) : {};
  const records = {
    ...voided,
    ...(warm && { warm: null }),
    ...(Object.keys(classes).length > 0 && { terms: { allocation, classes } }),
    holder: { ...holder, install, agent: warm?.present?.agent },
    installed: null,
  };
  return change(records, { kind: "handed-out", owner, allocation });
}

function watchBoot(machine: Machine, holder: Holder, policy: Policy, now: Date): Advance {
  const { server, binding } = machine;
  if (holder.suspended) return change({ holder: { ...holder, suspended: undefined, since: now.toISOString() } });
  if (holder.install) return watchInstall(server, holder, policy, now);
  if (holder.boot || !hasPowerControl(server)) return rest;
  // A restart that stayed on record would be asked for again if the binding, and its status with it, were lost.
  if (binding?.status?.config) return holder.restarts > 0 ? change({ holder: { ...holder, boot: "seen" } }) : rest;
  const forMs = Date.parse(holder.since) + policy.rebootTimeoutMs - now.getTime();
  return forMs > 0 ? { kind: "wait", forMs } : { kind: "check-boot", holder };
}

/** `poweredAt` is when a machine that has not booted its Environment was first switched on for that. */
export type BootEvidence = "seen" | "unknown" | { poweredAt: Date };

/** Restarts a machine only on evidence that it never booted its Environment: one that did may be running it. */
export function afterBootCheck(holder: Holder, boot: BootEvidence, policy: Policy, now: Date): Transition {
  if (typeof boot === "string") return change({ holder: { ...holder, boot } });
  // The time that its BMC took was no time to boot in.
  if (now.getTime() - boot.poweredAt.getTime() < policy.rebootTimeoutMs) {
    return change({ holder: { ...holder, since: boot.poweredAt.toISOString() } });
  }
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
function precaution(machine: Machine, situation: Situation, policy: Policy, { now, id }: Moment): Advance | undefined {
  const { server } = machine;
  const { holder, wipe, clean } = recordsOf(server);
  if (situation.state === "doubted" && situation.id === undefined) {
    return change(
      { doubt: { id }, inspection: null },
      { kind: "doubted", message: "The server should be clean and off, but its BMC says that it is on." },
    );
  }
  if (isOccupied(machine) && (situation.state === "occupied" || situation.state === "unaccepted")) {
    if (!holder) return recordHolder(machine, undefined, policy, now);
    if (wipe) return change({ wipe: null, attempt: null });
  }
  if (situation.state === "unaccepted" && clean) return forgetClean(machine);
  const halted = isPaused(server) || situation.state === "unaccepted";
  if (halted && holder && !holder.suspended && hasOpenInstall(server))
    return change({ holder: { ...holder, suspended: true } });
  return halted && wipe && !wipe.suspended ? change({ wipe: { ...wipe, suspended: true } }) : undefined;
}

/** Records what classes, claims and other Servers say of this one, so that every later rule needs only its own records. */
function noteSurroundings(
  machine: Machine,
  situation: Situation,
  policy: Policy,
  donors: readonly Server[],
): Transition | undefined {
  const { holder, wipe, clean, movedDisks } = recordsOf(machine.server);
  const isNewcomer = !(holder ?? wipe ?? clean ?? machine.binding);
  if (isNewcomer && donors.length > 0 && !movedDisks) return recordDonors(machine.server, donors);
  const takenBack = recordTakingBack(machine);
  if (takenBack) return takenBack;
  const terms = recordPolicies(machine, policy.classes) ?? recordTerms(machine, policy.classes);
  if (terms) return change(terms);
  return situation.state === "wiping" ? tightenOrder(machine, situation, policy) : undefined;
}

/** Stops the clocks, so that they start afresh when Ingot may act again. */
function standBy({ server }: Machine, situation: Situation): Advance {
  const { wipe } = recordsOf(server);
  if (wipe && !wipe.suspended) return change({ wipe: { ...wipe, suspended: true } });
  if (situation.state !== "provisioning" || situation.holder.suspended) return rest;
  return change({ holder: { ...situation.holder, suspended: true } });
}

/** The controller's next change to a Server's records. `donors` are the Servers that list a disk of this one's. */
export function advance(machine: Machine, policy: Policy, moment: Moment, donors: readonly Server[] = []): Advance {
  const { server } = machine;
  if (server.metadata.deletionTimestamp) return rest;
  const situation = assess(machine);
  const careful =
    precaution(machine, situation, policy, moment) ?? noteSurroundings(machine, situation, policy, donors);
  if (careful) return careful;

  const asked = server.metadata.annotations ?? {};
  const acting = watchAction(machine, policy, moment.now);
  if (acting?.kind === "change") return acting;
  const [action, wipe, reopening] = [
    asked[annotations.action],
    asked[annotations.wipe],
    asked[annotations.reopenConfig],
  ];
  if (action !== undefined) return answerActionRequest(machine, action, policy, moment);
  if (isPaused(server)) return rest;
  if (wipe !== undefined) return answerWipeRequest(machine, wipe, policy, moment);
  if (reopening !== undefined) return answerReopenRequest(machine, reopening, moment.now, moment.id);

  const isAwaited = situation.state === "wiping" || situation.state === "provisioning";
  const isHalted = policy.observeOnly === true || (isAwaited && powerHoldOf(server) === "off");
  const step = isHalted ? standBy(machine, situation) : proceed(machine, situation, policy, moment);
  const isLater = step.kind === "rest" || (step.kind === "wait" && step.forMs > (acting?.forMs ?? Infinity));
  return acting && isLater ? acting : step;
}

function proceed(machine: Machine, situation: Situation, policy: Policy, moment: Moment): Advance {
  const { server } = machine;
  switch (situation.state) {
    case "accepted":
      return orderWipe(machine, "Accepted", policy, moment);
    case "blank":
      return orderWipe(machine, "FoundBlank", policy, moment);
    case "wiping":
      return watchWipe(machine, situation, policy, moment.now);
    case "clean": {
      const { bmcUntil } = situation.mark;
      if (!bmcUntil) return tendWarmth(machine, situation, policy, moment);
      const forMs = Date.parse(bmcUntil) - moment.now.getTime();
      return forMs > 0 ? { kind: "wait", forMs } : change(endBmcSetup(machine));
    }
    case "reserved": {
      const { warm, allocation, mark } = situation;
      if (warm && warm.present?.allocation !== allocation) return watchWarmHandOut(machine, moment);
      const isChecked = warm !== undefined || !hasPowerControl(server) || isDone(server, checkPurpose(allocation));
      return isChecked ? recordHolder(machine, mark, policy, moment.now) : rest;
    }
    case "provisioning":
      return watchBoot(machine, situation.holder, policy, moment.now);
    case "provisioned":
      return watchReopened(machine, moment.now) ?? rest;
    case "released":
      return watchRelease(machine, situation.release, policy, moment);
    case "doubted":
      return recordsOf(server).warm && !policy.warmFor ? change({ warm: null }) : rest;
    case "unaccepted":
    case "occupied":
    case "unverified":
    case "held":
    case "quarantined":
    case "restored":
    case "releasing":
      return rest;
  }
}
