export { openBlockDevice } from "./disks/block-device.ts";
export type { BlockDevice, Host, HostDisk, HostInterface } from "./host.ts";
