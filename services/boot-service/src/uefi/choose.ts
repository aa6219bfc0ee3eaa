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
}

export interface Choice {
  program: UefiProgram;
  /** For the timeline, unless it is the fleet's default. */
  why?: string;
}

export function chooseUefiProgram({ asked, fleetDefault, secureBoot, isDueForDisk, last }: UefiFacts): Choice {
  if (asked) return { program: asked, why: "its spec.boot.uefiProgram says so" };
  // A GRUB that cannot find its server waits at a prompt, whereas firmware that refuses iPXE goes on to the disk.
  if (last === "grub-silent" && (isDueForDisk || !secureBoot)) {
    const program = fleetDefault === "shim" ? "snp" : fleetDefault;
    return { program, why: "at its last try it fetched shim, and GRUB never asked what to boot" };
  }
  if (secureBoot) return { program: "shim", why: "its inventory says that Secure Boot is on" };
  if (last === "grub-heard" && secureBoot === undefined) return { program: "shim", why: "it last booted through GRUB" };
  // For the same reason, no guess may stand between a machine and its installed system.
  if (last === "ipxe-silent" && !isDueForDisk) {
    return { program: "shim", why: "at its last try it fetched iPXE and never ran it, as with Secure Boot on" };
  }
  return { program: fleetDefault };
}
