import type { Server } from "@ingot/api";
import { recordsOf } from "@ingot/lifecycle";
import { withoutPrefix } from "./users.ts";

/** The address that the holder's system was told to take. Whatever the agent had from DHCP is then out of date. */
export function staticAddressOf(server: Server): string | undefined {
  const address = recordsOf(server).holder?.network?.address ?? server.spec.boot?.address;
  return address && withoutPrefix(address);
}
