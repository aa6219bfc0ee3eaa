import type { Server } from "@ingot/api";
import type { Fleet } from "@ingot/fleet";
import { diskSerialsOf, donorsOf, recordsOf } from "@ingot/lifecycle";

const diskKey = (serial: string): string => `disk ${serial}`;
const releasedKey = (owner: string): string => `released ${owner}`;

/** What the controller finds Servers by, besides their identity. */
export function lookupKeysOf(server: Server): string[] {
  const { holder, released } = recordsOf(server);
  return [...diskSerialsOf(server).map(diskKey), ...(holder && released ? [releasedKey(holder.owner)] : [])];
}

export function donorsIn(fleet: Fleet, server: Server): Server[] {
  return donorsOf(server, (serial) => fleet.servers.byIndex("other", diskKey(serial)));
}

/** The Servers that a claim of this namespace/name has released and that still run, the latest first. */
export function releasedBy(fleet: Fleet, owner: string): Server[] {
  const timeOf = (server: Server): string => recordsOf(server).released?.at ?? "";
  return fleet.servers.byIndex("other", releasedKey(owner)).toSorted((a, b) => timeOf(b).localeCompare(timeOf(a)));
}
