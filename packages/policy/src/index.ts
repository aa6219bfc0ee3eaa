export { PolicyEngine } from "./engine.ts";
export { ManifestError } from "./manifests/error.ts";
export { maxManifestBytes } from "./manifests/limits.ts";
export { readManifests, readYaml } from "./manifests/read.ts";
export { decodeText } from "./manifests/text.ts";
export type { Fault, Language, Manifest, Policy, Subject, Verdict, Violation } from "./types.ts";
