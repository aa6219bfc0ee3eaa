import { type MachineEvent, Step } from "@ingot/proto";
import { type Stream, streams } from "./stream.ts";

/** Keeps any text inside one subject token, without letting two texts share it: no dot, wildcard or space survives. */
function token(text: string): string {
  return text.replace(/[^a-z0-9-]/g, (char) => `_${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A MAC in lower case with colons, from any usual spelling; empty if the text is no MAC. */
export function canonicalMac(text: string): string {
  const digits = text.replace(/[:.-]/g, "").toLowerCase();
  return /^[0-9a-f]{12}$/.test(digits) ? digits.replace(/..(?!$)/g, "$&:") : "";
}

const ofServer = (server: string): string => `server.${token(server)}`;
const ofMac = (mac: string): string => `mac.${mac.replaceAll(":", "")}`;

// A stream keeps the last few hundred messages of a subject. On their own subject, the progress
// reports of a wipe that takes hours cannot push out the steps before it.
const lanes: Partial<Record<Step, { stream: Stream; lane: string }>> = {
  [Step.WIPE_PROGRESS]: { stream: streams.steps, lane: "progress" },
  [Step.TALOS_EVENT]: { stream: streams.machines, lane: "talos" },
  [Step.MACHINE_LOG]: { stream: streams.machines, lane: "log" },
};

export const streamOf = (step: Step): Stream => lanes[step]?.stream ?? streams.steps;

export function subjectOf({ server, mac, step }: MachineEvent): string {
  return `${streamOf(step).root}.${server ? ofServer(server) : ofMac(mac)}.${lanes[step]?.lane ?? "steps"}`;
}

/** Filters that together match a machine's events in one stream, and never the same message twice. */
export function filtersFor(stream: Stream, server: string, macs: readonly string[], logs: boolean): string[] {
  if (stream === streams.machines) return server ? [`${stream.root}.${ofServer(server)}.${logs ? "*" : "talos"}`] : [];
  const known = new Set(macs.map(canonicalMac).filter(Boolean));
  return [...(server ? [ofServer(server)] : []), ...[...known].map(ofMac)].map((whose) => `${stream.root}.${whose}.*`);
}
