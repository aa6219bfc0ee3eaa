import type { Bmc } from "@ingot/bmc";
import type { Job } from "./job.ts";

/** The command that says what the machine boots at its next start, and only then. */
export type BootOnce = (bmc: Bmc) => Promise<void>;

/** Every start by Ingot asks this. What the machine is then told to run is boot-service's decision. */
export function bootOnceFor({ context, machine }: Job): BootOnce {
  const { pxeMode } = machine.server.spec;
  const mode = pxeMode === "bios" || pxeMode === "uefi" ? pxeMode : context.flags.ipmiPxeMethod;
  return (bmc) => bmc.bootFromNetworkOnce(mode);
}
