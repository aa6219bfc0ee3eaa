import { openConfig } from "./documents.ts";
import { applyOperation, type Operation, quotePointer } from "./operations.ts";
import { Budget, limits, Problem } from "./tree.ts";

/** An object that patches the config: a ServerClass or a Server. */
export interface PatchSource {
  /** As people know it, such as "ServerClass workers". */
  label: string;
  configPatches?: readonly Operation[] | undefined;
  strategicPatches?: readonly string[] | undefined;
}

export type Rendering =
  | { ok: true; config: Uint8Array; patches: number }
  | { ok: false; reason: "PatchFailed" | "ConfigNotPatchable" | "StrategicPatchesUnsupported"; message: string };

/** The config that a machine gets: the Secret's bytes with each source's patches applied, in the order given. */
export function renderConfig(secret: { label: string; bytes: Uint8Array }, sources: readonly PatchSource[]): Rendering {
  for (const { label, configPatches = [], strategicPatches = [] } of sources) {
    if (strategicPatches.length > 0) {
      const message =
        `${label} has strategicPatches, which this version cannot apply, and the config is not served without ` +
        `them. Write them as configPatches, or merge them into ${secret.label}.`;
      return { ok: false, reason: "StrategicPatchesUnsupported", message };
    }
    if (configPatches.length > limits.patches) {
      const message = `${label} has more than ${limits.patches} configPatches. Merge them into fewer.`;
      return { ok: false, reason: "PatchFailed", message };
    }
  }

  const steps = sources.flatMap(({ label, configPatches = [] }) =>
    configPatches.map((operation, index) => ({
      operation,
      name: `${label}: configPatches[${index}] (path ${quotePointer(operation.path)})`,
    })),
  );
  if (steps.length === 0) return { ok: true, config: secret.bytes, patches: 0 };

  let applying: string | undefined;
  try {
    const budget = new Budget();
    const config = openConfig(secret.bytes, budget);
    let { root } = config;
    for (const { operation, name } of steps) {
      applying = name;
      const patched = applyOperation(root, operation, budget);
      if (patched.kind !== "mapping") throw new Problem("the whole document must stay a mapping. Name a field");
      root = patched;
    }
    applying = undefined;
    return { ok: true, config: config.close(root), patches: steps.length };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return applying
      ? { ok: false, reason: "PatchFailed", message: `${applying} failed: ${error.message}.` }
      : {
          ok: false,
          reason: "ConfigNotPatchable",
          message: `The config in ${secret.label} cannot be patched: ${error.message}.`,
        };
  }
}
