import { create } from "@bufbuild/protobuf";
import { timestampFromMs, timestampMs } from "@bufbuild/protobuf/wkt";
import { type MachineEvent, MachineEventSchema, Step } from "@ingot/proto";
import { canonicalMac } from "./subjects.ts";

/** What a service saw a machine do. It names the machine by `server`, by `mac`, or by both. */
export interface StepReport {
  step: Step;
  server?: string | undefined;
  mac?: string | undefined;
  detail?: string | undefined;
  warning?: boolean | undefined;
  allocation?: string | undefined;
}

const steps = new Set<number>(Object.values(Step));
const maxDetail = 512;
const maxName = 253;

function clip(text: string, length: number): string {
  return (text.length > length ? `${text.slice(0, length - 1)}…` : text).toWellFormed();
}

/** In milliseconds since the epoch. Every event that a timeline gives has a time. */
export const timeOf = ({ time }: MachineEvent): number => (time ? timestampMs(time) : NaN);

/** The event to store, or nothing if the report names no machine or no step. */
export function eventOf(report: StepReport, source: string, nowMs: number): MachineEvent | undefined {
  const { step, server = "", detail = "", warning = false, allocation = "" } = report;
  const mac = canonicalMac(report.mac ?? "");
  if (!steps.has(step) || server.length > maxName || (!server && !mac)) return undefined;
  return create(MachineEventSchema, {
    time: timestampFromMs(nowMs),
    source,
    step,
    server: server.toWellFormed(),
    mac,
    detail: clip(detail, maxDetail),
    warning,
    allocation: clip(allocation, maxName),
  });
}
