import type { Condition, Server, ServerStatus } from "@ingot/api";
import { lastActionOf, overrideCodeOf } from "./actions.ts";
import { attestationTerms, standingDenial, verifiersOf } from "./attestation.ts";
import { withoutPrefix } from "./cidr.ts";
import { explain } from "./explain.ts";
import { describeMovedDisks } from "./moved-disks.ts";
import { observeOnlyNotice, withheld } from "./observe.ts";
import { isDone, restPurpose, wantedPower } from "./power.ts";
import { recordsOf } from "./records.ts";
import { reopenCodeOf, reopenedUntil } from "./reopen.ts";
import { assess, hasPowerControl, isTokenless, ownerOf, type Machine } from "./situation.ts";
import { wipeCodeOf } from "./wipe-code.ts";

type WantedCondition = Omit<Condition, "lastTransitionTime">;

/** The fields of a Server's status that the controller writes. Undefined removes one. */
export type ControllerStatus = Omit<
  ServerStatus,
  "phaseSince" | "power" | "powerControl" | "outOfBand" | "conditions"
> & {
  conditions: WantedCondition[];
};

/** Link-local and loopback addresses say nothing about where to reach a machine. */
const unreachable = /^(127\.|169\.254\.|fe[89ab].:|::1$)/i;

export function addressesOf({ spec }: Server): ServerStatus["addresses"] {
  const cidrs = (spec.hardware?.network?.interfaces ?? []).flatMap(({ addresses = [] }) => addresses);
  const found = [...new Set(cidrs.map(withoutPrefix))].filter((ip) => !unreachable.test(ip));
  return found.length > 0 ? found.map((address) => ({ type: "InternalIP", address })) : undefined;
}

function lastWipeOf(server: Server): ServerStatus["lastWipe"] {
  const { clean, wipe, attempt } = recordsOf(server);
  if (clean) return { cause: clean.cause, time: clean.time, disks: clean.disks };
  if (wipe && attempt?.failure) return { cause: wipe.cause, time: attempt.aliveAt, disks: attempt.failure.disks };
  return server.status?.lastWipe;
}

/** The machine as it will be once the status says that it has come to rest, which saves a write. */
function settle(machine: Machine): Machine {
  const { server } = machine;
  const situation = assess(machine);
  if (situation.state !== "clean" || situation.resting || situation.warm || situation.mark.bmcUntil) return machine;
  if (hasPowerControl(server) && !isDone(server, restPurpose(situation.since))) return machine;
  return { ...machine, server: { ...server, status: { ...server.status, restingSince: situation.since } } };
}

function powerRequestOf(machine: Machine): ServerStatus["powerRequest"] {
  const { powerRequest, powerControl } = machine.server.status ?? {};
  const wanted = wantedPower(machine);
  if (!wanted || wanted.purpose === powerRequest?.purpose) return powerRequest;
  const last = Math.max(powerRequest?.number ?? 0, powerControl?.claimed ?? 0, powerControl?.done ?? 0);
  return { number: last + 1, action: wanted.action, purpose: wanted.purpose };
}

/** The conditions that `statusOf` sets. One of these that it leaves out does not apply. */
export const serverConditionTypes: readonly string[] = [
  "Ready",
  "UniqueUUID",
  "PXEBooted",
  "PowerCycle",
  "Tokenless",
  "ObserveOnly",
  "ConfigReopened",
  "OwnDisks",
  "Attested",
];

const twinsShown = 5;

function twinCondition(twins: readonly string[]): WantedCondition {
  const names = twins.toSorted().slice(0, twinsShown).join(", ") + (twins.length > twinsShown ? " and others" : "");
  return {
    type: "UniqueUUID",
    status: "False",
    severity: "Warning",
    reason: "SharedUUID",
    message: `This machine has the same UUID as ${names}. Ingot tells them apart by MAC: check spec.hardware.network before you accept one.`,
  };
}

const tokenlessCondition: WantedCondition = {
  type: "Tokenless",
  status: "True",
  reason: "Adopted",
  message:
    "This machine was installed without a token, so its UUID alone gets its config and re-keys its tunnel. That ends when it is released.",
};

function observedCondition(machine: Machine): WantedCondition {
  const next = withheld(machine);
  const message = `${observeOnlyNotice} ${next?.message ?? "It would do nothing to this machine now."}`;
  return { type: "ObserveOnly", status: "True", reason: next ? `Would${next.action}` : "NothingToDo", message };
}

function attestedCondition(machine: Machine, terms: string): WantedCondition {
  const by = verifiersOf(machine).join(" and ");
  const denial = standingDenial(machine.server);
  if (denial?.after !== undefined)
    return { type: "Attested", status: "False", reason: denial.reason, message: denial.message };
  return recordsOf(machine.server).proof?.terms === terms
    ? { type: "Attested", status: "True", reason: "Verified", message: `Its last proof, by ${by}, was accepted.` }
    : {
        type: "Attested",
        status: "False",
        reason: "NotYet",
        message: `It must be verified by ${by} when it is next in the agent.`,
      };
}

/** `twins` names the other Servers that have this one's UUID. */
export function statusOf(observed: Machine, twins: readonly string[], observeOnly = false): ControllerStatus {
  const machine = settle(observed);
  const { server, binding } = machine;
  const { holder, wipe, movedDisks, denial } = recordsOf(server);
  const { state } = assess(machine);
  const { phase, ready, reason, message } = explain(machine);

  const conditions: WantedCondition[] = [{ type: "Ready", status: ready ? "True" : "False", reason, message }];
  if (twins.length > 0) conditions.push(twinCondition(twins));
  if (movedDisks && !holder) {
    const message = describeMovedDisks(server, movedDisks.from);
    conditions.push({ type: "OwnDisks", status: "False", severity: "Warning", reason: "DisksMoved", message });
  }
  if (isTokenless(machine)) conditions.push(tokenlessCondition);
  const terms = attestationTerms(machine);
  if (terms) conditions.push(attestedCondition(machine, terms));
  if (observeOnly) conditions.push(observedCondition(machine));
  const until = reopenedUntil(machine);
  if (until) {
    const message = `The machine can fetch its config, and boots its Environment, until it is installed again or until ${until}.`;
    conditions.push({ type: "ConfigReopened", status: "True", reason: "Requested", message });
  }
  // Sidero's two conditions, for the tools that read them.
  if (state === "provisioned") conditions.push({ type: "PXEBooted", status: "True" });
  if (state === "wiping")
    conditions.push({ type: "PowerCycle", status: "False", severity: "Info", reason: "InProgress" });
  if (state === "clean") conditions.push({ type: "PowerCycle", status: "True" });

  const keeper = wipe ? undefined : holder;
  return {
    phase,
    ready,
    inUse: binding !== undefined || keeper !== undefined,
    isClean: state === "clean" && !binding,
    owner: binding ? ownerOf(binding) : keeper?.owner,
    addresses: addressesOf(server),
    conditions,
    lastWipe: lastWipeOf(server),
    wipeCode: binding ? undefined : wipeCodeOf(server),
    reopenCode: reopenCodeOf(machine),
    overrideCode: overrideCodeOf(machine),
    lastAction: lastActionOf(server),
    lastRefusal: denial && { reason: denial.reason, message: denial.message, time: denial.time },
    powerRequest: observeOnly ? server.status?.powerRequest : powerRequestOf(machine),
    restingSince: server.status?.restingSince,
  };
}
