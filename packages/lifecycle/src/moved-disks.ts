import type { Server } from "@ingot/api";
import { recordsOf } from "./records.ts";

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
export function donorsOf(server: Server, listing: (serial: string) => readonly Server[]): string[] {
  const { name, creationTimestamp } = server.metadata;
  const donors = diskSerialsOf(server)
    .map(listing)
    .flatMap((sharers) => (sharers.length > mostSharers ? [] : sharers))
    .filter((other) => other.metadata.creationTimestamp <= creationTimestamp || recordsOf(other).holder)
    .map(({ metadata }) => metadata.name);
  return [...new Set(donors)].filter((other) => other !== name).toSorted();
}

export function describeMovedDisks({ metadata }: Server, from: readonly string[]): string {
  const [first = "OLD"] = from;
  return (
    `It has a disk that Server ${from.slice(0, 5).join(" and ") || first} had, so acceptance alone does not wipe it. ` +
    `If its mainboard was swapped while it was in use: ingot replace ${first} ${metadata.name}`
  );
}
