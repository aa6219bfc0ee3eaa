export { patchFaults, type PatchFault } from "./faults.ts";
export { renderConfig } from "./render.ts";
export type { BootInterface } from "./talos-network.ts";
