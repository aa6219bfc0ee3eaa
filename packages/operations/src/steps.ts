import { timeOf } from "@ingot/events";
import { type MachineEvent, Step, StepSchema } from "@ingot/proto";

/** "DHCP_OFFERED". A step that only a newer release knows is shown by its number. */
export function stepKey({ step }: MachineEvent): string {
  return StepSchema.values.find(({ number }) => number === step)?.localName ?? `STEP_${step}`;
}

/** "DHCP offered". */
export function stepName(event: MachineEvent): string {
  const words = stepKey(event).toLowerCase().replaceAll("_", " ");
  return words.replace(/^(?:dhcp|pxe|bmc|.)/, (start) => start.toUpperCase());
}

export interface TimedStep {
  event: MachineEvent;
  /** Since the step before, in milliseconds. */
  took: number;
  /** Since the first. */
  elapsed: number;
}

export function timedSteps(events: readonly MachineEvent[]): TimedStep[] {
  let lastStep: MachineEvent | undefined;
  return events.map((event) => {
    const took = timeOf(event) - timeOf(lastStep ?? event);
    // A log line is no step, and must not hide how long the next one took.
    if (event.step !== Step.MACHINE_LOG) lastStep = event;
    return { event, took, elapsed: timeOf(event) - timeOf(events[0] ?? event) };
  });
}

const progressSteps: Step[] = [Step.WIPE_PROGRESS, Step.INSTALL_PROGRESS];

/** Of a run of progress reports, only the last says anything new. */
export function withoutOldProgress(events: readonly MachineEvent[]): MachineEvent[] {
  return events.filter(({ step }, index) => !progressSteps.includes(step) || events[index + 1]?.step !== step);
}
