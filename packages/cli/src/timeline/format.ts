import { timeOf } from "@ingot/events";
import { stepKey, stepName, timedSteps, withoutOldProgress } from "@ingot/operations";
import type { MachineEvent } from "@ingot/proto";
import { columns, formatDuration, printableLines } from "../terminal.ts";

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

export function formatJson(events: readonly MachineEvent[]): string {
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
  return printableLines(JSON.stringify(steps, undefined, 2));
}
