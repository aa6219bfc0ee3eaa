import { timeOf } from "@ingot/events";
import { stepKey, stepName, timedSteps, withoutOldProgress } from "@ingot/operations";
import type { MachineEvent } from "@ingot/proto";
import { type DataFormat, formatData } from "../output.ts";
import { columns, formatDuration } from "../terminal.ts";

export function formatTable(events: readonly MachineEvent[]): string {
  const rows = timedSteps(withoutOldProgress(events)).map(({ event, took, elapsed }) => [
    new Date(timeOf(event)).toISOString().replace("T", " ").replace("Z", ""),
    `+${formatDuration(took)}`,
    formatDuration(elapsed),
    event.source,
    stepName(event),
    event.warning ? `WARNING: ${event.detail}` : event.detail,
  ]);
  return columns([["TIME (UTC)", "TOOK", "ELAPSED", "SOURCE", "STEP", "DETAIL"], ...rows]).join("\n");
}

export function formatSteps(events: readonly MachineEvent[], format: DataFormat): string {
  const steps = timedSteps(events).map(({ event, took, elapsed }) => ({
    time: new Date(timeOf(event)).toISOString(),
    tookMs: took,
    elapsedMs: elapsed,
    source: event.source,
    step: stepKey(event),
    detail: event.detail,
    warning: event.warning,
    server: event.server,
    mac: event.mac,
    allocation: event.allocation,
  }));
  return formatData(steps, format);
}
