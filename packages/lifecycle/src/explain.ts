import { annotations, type Server, type ServerPhase, type WipeCause } from "@ingot/api";
import { needsAttestation, standingDenial } from "./attestation.ts";
import { explainImage } from "./explain-image.ts";
import { describeMovedDisks } from "./moved-disks.ts";
import { identityFault } from "./out-of-band.ts";
import { powerHoldOf } from "./power.ts";
import { recordsOf, type Holder } from "./records.ts";
import { obstacleToWipe } from "./release.ts";
import { reopenedUntil } from "./reopen.ts";
import {
  assess,
  awaitsImage,
  hasPowerControl,
  isOverdue,
  isPaused,
  ownerOf,
  type Machine,
  type Situation,
} from "./situation.ts";
import { wipeCodeOf } from "./wipe-code.ts";

/** A Server's phase and Ready condition: the step that it is at, why, and what to do. */
export interface Explanation {
  phase: ServerPhase;
  ready: boolean;
  reason: string;
  message: string;
}

const causes: Record<WipeCause, string> = {
  Accepted: "the Server was accepted",
  Released: "its claim was deleted",
  Requested: "an operator asked for it",
  FoundBlank: "the agent found them blank",
};

export const describeCause = (cause: WipeCause): string => `The disks are to be wiped because ${causes[cause]}.`;

const wipeCommand = (server: Server): string =>
  `kubectl annotate server ${server.metadata.name} ${annotations.wipe}=${wipeCodeOf(server)}`;

function notReady(phase: ServerPhase, reason: string, ...sentences: (string | false | undefined)[]): Explanation {
  return { phase, ready: false, reason, message: sentences.filter(Boolean).join(" ") };
}

const ready = (...parts: Parameters<typeof notReady>): Explanation => ({ ...notReady(...parts), ready: true });

function explainUnaccepted(server: Server): Explanation {
  const { holder, inspection, movedDisks } = recordsOf(server);
  const prospect = movedDisks
    ? describeMovedDisks(server, movedDisks.from)
    : "Accepting a machine that Ingot discovered wipes its disks.";
  return notReady(
    holder ? "Held" : "Discovered",
    "NotAccepted",
    "Ingot only looks at this machine.",
    holder ? `It holds the data of ${holder.owner}.` : prospect,
    inspection?.found !== undefined && `The agent found ${inspection.found}.`,
    `To accept it: kubectl patch server ${server.metadata.name} --type merge -p '{"spec":{"accepted":true}}'`,
  );
}

function explainWipe(server: Server, situation: Situation & { state: "wiping" }): Explanation {
  const { order, attempt } = situation;
  if (isOverdue(situation)) {
    const silence =
      "The agent has been silent for the reboot time-out, and Ingot cannot or may not restart the machine.";
    return notReady("Wiping", "AgentOverdue", describeCause(order.cause), silence, "Boot it from the network.");
  }
  const awaited = attempt?.restarts !== order.restarts;
  return notReady(
    "Wiping",
    attempt?.failures ? "RetryingWipe" : order.restarts && awaited ? "AgentOverdue" : "Wiping",
    describeCause(order.cause),
    !!attempt?.failures &&
      `${attempt.failures} of ${order.maxAttempts} attempts failed; status.lastWipe has the disks.`,
    !awaited && attempt.progress !== undefined && `At ${attempt.aliveAt}: ${attempt.progress}.`,
    order.restarts > 0 &&
      awaited &&
      "The agent did not answer within the reboot time-out, so the machine was restarted.",
    awaited && order.restartFirst && !hasPowerControl(server) && "It has no BMC: restart it by hand, from the network.",
    `To follow it: ingot timeline ${server.metadata.name}`,
  );
}

function explainOrphan(server: Server, holder: Holder): Explanation {
  return notReady(
    "Held",
    "BindingLost",
    `The server holds the data of ${holder.owner}, whose binding went away without a release.`,
    "It keeps its power and disks, and is not handed out. Restore that claim from a backup to get it back,",
    `or destroy the data: ${wipeCommand(server)}`,
  );
}

function explainRelease(server: Server, { holder, release }: Situation & { state: "released" }): Explanation {
  const { reason, message } = obstacleToWipe(server, release);
  return notReady(
    "Released",
    reason,
    `The claim ${holder.owner} was deleted. ${message}`,
    "Meanwhile the machine keeps running, and a claim of the same name gets it back.",
    `To wipe it now: ${wipeCommand(server)}`,
  );
}

