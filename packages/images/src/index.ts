export { buildImages, type BuiltImage } from "./build.ts";
export type { ImageOptions } from "./options.ts";
export { writeClusterctlFiles } from "./clusterctl/files.ts";
