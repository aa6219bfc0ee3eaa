export * from "./addons.ts";
export * from "./cluster-api.ts";
export { crds, crdsWith, jsonSchemaOf, type Crd, type JsonSchema } from "./crds.ts";
export { definitions, type Definition } from "./definitions.ts";
export { totalsOf } from "./hardware-totals.ts";
export * from "./kinds.ts";
export * from "./names.ts";
export type * from "./object.ts";
export {
  bootFromDiskMethods,
  type BootFromDiskMethod,
  type ConfigPatch,
  type ObjectReference,
} from "./schemas/common.ts";
export { attestationPolicy, type AttestationPolicy, type VerifierName } from "./schemas/attestation.ts";
export { bmcInterfaces } from "./schemas/bmc.ts";
export { logLevels, type LogLevel } from "./schemas/debugging-configuration.ts";
export { hardwareLimits, type Hardware } from "./schemas/hardware.ts";
export type { GuestNetwork } from "./schemas/guest.ts";
export { imageChoice, type ImageChoice } from "./schemas/image.ts";
export type { ClusterKind, PodRange, Taint } from "./schemas/node.ts";
export { releasePolicy, type ReleasePolicy } from "./schemas/release-policy.ts";
export {
  actionNames,
  actionStates,
  serverPhases,
  type ActionName,
  type PowerRequest,
  type ServerPhase,
} from "./schemas/server.ts";
export { uefiPrograms, type UefiProgram } from "./schemas/server-boot.ts";
export { claimPhases } from "./schemas/server-claim.ts";
export { maxExpressionLength, type LabelSelector } from "./schemas/server-class.ts";
export { claimedNetwork, type ClaimedNetwork } from "./schemas/subnet.ts";
export * from "./schemas/wipe.ts";
export * from "./tenants.ts";
export { carriedAnnotation, carriedField } from "./versions/carried.ts";
export { convert, withNewerFields } from "./versions/convert.ts";
export * from "./webhooks.ts";
