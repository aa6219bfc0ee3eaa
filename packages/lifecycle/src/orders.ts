import { attestationTerms, isAttested, needsAttestation, verifiersOf } from "./attestation.ts";
import { bootTarget } from "./boot.ts";
import { standingInstall } from "./install.ts";
import { isDueToInstall, observeOnlyNotice } from "./observe.ts";
import { recordsOf, type RecordChange } from "./records.ts";
import { reopenedUntil } from "./reopen.ts";
import { allocationOf, assess, isPaused, type Machine } from "./situation.ts";
import { stopsOf } from "./wipe-plan.ts";

export type Order =
  | { kind: "wait"; reason: string }
  | { kind: "inspect"; id: string }
  | { kind: "wipe"; id: string; failures: number; onlyIfBlank: boolean }
  | { kind: "reboot"; reason: string }
  | { kind: "confirm"; allocation: string }
  | { kind: "install"; id: string; round: string }
  /** Without `install`, to the Environment. `reason` is for a reboot, where kexec is off. */
  | { kind: "hand-over"; install: string | undefined; reason: string }
  /** To an Environment that gets its secrets in no other way. */
  | { kind: "sealed-hand-over" }
  | { kind: "prove"; verifiers: string[]; round: string };

/**
 * Whether an agent whose token names `allocation` speaks for the machine as it is now. One that booted before
 * the hand-out does not: it may be anybody who asked for a token while the server was free.
 */
export function isCurrentSession({ server }: Machine, allocation: string): boolean {
  const { holder } = recordsOf(server);
  return !holder || holder.allocation === allocation;
}

/** For a machine that is due to run something else. Only a warm agent, or the one that installed, may start that itself. */
function leave(machine: Machine, allocation: string, target: string): Order {
  const { holder } = recordsOf(machine.server);
  const reason = `The machine is due to boot its ${target}.`;
  const isEntrusted = holder?.allocation === allocation && (holder.install ?? holder.agent) !== undefined;
  const mayKexec = isEntrusted && isDueToInstall(machine) && machine.server.spec.boot?.kexec !== false;
  return mayKexec ? { kind: "hand-over", install: holder.install?.id, reason } : { kind: "reboot", reason };
}

/** What the agent on a machine should be doing. `attested` names the terms that its session has met. */
export function decideOrder(machine: Machine, allocation: string, observeOnly = false, attested?: string): Order {
  const order = orderFor(machine, allocation, observeOnly);
  if (isAttested(machine, attested) || order.kind === "reboot" || isPaused(machine.server)) return order;
  return { kind: "prove", verifiers: verifiersOf(machine), round: attestationTerms(machine) ?? "" };
}

function orderFor(machine: Machine, allocation: string, observeOnly: boolean): Order {
  const wait = (reason: string): Order => ({ kind: "wait", reason });
  if (isPaused(machine.server)) return wait("The Server is paused.");
  if (observeOnly && (isDueToInstall(machine) || assess(machine).state === "wiping")) return wait(observeOnlyNotice);

  // The binding's mark of the hand-out can reach a cache before the Server's record of it, and must not cost a reboot.
  const answeredFor = recordsOf(machine.server).warm?.present?.allocation;
  if (machine.binding && answeredFor === allocationOf(machine.binding))
    return wait("The controller has the next move.");

  const target = bootTarget(machine);
  const isSealed =
    needsAttestation(machine) && (target === "environment" || (!observeOnly && !!reopenedUntil(machine)));
  if (target !== "agent" && !isSealed) return leave(machine, allocation, target);
  if (!isCurrentSession(machine, allocation)) return { kind: "reboot", reason: "The agent needs a new token." };
  if (isSealed) return { kind: "sealed-hand-over" };

  const situation = assess(machine);
  const { action } = recordsOf(machine.server);
  if (action?.state === "Pending" && action.byAgent && situation.state !== "wiping") {
    return { kind: "inspect", id: action.id };
  }
  switch (situation.state) {
    case "wiping": {
      const { order, attempt } = situation;
      if (attempt?.failure && (attempt.failure.refused ?? attempt.number >= order.maxAttempts))
        return wait("The wipe has failed.");
      if (order.awaitsInventory) return wait("The controller is looking up the machine's wipe policy.");
      // At every attempt, since a slow controller may have brought up another disk.
      const onlyIfBlank = order.cause === "FoundBlank";
      return { kind: "wipe", id: order.id, failures: (attempt?.failures ?? 0) + stopsOf(machine.server), onlyIfBlank };
    }
    case "unverified":
      return { kind: "inspect", id: machine.server.metadata.resourceVersion };
    case "doubted":
      return situation.id === undefined ? wait("The Server is in doubt.") : { kind: "inspect", id: situation.id };
    case "unaccepted":
      return wait(`Server ${machine.server.metadata.name} is not accepted. Its disks have only been read.`);
    case "quarantined":
      return wait("The Server is quarantined.");
    case "clean":
      return wait(situation.warm ? "The disks are clean, and the machine is kept warm." : "The disks are clean.");
    case "reserved": {
      const { warm, allocation: wanted } = situation;
      return warm && !observeOnly ? { kind: "confirm", allocation: wanted } : wait("The controller has the next move.");
    }
    case "provisioning": {
      const standing = standingInstall(machine.server);
      if (!standing || standing.attempt?.failure?.final) return wait("The install has failed.");
      return { kind: "install", id: standing.install.id, round: standing.round };
    }
    default:
      return wait("The controller has the next move.");
  }
}

/** The finding on a machine that shows no disk. Its disks may be behind a controller that the agent cannot drive. */
export const noDisks = "no disk that it can wipe";

/** What to record when a current agent has looked at the disks. `seen` is undefined if they are blank. */
export function recordInspection(machine: Machine, seen: string | undefined): RecordChange {
  const { action } = recordsOf(machine.server);
  const isAnswer = action?.state === "Pending" && action.byAgent;
  return { ...recordFinding(machine, seen), ...(isAnswer && { action: { ...action, state: "Done" } }) };
}

function recordFinding(machine: Machine, seen: string | undefined): RecordChange {
  const server = machine.server.metadata.uid;
  const records = recordsOf(machine.server);
  const knownDiskless = records.clean?.disks.every(({ outcome }) => outcome !== "Wiped") ?? false;
  const found = seen === noDisks && knownDiskless ? undefined : seen;
  const known = records.inspection !== undefined && records.inspection.found === found;
  const finding: RecordChange = known ? {} : { inspection: { server, found } };
  // Where blank disks are no news, they only take back an earlier finding.
  const warning: RecordChange = found !== undefined ? finding : records.inspection ? { inspection: null } : {};

  const situation = assess(machine);
  switch (situation.state) {
    case "unaccepted":
      if (records.holder ?? records.wipe ?? machine.binding) return {};
      return { ...warning, ...(!records.discovered && { discovered: { server } }) };
    case "unverified":
    case "blank":
    case "held":
    case "doubted":
      return finding;
    case "clean":
    case "reserved":
      return found === undefined ? {} : finding;
    case "wiping": {
      const unasked = situation.order.cause === "FoundBlank";
      return unasked && found !== undefined ? { ...finding, wipe: null, attempt: null } : {};
    }
    default:
      return {};
  }
}
