export { configDrive, type ConfigDrive } from "./drive.ts";
export type { Guest } from "./guest.ts";
export { ignitionConfig, isIgnition } from "./ignition.ts";
export { type Nic, NetworkError, planLinks } from "./links.ts";
export { noCloudFiles, noCloudNames } from "./nocloud.ts";
