export { decideBoot, environmentName, type Boot, type BootFacts } from "./boot.ts";
export { isMember, selectorFault } from "./class-match.ts";
export { decideConfig, markInstalled, type ConfigAccess, type Grant } from "./config.ts";
export * from "./identity.ts";
export { wantedPower, type WantedPower } from "./power.ts";
export { annotationsFor, recordsOf, type RecordChange, type Records } from "./records.ts";
export * from "./situation.ts";
