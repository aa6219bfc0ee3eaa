export type { TpmPort } from "@ingot/tpm";
export { openBlockDevice } from "./disks/block-device.ts";
export type { AtaCommand, AtaPort, Drive, NvmeCommand, NvmePort } from "./disks/drive.ts";
export { followPlan } from "./disks/follow-plan.ts";
export type { BlockDevice, Host, HostDisk, HostInterface, HostPciDevice, HostPlatform, LldpFrame } from "./host.ts";
export type { EfiVariables, Kexec, Volume } from "./host.ts";
export { parseCommandLine } from "./kernel-args.ts";
export { runAgent } from "./run-agent.ts";
export type { Timing } from "./timing.ts";
