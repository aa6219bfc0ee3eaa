import { type MachineEvent, Step } from "@ingot/proto";
import { type Stream, streams } from "./stream.ts";

/** Keeps any text inside one subject token, without letting two texts share it: no dot, wildcard or space survives. */
function token(text: string): string {
  return text.replace(/[^a-z0-9-]/g, (char) => `_${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A MAC in lower case with colons, from any usual spelling; empty if the text is no MAC. */
export function canonicalMac(text: string): string {
  if (/^[0-9a-f]{2}(:[0-9a-f]{2}){5}$/.test(text)) return text;
  const digits = text.replace(/[:.-]/g, "").toLowerCase();
  return /^[0-9a-f]{12}$/.test(digits) ? digits.replace(/..(?!$)/g, "$&:") : "";
}

/** The end of an install is also announced here, outside every stream, so that a listener need not sift all steps. */
export const installsSubject = "ingot.installs";

const ofServer = (server: string): string => `server.${token(server)}`;
const ofMac = (mac: string): string => `mac.${mac.replaceAll(":", "")}`;

const lanes: Partial<Record<Step, { stream: Stream; lane: string }>> = {
  [Step.WIPE_PROGRESS]: { stream: streams.progress, lane: "wipe" },
  [Step.INSTALL_PROGRESS]: { stream: streams.progress, lane: "wipe" },
  [Step.TALOS_EVENT]: { stream: streams.machines, lane: "talos" },
  [Step.MACHINE_LOG]: { stream: streams.machines, lane: "log" },
};

export const streamOf = (step: Step): Stream => lanes[step]?.stream ?? streams.steps;

export function subjectOf({ server, mac, step }: MachineEvent): string {
  return `${streamOf(step).root}.${server ? ofServer(server) : ofMac(mac)}.${lanes[step]?.lane ?? "steps"}`;
}

/** The subjects of a machine's events in one stream. None has a wildcard, which NATS would try on every machine's. */
export function subjectsFor(stream: Stream, server: string, macs: readonly string[], logs: boolean): string[] {
  const named = (...wanted: string[]): string[] =>
    server ? wanted.map((lane) => `${stream.root}.${ofServer(server)}.${lane}`) : [];
  if (stream === streams.machines) return logs ? named("talos", "log") : named("talos");
  if (stream === streams.progress) return named("wipe");
  const known = new Set(macs.map(canonicalMac).filter(Boolean));
  // Earlier releases write wipe progress to this stream.
  return [...named("steps", "progress"), ...[...known].map((mac) => `${stream.root}.${ofMac(mac)}.steps`)];
}
