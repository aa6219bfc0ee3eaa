import { anyUnpack, type Any } from "@bufbuild/protobuf/wkt";
import type { WantedCondition } from "@ingot/kube";
import * as talos from "@ingot/proto/sidero";
import { errorForStatus } from "../redact.ts";
import { hostIn, type Subnet } from "../subnet.ts";

export const installed = "TalosInstalled";
const loaded = "TalosConfigLoaded";
const validated = "TalosConfigValidated";

const mostAddresses = 64;

/** What an event from Talos means. All its text is safe to show. */
export interface Meaning {
  summary: string;
  /** Without this, it is only logged. */
  timeline?: "step" | "warning";
  conditions?: WantedCondition[];
  network?: { hostname: string; addresses: string[] };
}

const holds = (...types: string[]): WantedCondition[] => types.map((type) => ({ type, status: "True" }));

const nameIn = (text: string): string => (/^[\w.-]{1,64}$/.test(text) ? text : "(unnamed)");

function failure(what: string, type: string, reason: string, error: string): Meaning {
  const message = errorForStatus(error) || "Talos gave no cause.";
  return {
    summary: `${what}: ${message}`,
    timeline: "warning",
    conditions: [{ type, status: "False", severity: "Error", reason, message }],
  };
}

function ofAddresses(event: talos.AddressEvent, unwanted: readonly Subnet[]): Meaning {
  const valid = event.addresses.flatMap((text) => (text.includes("/") ? [] : (hostIn(text) ?? [])));
  const wanted = [...new Set(valid)].filter((host) => !unwanted.some((subnet) => subnet.contains(host)));
  const addresses = wanted.slice(0, mostAddresses);
  const hostname = /^[\w.-]{1,253}$/.test(event.hostname) ? event.hostname : "";
  return {
    summary: `${hostname || "The machine"} has ${addresses.join(", ") || "no address"}`,
    timeline: "step",
    network: { hostname, addresses },
  };
}

function ofPhase({ phase, action }: talos.PhaseEvent): Meaning {
  // A phase stops whether it succeeded or not, so only a start says anything.
  if (action !== talos.PhaseEvent_Action.START) return { summary: `Phase ${nameIn(phase)} ended` };
  const started = { summary: `Phase ${nameIn(phase)} started`, timeline: "step" } as const;
  if (phase === "saveConfig") return { ...started, conditions: holds(loaded, validated) };
  if (phase !== "install") return started;
  return {
    ...started,
    conditions: [{ type: installed, status: "False", severity: "Info", reason: "TalosInstallationInProgress" }],
  };
}

function ofSequence({ sequence, action, error }: talos.SequenceEvent): Meaning {
  const name = `Sequence ${nameIn(sequence)}`;
  if (action === talos.SequenceEvent_Action.START) {
    const conditions = sequence === "boot" ? holds(loaded, validated, installed) : undefined;
    return { summary: `${name} started`, timeline: "step", conditions };
  }
  if (!error) return { summary: `${name} ended`, timeline: "step" };

  // Talos leaves a sequence for a reboot by way of a fatal error.
  const reboots = error.message.includes("unix.Reboot");
  const endsInstall =
    sequence === "install" &&
    action === talos.SequenceEvent_Action.NOOP &&
    error.code === talos.SequenceError_Code.FATAL;
  if (reboots) {
    const conditions = endsInstall ? holds(installed) : undefined;
    return { summary: `${name} ended in a reboot`, timeline: "step", conditions };
  }
  if (endsInstall) return failure("The install failed", installed, "TalosInstallationFailed", error.message);
  return { summary: `${name} failed: ${errorForStatus(error.message)}`, timeline: "warning" };
}

/** Undefined for a type of no interest. Throws if the bytes are not of the type that they claim. */
export function interpret(data: Any, unwanted: readonly Subnet[]): Meaning | undefined {
  const address = anyUnpack(data, talos.AddressEventSchema);
  if (address) return ofAddresses(address, unwanted);
  const load = anyUnpack(data, talos.ConfigLoadErrorEventSchema);
  if (load) return failure("The config did not load", loaded, "TalosConfigLoadFailed", load.error);
  const validation = anyUnpack(data, talos.ConfigValidationErrorEventSchema);
  if (validation) return failure("The config is invalid", validated, "TalosConfigValidationFailed", validation.error);
  const phase = anyUnpack(data, talos.PhaseEventSchema);
  if (phase) return ofPhase(phase);
  const sequence = anyUnpack(data, talos.SequenceEventSchema);
  if (sequence) return ofSequence(sequence);

  const task = anyUnpack(data, talos.TaskEventSchema);
  if (task) {
    return {
      summary: `Task ${nameIn(task.task)} ${task.action === talos.TaskEvent_Action.START ? "started" : "ended"}`,
    };
  }
  const service = anyUnpack(data, talos.ServiceStateEventSchema);
  return service && { summary: `Service ${nameIn(service.service)}: ${errorForStatus(service.message)}` };
}
