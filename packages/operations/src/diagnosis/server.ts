import type { Server, ServerPhase } from "@ingot/api";
import { assess, hasPowerControl, recordsOf } from "@ingot/lifecycle";
import type { MachineEvent } from "@ingot/proto";
import { readinessOf } from "../summary.ts";
import { explainBootFault } from "./boot.ts";
import { explainJoin, explainPower, explainProof, explainServer, unseenByController } from "./reasons.ts";
import type { Evidence, Glance, Stage } from "./types.ts";

const stages: Record<ServerPhase, Stage> = {
  Discovered: "Discovery",
  Wiping: "Wipe",
  Available: "Allocation",
  Provisioning: "Install",
  Provisioned: "In use",
  Released: "Release",
  Quarantined: "Wipe",
  Held: "Allocation",
};

/** With these, nothing happens until the machine boots from the network. */
const awaitingBoot = new Set([
  ...["NotAccepted", "AwaitingInspection", "Wiping", "RetryingWipe", "AgentOverdue", "Warming", "Inspecting"],
  ...["Booting", "NeverBooted", "ConfigNotFetched", "RetryingInstall", "WarmAgentSilent", "PoweredOnUnasked"],
]);

function needsHand(server: Server): boolean {
  const situation = assess({ server, binding: undefined });
  if (situation.state !== "wiping" || hasPowerControl(server)) return false;
  return situation.order.restartFirst && situation.attempt?.restarts !== situation.order.restarts;
}

function byCondition(server: Server): Glance {
  const { phase, lastRefusal, powerControl } = server.status ?? {};
  const { ready, reason } = readinessOf(server);
  if (!phase) return unseenByController;
  if (reason === powerControl?.error?.reason) return explainPower(reason);
  if (reason === lastRefusal?.reason) {
    const isProof =
      recordsOf(server).denial?.after !== undefined || explainServer(reason, ready, "Join").step === "Attestation";
    return isProof ? explainProof(reason) : explainJoin(reason);
  }
  const glance = explainServer(reason, ready, stages[phase]);
  if (reason === "Paused") return { ...glance, step: stages[phase] };
  if (reason !== "Wiping" || !needsHand(server)) return glance;
  const cause = "The wipe needs a restart, and the machine has no BMC.";
  return { ...glance, standing: "waiting", cause, remedy: "Restart it by hand, from the network." };
}

/** Whether it looks to be on its way, and yet a failed network boot would mean that it is stuck. */
export function isDueToBoot(server: Server): boolean {
  const { standing, reason } = glanceAt(server);
  return standing === "working" && awaitingBoot.has(reason);
}

/** How a machine stands by its Server alone, and its latest failed boot. It is cheap enough for every row of a fleet. */
export function glanceAt(server: Server, bootFault?: MachineEvent): Glance {
  const glance = byCondition(server);
  if (bootFault && awaitingBoot.has(glance.reason)) return explainBootFault(bootFault);
  // The Ready condition leaves this out while no power command is due, but the next one will fail.
  const fault = hasPowerControl(server) ? server.status?.powerControl?.error : undefined;
  return fault && glance.standing !== "stuck" && glance.reason !== "Paused" ? explainPower(fault.reason) : glance;
}

function whereIsPassword({ spec: { bmc } }: Server): string {
  const from = bmc?.pass ? undefined : bmc?.passFrom?.secretKeyRef;
  return from ? `It is the key ${from.key} of Secret ${from.namespace}/${from.name}.` : "It is spec.bmc.pass.";
}

export function serverEvidence(server: Server): Evidence[] {
  const { phase, phaseSince, lastWipe, powerControl, lastAction, conditions = [] } = server.status ?? {};
  const { reason, message } = readinessOf(server);
  const evidence: Evidence[] = phase
    ? [{ source: `Server is ${phase} (${reason})`, text: message, time: phaseSince }]
    : [];
  if (powerControl?.error && powerControl.error.message !== message) {
    evidence.push({ source: `BMC (${powerControl.error.reason})`, text: powerControl.error.message });
  }
  if (powerControl?.error?.reason === "CredentialsRejected")
    evidence.push({ source: "Password", text: whereIsPassword(server) });
  for (const { deviceName, serialNumber, outcome, reason: why = "" } of lastWipe?.disks ?? []) {
    if (outcome !== "Failed") continue;
    const disk = serialNumber ? `${deviceName}, serial ${serialNumber}` : deviceName;
    evidence.push({ source: "Last wipe", text: `Disk ${disk}, failed: ${why}`, time: lastWipe?.time });
  }
  for (const { type, severity, message: text = "", lastTransitionTime: time } of conditions) {
    if (severity === "Warning" && !message.includes(text)) evidence.push({ source: `Condition ${type}`, text, time });
  }
  if (lastAction?.state === "Failed") {
    evidence.push({
      source: `Action ${lastAction.name} failed`,
      text: lastAction.message ?? "",
      time: lastAction.time,
    });
  }
  return evidence;
}
