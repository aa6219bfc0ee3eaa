import { timeOf } from "@ingot/events";
import { type MachineEvent, Step, StepSchema } from "@ingot/proto";
import { columns, formatDuration, printableLines } from "../terminal.ts";

/** "DHCP_OFFERED". A step that only a newer release knows is shown by its number. */
function nameOf({ step }: MachineEvent): string {
  return StepSchema.values.find(({ number }) => number === step)?.localName ?? `STEP_${step}`;
}

function inWords(name: string): string {
  const words = name.toLowerCase().replaceAll("_", " ");
  return words.replace(/^(?:dhcp|pxe|bmc|.)/, (start) => start.toUpperCase());
}

function withDurations(events: readonly MachineEvent[]): { event: MachineEvent; took: number; elapsed: number }[] {
  let lastStep: MachineEvent | undefined;
  return events.map((event) => {
    const took = timeOf(event) - timeOf(lastStep ?? event);
    // A log line is no step, and must not hide how long the next one took.
    if (event.step !== Step.MACHINE_LOG) lastStep = event;
    return { event, took, elapsed: timeOf(event) - timeOf(events[0] ?? event) };
  });
}

const progressSteps: Step[] = [Step.WIPE_PROGRESS, Step.INSTALL_PROGRESS];

export function formatTable(events: readonly MachineEvent[]): string {
  // Of a run of progress reports, only the last says anything new.
  const shown = events.filter(({ step }, index) => !progressSteps.includes(step) || events[index + 1]?.step !== step);
  const rows = withDurations(shown).map(({ event, took, elapsed }) => [
    new Date(timeOf(event)).toISOString().replace("T", " ").replace("Z", ""),
    `+${formatDuration(took)}`,
    formatDuration(elapsed),
    event.source,
    inWords(nameOf(event)),
    event.warning ? `WARNING: ${event.detail}` : event.detail,
  ]);
  return columns([["TIME (UTC)", "TOOK", "ELAPSED", "SOURCE", "STEP", "DETAIL"], ...rows]).join("\n");
}

export function formatJson(events: readonly MachineEvent[]): string {
  const steps = withDurations(events).map(({ event, took, elapsed }) => ({
    time: new Date(timeOf(event)).toISOString(),
    tookMs: took,
    elapsedMs: elapsed,
    source: event.source,
    step: nameOf(event),
    detail: event.detail,
    warning: event.warning,
    server: event.server,
    mac: event.mac,
    allocation: event.allocation,
  }));
  return printableLines(JSON.stringify(steps, undefined, 2));
}
