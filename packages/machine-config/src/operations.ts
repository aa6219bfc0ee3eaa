import { fromJson, sameValue, stringScalar } from "./json-values.ts";
import { type Budget, copyOf, limits, type List, type Mapping, Problem, type Value } from "./tree.ts";

/** One operation of RFC 6902. */
export interface Operation {
  op: string;
  path: string;
  from?: string | undefined;
  value?: unknown;
  /** In place of `value`, for an operation that was read from YAML. */
  tree?: Value | undefined;
}

/**
 * Talos's library is laxer than the RFC, and patches written for it rely on that: `replace` creates a missing key,
 * a negative index counts from the end, and a missing value is null.
 */
export type Dialect = "rfc" | "talos";

type Pointer = readonly string[];

/** RFC 6901. */
function parsePointer(text: string, field: string): Pointer {
  if (text !== "" && !text.startsWith("/")) throw new Problem(`its ${field} must start with "/"`);
  if (/~(?![01])/.test(text)) throw new Problem(`its ${field} holds a lone "~". Write "~" as "~0" and "/" as "~1"`);
  return text
    .split("/")
    .slice(1)
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** Quotes a pointer for a message, short and free of control characters. */
export function quotePointer(text: string): string {
  const short = text.length > 200 ? `${text.slice(0, 200)}…` : text;
  return `"${short.toWellFormed().replace(/[\p{Cc}\p{Cf}]/gu, "?")}"`;
}

export function showPointer(pointer: Pointer): string {
  return quotePointer(pointer.map((token) => `/${token.replaceAll("~", "~0").replaceAll("/", "~1")}`).join(""));
}

const indexOf = (token: string): number => (/^(?:0|[1-9]\d*)$/.test(token) ? Number(token) : NaN);

function find(root: Value, pointer: Pointer): Value {
  let value = root;
  for (const [depth, token] of pointer.entries()) {
    let child: Value | undefined;
    if (value.kind === "mapping") child = value.entries.get(token)?.value;
    if (value.kind === "list") child = value.items[indexOf(token)];
    if (!child) {
      const missing = showPointer(pointer.slice(0, depth + 1));
      throw new Problem(`the config has nothing at ${missing}. Correct the path, or create it with an "add" patch`);
    }
    value = child;
  }
  return value;
}

function parentOf(root: Value, pointer: Pointer): Mapping | List {
  const parent = find(root, pointer.slice(0, -1));
  if (parent.kind !== "scalar") return parent;
  throw new Problem(`${showPointer(pointer.slice(0, -1))} is neither a mapping nor a list. Replace it as a whole`);
}

function put(root: Value, pointer: Pointer, value: Value, mode: "insert" | "overwrite"): Value {
  const token = pointer.at(-1);
  if (token === undefined) return value;
  const parent = parentOf(root, pointer);
  if (parent.kind === "mapping") {
    parent.entries.set(token, { key: parent.entries.get(token)?.key ?? stringScalar(token), value });
    return root;
  }
  const index = token === "-" ? parent.items.length : indexOf(token);
  if (!(index <= parent.items.length)) {
    throw new Problem(`${showPointer(pointer.slice(0, -1))} is a list without that position. Use "-" to append`);
  }
  parent.items.splice(index, mode === "overwrite" ? 1 : 0, value);
  return root;
}

function remove(root: Value, pointer: Pointer): void {
  const token = pointer.at(-1);
  if (token === undefined) throw new Problem("it would remove the whole document. Name a field");
  find(root, pointer);
  const parent = parentOf(root, pointer);
  if (parent.kind === "mapping") parent.entries.delete(token);
  else parent.items.splice(indexOf(token), 1);
}

/** The pointer with each negative index counted from its list's end. */
function fromEnd(root: Value, pointer: Pointer, inserting: boolean): Pointer {
  if (pointer.length > limits.depth) return pointer;
  const resolved: string[] = [];
  for (const [depth, token] of pointer.entries()) {
    const parent = /^-[1-9]\d*$/.test(token) ? find(root, resolved) : undefined;
    const room = inserting && depth === pointer.length - 1 ? 1 : 0;
    const index = parent?.kind === "list" ? parent.items.length + room + Number(token) : -1;
    resolved.push(index >= 0 ? String(index) : token);
  }
  return resolved;
}

const noValue = `it has no "value". Add one`;

function sourceOf({ from }: Operation): Pointer {
  if (from === undefined) throw new Problem(`it has no "from". Add the path to take the value from`);
  return parsePointer(from, '"from"');
}

const unknownOp = "its op is unknown. Use add, remove, replace, move, copy or test";

/** Applies one operation in place, and returns the root, which an empty path replaces. */
export function applyOperation(root: Value, operation: Operation, budget: Budget, dialect: Dialect): Value {
  const lax = dialect === "talos";
  const written = parsePointer(operation.path, "path");
  const at = (pointer: Pointer, inserting = false): Pointer => (lax ? fromEnd(root, pointer, inserting) : pointer);
  const given = (): Value => {
    if (operation.tree) return copyOf(operation.tree, written.length, budget);
    if (operation.value === undefined && !lax) throw new Problem(noValue);
    return fromJson(operation.value ?? null, written.length, budget);
  };
  const present = (path: Pointer): Value => {
    const parent = lax && path.length > 0 ? parentOf(root, path) : undefined;
    const isUnset = parent?.kind === "mapping" && !parent.entries.has(path.at(-1) ?? "");
    return isUnset ? fromJson(null, 0, budget) : find(root, path);
  };

  switch (operation.op) {
    case "add":
      return put(root, at(written, true), given(), "insert");
    case "replace":
      present(at(written));
      return put(root, at(written), given(), "overwrite");
    case "remove":
      remove(root, at(written));
      return root;
    case "copy": {
      const value = find(root, at(sourceOf(operation)));
      return put(root, at(written, true), copyOf(value, written.length, budget), "insert");
    }
    case "move": {
      const from = at(sourceOf(operation));
      const value = find(root, from);
      if (from.every((token, depth) => token === written[depth])) {
        if (from.length === written.length) return root;
        throw new Problem("it would move a value into itself. Use copy, or another path");
      }
      remove(root, from);
      // Copied, so that the limit on nesting is checked at the new depth.
      return put(root, at(written, true), copyOf(value, written.length, budget), "insert");
    }
    case "test":
      if (sameValue(present(at(written)), given())) return root;
      throw new Problem("the config holds another value there. Correct the config or the patch");
    default:
      throw new Problem(unknownOp);
  }
}

/** Throws if the operation is malformed, whatever it is applied to. */
export function checkOperation(operation: Operation): void {
  const { op, path, value, tree } = operation;
  parsePointer(path, "path");
  if (op === "copy" || op === "move") sourceOf(operation);
  else if (op === "add" || op === "replace" || op === "test") {
    if (value === undefined && !tree) throw new Problem(noValue);
  } else if (op !== "remove") throw new Problem(unknownOp);
}
