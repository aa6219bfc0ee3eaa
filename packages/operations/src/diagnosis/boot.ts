import { timeOf } from "@ingot/events";
import { type MachineEvent, Step } from "@ingot/proto";
import { stepName } from "../steps.ts";
import type { Diagnosis, Evidence, Glance } from "./types.ts";

/** Another offer is not among them: a machine that cannot fetch its boot file asks again and again. */
const signsOfLife: readonly Step[] = [
  ...[Step.BOOTING_AGENT, Step.BOOTING_ENVIRONMENT, Step.BOOTING_DISK, Step.REGISTERED, Step.INSPECTED],
  ...[Step.WIPE_STARTED, Step.WIPED, Step.INSTALL_STARTED, Step.CONFIG_SERVED, Step.INSTALLED, Step.ADOPTED],
];

export const isBootFault = ({ step }: MachineEvent): boolean =>
  step === Step.OFFER_NOT_FETCHED || step === Step.BOOT_REFUSED;

/** A boot that failed for an earlier purpose says nothing of the one that is now due. */
const freshStarts: readonly Step[] = [Step.CLAIMED, Step.RELEASED, Step.REIMAGE_ORDERED];

export const endsBootFault = ({ step }: MachineEvent): boolean =>
  signsOfLife.includes(step) || freshStarts.includes(step);

/** The latest failed network boot, unless the machine has got further since. */
export function bootFaultIn(events: readonly MachineEvent[]): MachineEvent | undefined {
  const latest = events.findLast((event) => isBootFault(event) || endsBootFault(event));
  return latest && isBootFault(latest) ? latest : undefined;
}

export function explainBootFault({ step }: MachineEvent): Glance {
  const stuck = { standing: "stuck", step: "Network boot" } as const;
  if (step === Step.BOOT_REFUSED) {
    const cause = "boot-service refused to boot the machine.";
    return { ...stuck, reason: "BootRefused", cause, remedy: "Mend what the evidence names, and restart the machine." };
  }
  return {
    ...stuck,
    reason: "OfferNotFetched",
    cause: "The machine was offered a boot file, and never fetched it.",
    remedy:
      "Check that a DHCP server gives it an address, and that it reaches Ingot's endpoint on UDP 69 and 4011 and " +
      "on the HTTP port. Then restart it.",
  };
}

function evidenceOf(event: MachineEvent): Evidence {
  const text = event.detail ? `${stepName(event)}: ${event.detail}` : stepName(event);
  return { source: "Timeline", text, time: new Date(timeOf(event)).toISOString() };
}

/** The offer that came to nothing, and the report of that. */
export function bootEvidence(events: readonly MachineEvent[], fault: MachineEvent): Evidence[] {
  const before = events.slice(0, events.indexOf(fault));
  const offer = before.findLast(({ step }) => step === Step.DHCP_OFFERED || step === Step.PXE_ACKNOWLEDGED);
  return [...(offer ? [offer] : []), fault].map(evidenceOf);
}

/** The latest warning since the machine last booted, and the latest step. */
export function latestEvidence(events: readonly MachineEvent[]): Evidence[] {
  const steps = events.filter(({ step }) => step !== Step.MACHINE_LOG && step !== Step.PHASE_CHANGED);
  const warning = steps.slice(Math.max(steps.findLastIndex(endsBootFault), 0)).findLast((event) => event.warning);
  return [...new Set([warning, steps.at(-1)])].filter((event) => event !== undefined).map(evidenceOf);
}

/** A boot that has got this far registers within minutes, or not at all. */
const patienceMs = 5 * 60_000;

/** For a machine that has no Server, by the steps of its MAC. */
export function diagnoseStranger(events: readonly MachineEvent[], now: number): Diagnosis {
  const [fault, last] = [bootFaultIn(events), events.at(-1)];
  if (fault) return { ...explainBootFault(fault), evidence: bootEvidence(events, fault) };
  const stuck = { standing: "stuck", step: "Network boot", evidence: latestEvidence(events) } as const;
  if (!last) {
    const remedy =
      "Check that it boots from the network, on boot-service's network or behind a relay to it, and that no MAC filter keeps it out.";
    return { ...stuck, reason: "NeverSeen", cause: "No boot request from this MAC is on record.", remedy };
  }
  if (last.step === Step.ADDRESS_REFUSED) {
    const remedy = "Widen its Subnet's pools, or free an address.";
    return { ...stuck, reason: "AddressRefused", cause: "The machine was refused an address.", remedy };
  }
  if (now - timeOf(last) < patienceMs) {
    return {
      ...stuck,
      standing: "working",
      reason: "Booting",
      cause: "The machine is booting for the first time.",
      remedy: "",
    };
  }
  return {
    ...stuck,
    step: "Discovery",
    reason: "NeverRegistered",
    cause: "The machine began to boot, and its agent never registered.",
    remedy: "Read the lines that start with ingot: on its console, and check that it reaches agent-api's port.",
  };
}
