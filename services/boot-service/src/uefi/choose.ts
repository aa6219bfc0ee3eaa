import type { UefiProgram } from "@ingot/api";
import type { LastTry } from "./tries.ts";

export interface UefiFacts {
  /** The Server's spec.boot.uefiProgram. */
  asked: UefiProgram | undefined;
  fleetDefault: UefiProgram;
  /** By the Server's inventory. */
  secureBoot: boolean | undefined;
  /** It is to boot its installed system. */
  isDueForDisk: boolean;
  last: LastTry | undefined;
  /** GRUB needs nothing of the site's DHCP server: Ingot gives the lease, or the machine boots by HTTP. */
  grubFindsIngot: boolean;
}

export interface Choice {
  program: UefiProgram;
  /** For the timeline, unless it is the fleet's default. */
  why?: string;
}

export function chooseUefiProgram(facts: UefiFacts): Choice {
  const { asked, fleetDefault, secureBoot, isDueForDisk, last, grubFindsIngot } = facts;
  if (asked) return { program: asked, why: "its spec.boot.uefiProgram says so" };
  // A GRUB that cannot find its server waits at a prompt, whereas firmware that refuses iPXE goes on to the disk.
  if (last === "grub-silent" && (isDueForDisk || !secureBoot)) {
    const program = fleetDefault === "shim" ? "snp" : fleetDefault;
    return { program, why: "at its last try it fetched shim, and GRUB never asked what to boot" };
  }
  // For the same reason, no guess may stand between a machine and its installed system.
  if (isDueForDisk && !grubFindsIngot && last !== "grub-heard") {
    const isRefused = secureBoot && fleetDefault !== "shim";
    const why = "its firmware is to refuse that and start its disk, as GRUB is not known to find Ingot from there";
    return isRefused ? { program: fleetDefault, why } : { program: fleetDefault };
  }
  if (secureBoot) return { program: "shim", why: "its inventory says that Secure Boot is on" };
  if ((last === "grub-heard" || last === "disc-sent") && secureBoot === undefined) {
    return { program: "shim", why: "it last booted through GRUB" };
  }
  // Against the inventory, one replica's word is not enough.
  const neverRan = last === "ipxe-refused" || (last === "ipxe-silent" && secureBoot === undefined);
  if (neverRan && !isDueForDisk) {
    return { program: "shim", why: "at its last try it fetched iPXE and never ran it, as with Secure Boot on" };
  }
  return { program: fleetDefault };
}
