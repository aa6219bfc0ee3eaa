import { usesVirtualMedia } from "@ingot/fleet";
import type { Job } from "./job.ts";
import { bootFromMediaOnce } from "./media.ts";
import type { BootOnce } from "./power-switch.ts";

/** Every start by Ingot asks this. What the machine is then told to run is boot-service's decision. */
export function bootOnceFor(job: Job): BootOnce {
  const { context, machine } = job;
  if (usesVirtualMedia(machine.server)) return (bmc) => bootFromMediaOnce(job, bmc);
  const { pxeMode } = machine.server.spec;
  const mode = pxeMode === "bios" || pxeMode === "uefi" ? pxeMode : context.flags.ipmiPxeMethod;
  return (bmc) => bmc.bootFromNetworkOnce(mode);
}

/** For the timeline. */
export function bootSourceOf({ machine, station }: Job): string {
  if (!usesVirtualMedia(machine.server)) return "the network";
  return station.drive.issuedAt === undefined ? "its disk" : "virtual media";
}
