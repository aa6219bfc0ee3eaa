import { fromJson, sameValue, stringScalar } from "./json-values.ts";
import { type Budget, copyOf, type List, type Mapping, Problem, type Value } from "./tree.ts";

/** One operation of RFC 6902. */
export interface Operation {
  op: string;
  path: string;
  from?: string | undefined;
  value?: unknown;
}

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

function show(pointer: Pointer): string {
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
      const missing = show(pointer.slice(0, depth + 1));
      throw new Problem(`the config has nothing at ${missing}. Correct the path, or create it with an "add" patch`);
    }
    value = child;
  }
  return value;
}

function parentOf(root: Value, pointer: Pointer): Mapping | List {
  const parent = find(root, pointer.slice(0, -1));
  if (parent.kind !== "scalar") return parent;
  throw new Problem(`${show(pointer.slice(0, -1))} is neither a mapping nor a list. Replace it as a whole`);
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
    throw new Problem(`${show(pointer.slice(0, -1))} is a list without that position. Use "-" to append`);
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

/** Applies one operation in place, and returns the root, which an empty path replaces. */
export function applyOperation(root: Value, operation: Operation, budget: Budget): Value {
  const path = parsePointer(operation.path, "path");
  const given = (): Value => {
    if (operation.value === undefined) throw new Problem(`it has no "value". Add one`);
    return fromJson(operation.value, path.length, budget);
  };
  const source = (): Pointer => {
    if (operation.from === undefined) throw new Problem(`it has no "from". Add the path to take the value from`);
    return parsePointer(operation.from, '"from"');
  };

  switch (operation.op) {
    case "add":
      return put(root, path, given(), "insert");
    case "replace":
      find(root, path);
      return put(root, path, given(), "overwrite");
    case "remove":
      remove(root, path);
      return root;
    case "copy":
      return put(root, path, copyOf(find(root, source()), path.length, budget), "insert");
    case "move": {
      const from = source();
      const value = find(root, from);
      if (from.every((token, depth) => token === path[depth])) {
        if (from.length === path.length) return root;
        throw new Problem("it would move a value into itself. Use copy, or another path");
      }
      remove(root, from);
      // Copied, so that the limit on nesting is checked at the new depth.
      return put(root, path, copyOf(value, path.length, budget), "insert");
    }
    case "test":
      if (sameValue(find(root, path), given())) return root;
      throw new Problem("the config holds another value there. Correct the config or the patch");
    default:
      throw new Problem("its op is unknown. Use add, remove, replace, move, copy or test");
  }
}

/** Throws if the operation could apply to no document. */
export function checkOperation({ op, path, from, value }: Operation): void {
  parsePointer(path, "path");
  if (op === "copy" || op === "move") {
    if (from === undefined) throw new Problem(`it has no "from". Add the path to take the value from`);
    parsePointer(from, '"from"');
  } else if (op !== "remove" && value === undefined) throw new Problem(`it has no "value". Add one`);
}
