import { applyDeletion, type Deletion, takeDeletions } from "./deletions.ts";
import { type Config, readDocuments } from "./documents.ts";
import { mergeMappings } from "./merge.ts";
import { checkOperation, type Operation } from "./operations.ts";
import { type Budget, type List, type Mapping, Problem, textAt, type Value } from "./tree.ts";

/** One document of a strategic patch. */
interface Change {
  /** Counted from 1, for messages. */
  number: number;
  identity: string;
  /** "" for the machine config. */
  kind: string;
  deletions: Deletion[];
  /** Absent if the document only deletes. */
  content: Mapping | undefined;
}

/** An item of `strategicPatches` holds either. */
export type StrategicPatch = { kind: "merge"; changes: Change[] } | { kind: "operations"; operations: Operation[] };

const machineKeys = ["machine", "cluster", "debug", "persist"];

function identityOf(root: Value): string {
  const kind = textAt(root, "kind");
  return kind ? JSON.stringify([textAt(root, "apiVersion"), kind, textAt(root, "name") ?? ""]) : "";
}

function changeOf(root: Value, number: number): Change {
  if (root.kind !== "mapping") {
    throw new Problem(
      `its document ${number} is not a mapping. Write a part of a Talos config, or one list of operations`,
    );
  }
  const kind = textAt(root, "kind") ?? "";
  if (!kind !== !textAt(root, "apiVersion")) {
    throw new Problem(
      `its document ${number} has only one of "apiVersion" and "kind". Give both, or for the machine config neither`,
    );
  }
  const identity = identityOf(root);
  const deletions = takeDeletions(root);
  if (!kind && deletions.some(({ path }) => path.length === 0)) {
    throw new Problem(
      `its document ${number} would delete the machine config. Give the "apiVersion" and "kind" of another`,
    );
  }
  const isEmpty = root.entries.keys().every((key) => key === "version");
  if (!kind && !isEmpty && !machineKeys.some((key) => root.entries.has(key))) {
    throw new Problem(
      `its document ${number} has no "machine", "cluster" or "kind". Begin it at the top of a Talos config`,
    );
  }
  return { number, identity, kind, deletions, content: isEmpty ? undefined : root };
}

function operationsOf({ items }: List): Operation[] {
  return items.map((item, index) => {
    const [op, path, from] = ["op", "path", "from"].map((key) => textAt(item, key));
    try {
      if (item.kind !== "mapping" || op === undefined || path === undefined) {
        throw new Problem(`it lacks "op" or "path". Add them`);
      }
      const operation = { op, path, from, tree: item.entries.get("value")?.value };
      checkOperation(operation);
      return operation;
    } catch (error) {
      throw error instanceof Problem ? new Problem(`in operation ${index + 1}, ${error.message}`) : error;
    }
  });
}

/** The patch that merges these documents, which it takes over. */
export function mergePatchOf(roots: readonly Value[]): StrategicPatch & { kind: "merge" } {
  const changes = roots.map((root, index) => changeOf(root, index + 1));
  const seen = new Set<string>();
  for (const { number, identity } of changes.filter(({ content }) => content)) {
    if (seen.has(identity)) throw new Problem(`its document ${number} repeats an earlier one. Make them two patches`);
    seen.add(identity);
  }
  return { kind: "merge", changes };
}

/** Throws if the patch could apply to no config. */
export function readStrategicPatch(text: string, budget: Budget): StrategicPatch {
  const roots = readDocuments(text, budget);
  const [first] = roots;
  if (first?.kind === "list" && roots.length === 1) return { kind: "operations", operations: operationsOf(first) };
  return mergePatchOf(roots);
}

/** Throws if two of the config's documents could not be told apart by a patch. */
export function checkDistinct(config: Config): void {
  const identities = config.mappings().map(identityOf);
  if (new Set(identities).size < identities.length) {
    throw new Problem(`two of its documents have the same "apiVersion", "kind" and "name". Merge them`);
  }
}

export function applyMerge(config: Config, changes: readonly Change[], budget: Budget): void {
  const find = ({ identity }: Change): Mapping | undefined =>
    config.mappings().find((root) => identityOf(root) === identity);
  const remove = (change: Change): void => {
    for (const deletion of change.deletions) {
      const root = find(change);
      if (!root) {
        throw new Problem(
          `its document ${change.number} deletes from a document that the config does not have. Check its "kind" and "name"`,
        );
      }
      if (deletion.path.length === 0) config.remove(root);
      else applyDeletion(config.edit(root), change.kind, deletion, budget);
    }
  };

  // Talos runs every deletion from the machine config first, wherever in the patch it stands.
  for (const change of changes) if (!change.kind) remove(change);
  for (const change of changes) {
    if (change.kind) remove(change);
    if (!change.content) continue;
    const root = find(change);
    if (root) mergeMappings(config.edit(root), change.content, [change.kind], budget);
    else config.append(change.content);
  }
}
