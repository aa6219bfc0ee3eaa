export * from "./cluster-api.ts";
export { crds, crdsWith, jsonSchemaOf, type Crd, type JsonSchema } from "./crds.ts";
export { definitions, type Definition } from "./definitions.ts";
export * from "./kinds.ts";
export * from "./names.ts";
export type * from "./object.ts";
export {
  bootFromDiskMethods,
  type BootFromDiskMethod,
  type ConfigPatch,
  type ObjectReference,
} from "./schemas/common.ts";
export { logLevels, type LogLevel } from "./schemas/debugging-configuration.ts";
export type { Hardware } from "./schemas/hardware.ts";
export {
  serverPhases,
  wipeCause,
  wipedDisk,
  type PowerRequest,
  type ServerPhase,
  type WipeCause,
  type WipedDisk,
} from "./schemas/server.ts";
export { claimPhases } from "./schemas/server-claim.ts";
export type { LabelSelector } from "./schemas/server-class.ts";
export { carriedAnnotation, carriedField } from "./versions/carried.ts";
export { convert, withNewerFields } from "./versions/convert.ts";
export * from "./webhooks.ts";