function explainInstall(machine: Machine, holder: Holder): Explanation {
  const { server, binding } = machine;
  const config = binding?.status?.config;
  if (config?.error) return notReady("Provisioning", config.error.reason, config.error.message);
  if (holder.install) return { phase: "Provisioning", ...explainImage(server, holder) };
  if (config?.servedAt) {
    const how = `POST to the URL in its ingot.installed kernel argument, or annotate the claim ${annotations.installed}=true`;
    return ready("Provisioning", "Installing", `The machine has its config. To mark it installed, ${how}.`);
  }
  if (holder.boot === "failed") {
    const remedy = "Check its console and boot order, then restart it by hand.";
    return notReady(
      "Provisioning",
      "NeverBooted",
      "The machine was powered on but never booted from the network.",
      remedy,
    );
  }
  return ready(
    "Provisioning",
    holder.boot ? "ConfigNotFetched" : "Booting",
    holder.boot
      ? "The machine has not fetched its config within the reboot time-out. It is left running; check its console."
      : "The machine is due to boot its Environment and fetch its config.",
    !hasPowerControl(server) && "It has no BMC: if it is not waiting in the agent, start it by hand.",
    needsAttestation(machine) && "It is attested, so that takes kexec. If kexec is off or fails, its console says so.",
  );
}

function explainDoubt(server: Server, orWipe: string): Explanation {
  const { doubt, warm } = recordsOf(server);
  const wait = "It is not handed out until its agent has found the disks blank.";
  if (warm) {
    const remedy = "If that does not happen, check its console, and boot it from the network.";
    return notReady(
      "Available",
      "Warming",
      `The machine is being started, to be warm for class ${warm.class}.`,
      wait,
      remedy,
    );
  }
  if (doubt?.asked)
    return notReady("Available", "Inspecting", "The machine is being started, or looked at again.", wait);
  return notReady(
    "Held",
    doubt?.silent ? "WarmAgentSilent" : "PoweredOnUnasked",
    doubt?.silent
      ? "The server should be waiting in the agent, but did not answer when it was claimed."
      : "The server should be clean and off, but was found powered on.",
    "It keeps its power and disks, and is not handed out.",
    "Boot it from the network: if the agent finds blank disks, it is available again.",
    orWipe,
  );
}

function explainSituation(machine: Machine): Explanation {
  const { server, binding } = machine;
  const situation = assess(machine);
  const { movedDisks, kept, warm } = recordsOf(server);
  const orWipe = `To destroy what it holds and free it: ${wipeCommand(server)}`;
  switch (situation.state) {
    case "unaccepted":
      return explainUnaccepted(server);
    case "accepted":
    case "blank":
      return notReady("Discovered", "WipePending", "The controller is about to order a wipe.");
    case "unverified":
      if (situation.holder) return explainOrphan(server, situation.holder);
      return notReady(
        "Discovered",
        "AwaitingInspection",
        "This Server arrived accepted, so it is wiped only if the agent finds its disks blank.",
        hasPowerControl(server) && "If it is off, Ingot switches it on to look.",
        "Ingot does not restart it for that: if it is running, boot it from the network.",
        orWipe,
      );
    case "held":
      if (situation.holder) return explainOrphan(server, situation.holder);
      if (movedDisks) return notReady("Held", "DisksMoved", describeMovedDisks(server, movedDisks.from), orWipe);
      return notReady(
        "Held",
        "DataFound",
        `The agent found ${situation.found ?? "data"}, and nobody has asked for a wipe.`,
        "The machine boots from disk and is not handed out.",
        orWipe,
      );
    case "wiping":
      return explainWipe(server, situation);
    case "quarantined": {
      const remedy = `Mend the fault, then try again: ${wipeCommand(server)}`;
      return notReady("Quarantined", "WipeFailed", situation.order.quarantine, remedy);
    }
    case "clean":
      if (situation.mark.bmcUntil) {
        return notReady(
          "Wiping",
          "AwaitingBmc",
          "The disks are clean. The stock agent has a minute to set up the BMC.",
        );
      }
      if (!situation.resting && !warm) return notReady("Wiping", "PoweringOff", "The disks are clean. Powering off.");
      return server.spec.cordoned
        ? ready("Available", "Cordoned", "The server is clean, but no claim gets it while spec.cordoned is set.")
        : ready(
            "Available",
            warm ? "Warm" : "Clean",
            warm
              ? `The server is clean and free, and waits in the agent for class ${warm.class}.`
              : "The server is clean and free.",
            kept && `It has a kept disk, so only claims in the namespace ${kept.namespace} get it.`,
          );
    case "doubted":
      return explainDoubt(server, orWipe);
    case "reserved":
      return ready(
        "Provisioning",
        "Reserved",
        `Checking that the machine is still ${warm ? "in the agent" : "off"} before it is handed out.`,
      );
    case "provisioning":
      return explainInstall(machine, situation.holder);
    case "provisioned":
      return ready("Provisioned", "Installed", `The machine is installed for ${situation.holder.owner}.`);
    case "restored":
      return notReady(
        "Held",
        "RestoredDuringInstall",
        "This Server was copied, or released and taken back, during an install, which may have finished since, so the machine boots from disk.",
        `If it is installed, annotate its claim ${annotations.installed}=true. Otherwise delete the claim to wipe it.`,
      );
    case "occupied":
      return notReady(
        "Held",
        "UnknownBinding",
        `The Server's records do not show it handed to ${binding ? ownerOf(binding) : "its binding"}, so it boots from disk.`,
        "Delete the ServerBinding if it is wrong; that wipes nothing.",
      );
    case "released":
      return explainRelease(server, situation);
    case "releasing":
      return notReady("Wiping", "Releasing", describeCause("Released"));
  }
}

