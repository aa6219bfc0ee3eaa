import type { Server } from "@ingot/api";
import { recordsOf } from "./records.ts";
import { change, type Transition } from "./transition.ts";

/** What hypervisors, USB bridges and BMCs give for a disk that has no serial number of its own. */
const placeholder = /^((.)\2*|0?123456789.*|QM0\d+|drive[-_].*|AAAABBBBCCCC.*|unknown|none|default.*|not specified)$/i;

/** More Servers than this list the same serial only if it is no disk's own. */
const mostSharers = 4;

/** The serial numbers by which a Server's disks would be known in another machine. */
export function diskSerialsOf({ spec }: Server): string[] {
  const serials = (spec.hardware?.storage?.devices ?? []).map(({ serialNumber = "", size }) =>
    size ? serialNumber.trim().toUpperCase() : "",
  );
  return [...new Set(serials)].filter((serial) => serial.length >= 4 && !placeholder.test(serial));
}

/** The Servers that had one of this one's disks before it. `listing` gives every Server that lists a serial. */
export function donorsOf(server: Server, listing: (serial: string) => readonly Server[]): Server[] {
  const { name, creationTimestamp } = server.metadata;
  const donors = diskSerialsOf(server)
    .map(listing)
    .flatMap((sharers) => (sharers.length > mostSharers ? [] : sharers))
    .filter((other) => other.metadata.creationTimestamp <= creationTimestamp || recordsOf(other).holder);
  return [...new Set(donors)].filter(({ metadata }) => metadata.name !== name);
}

/** A kept disk may be among those that moved, and is still its namespace's alone. */
export function recordDonors(server: Server, donors: readonly Server[]): Transition {
  const from = donors.map(({ metadata }) => metadata.name).toSorted();
  const kept = [server, ...donors].map((each) => recordsOf(each).kept).find(Boolean);
  const message = describeMovedDisks(server, from);
  return change({ movedDisks: { from }, ...(kept && { kept }) }, { kind: "doubted", message });
}

export function describeMovedDisks({ metadata }: Server, from: readonly string[]): string {
  const [first = "OLD"] = from;
  return (
    `It has a disk that Server ${from.slice(0, 5).join(" and ") || first} had, so acceptance alone does not wipe it. ` +
    `If its mainboard was swapped: ingot replace ${first} ${metadata.name}`
  );
}
