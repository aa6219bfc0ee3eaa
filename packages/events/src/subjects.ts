import { type MachineEvent, Step } from "@ingot/proto";

const root = "ingot.events";
export const allSubjects = `${root}.>`;

/** Keeps any text inside one subject token, without letting two texts share it: no dot, wildcard or space survives. */
function token(text: string): string {
  return text.replace(/[^a-z0-9-]/g, (char) => `_${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A MAC in lower case with colons, from any usual spelling; empty if the text is no MAC. */
export function canonicalMac(text: string): string {
  const digits = text.replace(/[:.-]/g, "").toLowerCase();
  return /^[0-9a-f]{12}$/.test(digits) ? digits.replace(/..(?!$)/g, "$&:") : "";
}

const ofServer = (server: string): string => `${root}.server.${token(server)}`;
const ofMac = (mac: string): string => `${root}.mac.${mac.replaceAll(":", "")}`;

export function subjectOf({ server, mac, step }: MachineEvent): string {
  // The stream keeps the last few hundred messages of a subject. On their own subject, the progress
  // reports of a wipe that takes hours cannot push out the steps before it.
  const lane = step === Step.WIPE_PROGRESS ? "progress" : "steps";
  return `${server ? ofServer(server) : ofMac(mac)}.${lane}`;
}

/** Filters that together match a machine's events, and never the same message twice. */
export function filtersFor(server: string, macs: readonly string[]): string[] {
  const known = new Set(macs.map(canonicalMac).filter(Boolean));
  return [...(server ? [ofServer(server)] : []), ...[...known].map(ofMac)].map((prefix) => `${prefix}.*`);
}
