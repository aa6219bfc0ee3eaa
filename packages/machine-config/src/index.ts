export { patchFaults, type PatchFault } from "./faults.ts";
export { renderConfig } from "./render.ts";