/** A machine that an operator has switched is not where its phase would have it. */
function explainHold(machine: Machine, usual: Explanation): Explanation {
  const { server } = machine;
  const [hold, { state }] = [powerHoldOf(server), assess(machine)];
  const undo = (action: string): string =>
    `To go on: kubectl annotate server ${server.metadata.name} ${annotations.action}=${action}`;
  if (hold === "on" && state === "clean") {
    const message = "The server is clean, but no claim gets it while it is on at an operator's request.";
    return notReady("Available", "PoweredOnByRequest", message, undo("power-off"));
  }
  const needsPower =
    state === "provisioned"
      ? server.status?.power !== "on"
      : state === "wiping" || state === "provisioning" || usual.reason === "Inspecting";
  if (hold !== "off" || !needsPower) return usual;
  return notReady(usual.phase, "PoweredOffByRequest", "An operator asked for the machine to be off.", undo("power-on"));
}

/** Whether the next step is the agent's, so that a refusal is what holds the machine up. */
function awaitsAgent(machine: Machine): boolean {
  const situation = assess(machine);
  if (situation.state === "provisioned") return reopenedUntil(machine) !== undefined;
  if (situation.state !== "provisioning") return ["wiping", "doubted", "unverified"].includes(situation.state);
  return situation.holder.install ? awaitsImage(machine) : !machine.binding?.status?.config;
}

export function explain(machine: Machine): Explanation {
  const { server, binding } = machine;
  const explanation = explainHold(machine, explainSituation(machine));
  const { phase } = explanation;
  if (isPaused(server)) {
    const remedy = `Remove the annotation ${annotations.paused} or ${annotations.clusterApiPaused} to go on.`;
    return notReady(phase, "Paused", "The server is not switched, wiped or handed out while it is paused.", remedy);
  }
  if (server.metadata.deletionTimestamp && binding) {
    const message = `The Server is deleted once ${ownerOf(binding)} lets go of it. Its disks are then left as they are.`;
    return { ...explanation, reason: "DeletionPending", message };
  }
  const denial = standingDenial(server);
  if (denial && awaitsAgent(machine)) return notReady(phase, denial.reason, denial.message);
  const unknown = hasPowerControl(server) ? identityFault(machine) : undefined;
  if (unknown) return notReady(phase, unknown.reason, unknown.message);
  // A machine that is running, or that Ingot leaves alone anyway, is not stuck for want of a BMC.
  const needsBmc =
    phase === "Wiping" || phase === "Available" || (phase === "Provisioning" && !binding?.status?.config);
  const fault = hasPowerControl(server) && needsBmc ? server.status?.powerControl?.error : undefined;
  return fault ? notReady(phase, fault.reason, fault.message) : explanation;
}
