import { Config } from "./documents.ts";
import { applyOperation, type Operation, quotePointer } from "./operations.ts";
import { applyMerge, checkDistinct, readStrategicPatch } from "./strategic.ts";
import { type Additions, addLink, addNodeLabel, isTalos, looksLikeTalos } from "./talos.ts";
import { addNetwork } from "./talos-network.ts";
import { Budget, limits, Problem } from "./tree.ts";

/** An object that patches the config: a ServerClass or a Server. */
export interface PatchSource {
  /** As people know it, such as "ServerClass workers". */
  label: string;
  configPatches?: readonly Operation[] | undefined;
  strategicPatches?: readonly string[] | undefined;
}

type Reason = "PatchFailed" | "ConfigNotPatchable" | "StrategicPatchesUnsupported";

export type Rendering =
  { ok: true; config: Uint8Array; patches: number } | { ok: false; reason: Reason; message: string };

interface Secret {
  label: string;
  bytes: Uint8Array;
}

/** A Problem, with what it is a problem of. */
class Failure extends Error {
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }
}

function blaming<T>(reason: Reason, subject: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Problem ? new Failure(reason, `${subject}: ${error.message}.`) : error;
  }
}

const asPatch = <T>(name: string, work: () => T): T => blaming("PatchFailed", `${name} failed`, work);
const asConfig = <T>({ label }: Secret, work: () => T): T =>
  blaming("ConfigNotPatchable", `The config in ${label} cannot be patched`, work);

function applySource(config: Config, secret: Secret, source: PatchSource, budget: Budget): void {
  const { label, configPatches = [], strategicPatches = [] } = source;
  const operate = (name: string, operation: Operation): void => {
    const root = asConfig(secret, () => config.main());
    asPatch(`${name} (path ${quotePointer(operation.path)})`, () => {
      const patched = applyOperation(root, operation, budget, isTalos(root) ? "talos" : "rfc");
      if (patched.kind !== "mapping") throw new Problem("the whole document must stay a mapping. Name a field");
      config.edit(root).entries = patched.entries;
    });
  };

  for (const [index, operation] of configPatches.entries()) operate(`${label}: configPatches[${index}]`, operation);
  for (const [index, text] of strategicPatches.entries()) {
    const name = `${label}: strategicPatches[${index}]`;
    const patch = asPatch(name, () => readStrategicPatch(text, budget));
    if (patch.kind === "operations") {
      for (const [position, each] of patch.operations.entries()) operate(`${name}, operation ${position + 1}`, each);
    } else {
      asConfig(secret, () => checkDistinct(config));
      asPatch(name, () => applyMerge(config, patch.changes, budget));
    }
  }
}

function countPatches(sources: readonly PatchSource[]): number {
  let count = 0;
  for (const source of sources) {
    for (const field of ["configPatches", "strategicPatches"] as const) {
      const { length } = source[field] ?? [];
      if (length > limits.patches) {
        throw new Failure(
          "PatchFailed",
          `${source.label} has more than ${limits.patches} ${field}. Merge them into fewer.`,
        );
      }
      count += length;
    }
  }
  return count;
}

/** Undefined for bytes that need not be understood, and cannot be. */
function open(secret: Secret, needed: boolean, budget: Budget): Config | undefined {
  try {
    return new Config(secret.bytes, budget);
  } catch (error) {
    if (error instanceof Problem && !needed && !looksLikeTalos(secret.bytes)) return undefined;
    throw error;
  }
}

function render(secret: Secret, sources: readonly PatchSource[], additions: Additions | undefined): Rendering {
  const patches = countPatches(sources);
  const untouched = { ok: true, config: secret.bytes, patches } as const;
  if (patches === 0 && !additions) return untouched;

  const budget = new Budget();
  const strategist = sources.find(({ strategicPatches = [] }) => strategicPatches.length > 0);
  const config = asConfig(secret, () => open(secret, patches > 0, budget));
  const forTalos = config?.mappings().some(isTalos);
  if (strategist && !forTalos) {
    throw new Failure(
      "StrategicPatchesUnsupported",
      `${strategist.label} has strategicPatches, which are for Talos, but the config in ${secret.label} has no ` +
        `"version: v1alpha1". It is not served without them: write them as configPatches, or use a Talos config.`,
    );
  }
  if (!config || (patches === 0 && !forTalos)) return untouched;

  for (const source of sources) applySource(config, secret, source, budget);
  return asConfig(secret, () => {
    const root = config.mappings().find(isTalos);
    if (root && additions) addNodeLabel(config.edit(root), additions.nodeLabel);
    if (root && additions?.network) {
      checkDistinct(config);
      addNetwork(config, root, additions.network, budget);
    }
    if (root && additions?.link) {
      checkDistinct(config);
      addLink(config, additions.link, budget);
    }
    if (root) config.putFirst(root);
    return { ok: true, config: config.write(forTalos ? "yaml" : "as-read"), patches };
  });
}

/**
 * The config that a machine gets: the Secret's bytes with each source's `configPatches` and then its
 * `strategicPatches` applied, in the order given. Only a Talos config gets the additions.
 */
export function renderConfig(secret: Secret, sources: readonly PatchSource[], additions?: Additions): Rendering {
  try {
    return render(secret, sources, additions);
  } catch (error) {
    if (error instanceof Failure) return { ok: false, reason: error.reason, message: error.message };
    throw error;
  }
}
