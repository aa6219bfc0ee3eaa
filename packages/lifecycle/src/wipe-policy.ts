import type { DiskSelector, Server, WipePolicy } from "@ingot/api";
import { recordsOf } from "./records.ts";

export interface EffectiveWipePolicy {
  /** Undefined leaves it to agent-api's flag. */
  method: WipePolicy["method"];
  keep: DiskSelector[];
  usb: boolean;
}

/** How the standing order is to be carried out: as the classes asked, under what the Server itself says now. */
export function wipePolicyOf(
  server: Server,
  classes: WipePolicy | undefined = recordsOf(server).wipe?.policy,
): EffectiveWipePolicy {
  const own = server.spec.wipePolicy;
  return {
    method: own?.method ?? classes?.method,
    keep: [...(own?.keep ?? []), ...(classes?.keep ?? [])],
    usb: own?.usb ?? classes?.usb ?? false,
  };
}
