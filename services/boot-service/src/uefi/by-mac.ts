import type { Server } from "@ingot/api";
import type { Fleet } from "@ingot/fleet";
import { uuidKey } from "@ingot/lifecycle";

/**
 * The Servers that list this MAC, for firmware that names no UUID of its own. That is enough to choose a loader or to
 * withhold a boot, but must earn no token, and no answer may tell the Server's UUID.
 */
export function serversByMac(fleet: Fleet, { uuid, mac }: { uuid: string; mac: string }): readonly Server[] {
  return uuidKey(uuid) ? [] : [...new Set(fleet.servers.byIndex("other", mac))];
}
