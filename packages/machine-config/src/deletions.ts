import { isNull } from "./json-values.ts";
import { showPointer } from "./operations.ts";
import { ruleAt } from "./talos-fields.ts";
import { type Budget, type Mapping, Problem, textAt, type Value } from "./tree.ts";

/** One `$patch: delete`. An empty path is the whole document. */
export interface Deletion {
  path: readonly string[];
  /** The path is a list's, and this picks the item. */
  item?: { key: string; text: string };
}

const directive = "$patch";

function isMarked(value: Mapping, path: readonly string[]): boolean {
  if (!value.entries.has(directive)) return false;
  if (textAt(value, directive) === "delete") return true;
  throw new Problem(`its "$patch" at ${showPointer(path)} is not "delete", the only one that Talos has. Remove it`);
}

function selectorOf(item: Mapping, path: readonly string[]): Deletion["item"] {
  const key = item.entries.keys().find((name) => name !== directive);
  const text = key === undefined ? undefined : textAt(item, key);
  if (key !== undefined && text !== undefined) return { key, text };
  throw new Problem(
    `it deletes an item of ${showPointer(path)} without saying which. Begin the item with a key and a single value`,
  );
}

/** Takes the deletions out of a patch's document, and with them whatever was written only to lead to one. */
export function takeDeletions(root: Mapping): Deletion[] {
  const deletions: Deletion[] = [];

  /** Returns whether nothing is left of the value. */
  function take(value: Value, path: readonly string[], within: "keys" | "list" | "item"): boolean {
    if (value.kind === "scalar") return false;
    if (value.kind === "mapping" && isMarked(value, path)) {
      if (within === "item") {
        throw new Problem(
          `it deletes ${showPointer(path)} inside a list's item, which Talos cannot. Delete the item and add it again`,
        );
      }
      deletions.push(within === "list" ? { path, item: selectorOf(value, path) } : { path });
      return true;
    }
    if (value.kind === "list") {
      const { length } = value.items;
      value.items = value.items.filter((item) => !take(item, path, within === "keys" ? "list" : "item"));
      return length > 0 && value.items.length === 0;
    }
    const { size } = value.entries;
    for (const [name, entry] of value.entries) {
      if (take(entry.value, [...path, name], within === "keys" ? "keys" : "item")) value.entries.delete(name);
    }
    return size > 0 && value.entries.size === 0;
  }

  if (take(root, [], "keys")) root.entries.clear();
  return deletions;
}

/** Deletes a key or an item from a document of this kind. */
export function applyDeletion(root: Mapping, kind: string, { path, item }: Deletion, budget: Budget): void {
  const missing = (what: string): Problem =>
    new Problem(`it deletes ${what} ${showPointer(path)}, which the config does not have. Remove that deletion`);

  let parent: Value = root;
  for (const [depth, name] of (item ? path : path.slice(0, -1)).entries()) {
    const child: Value | undefined = parent.kind === "mapping" ? parent.entries.get(name)?.value : undefined;
    const isImplied = ruleAt([kind, ...path.slice(0, depth + 1)])?.kind === "implied";
    if (child && !isNull(child)) parent = child;
    else if (isImplied) parent = { kind: "mapping", entries: new Map() };
    else throw missing(item ? "an item of" : "the key");
  }

  if (item) {
    const items = parent.kind === "list" ? parent.items : [];
    budget.step(items.length);
    const position = items.findIndex((each) => textAt(each, item.key) === item.text);
    if (position < 0) throw missing("an item of");
    items.splice(position, 1);
    return;
  }
  // One of Talos's own fields is there to delete even when it is unset. A key that users choose is not.
  const rule = ruleAt([kind, ...path.slice(0, -1)])?.kind;
  if (parent.kind !== "mapping") throw missing("the key");
  if (!parent.entries.delete(path.at(-1) ?? "") && (rule === "map" || rule === "free")) throw missing("the key");
}
