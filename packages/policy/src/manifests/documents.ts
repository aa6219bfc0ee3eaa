import { isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq } from "yaml";
import { lineFinder } from "../lines.ts";
import { isMapping, type Mapping, put } from "../mapping.ts";
import { ManifestError } from "./error.ts";
import { limits } from "./limits.ts";
import { plainScalar } from "./scalars.ts";
import { type Refuse, rootsOf, tooDeep } from "./syntax.ts";

/** A key as it was written, even if a later one replaces it. */
interface Entry {
  key: string;
  value: unknown;
  offset: number;
}

export interface Document {
  value: unknown;
  line: number;
  /** Where a map or list of this document begins, or where one of its keys is. */
  lineOf: (container: object, key?: string) => number;
  lineAt: (offset: number) => number;
  /** Without what a merge key or an alias brings. */
  entriesOf: (mapping: Mapping) => Entry[];
}

/** In OpenAPI's, `on` and `y` are text, and a repeated key is an error: either would otherwise drop a rule unseen. */
type Dialect = "kubectl" | "openapi";

const taggedTypes: Record<string, string> = { int: "number", float: "number", bool: "boolean", null: "object" };

/** Turns the nodes of one document into plain data, in which no two places share an object. */
class Converter {
  readonly offsets = new Map<object, number>();
  readonly entries = new Map<object, Entry[]>();
  readonly #anchors = new Map<string, unknown>();
  readonly #dialect: Dialect;
  readonly #refuse: Refuse;
  readonly #budget: { aliased: number };

  constructor(dialect: Dialect, refuse: Refuse, budget: { aliased: number }) {
    this.#dialect = dialect;
    this.#refuse = refuse;
    this.#budget = budget;
  }

  convert(node: ParsedNode | null, depth: number): unknown {
    if (node === null) return null;
    const [offset] = node.range;
    if (depth > limits.depth) this.#refuse(offset, tooDeep);
    if (isAlias(node)) {
      if (this.#anchors.has(node.source)) return this.#copy(this.#anchors.get(node.source), depth, offset);
      this.#refuse(offset, "An alias names no finished anchor of its document. Define it, or quote the asterisk.");
    }
    let value: unknown;
    if (isScalar(node)) value = this.#scalar(node);
    else {
      const container = isMap(node) ? this.#mapping(node, depth + 1) : this.#list(node, depth + 1);
      this.offsets.set(container, offset);
      value = container;
    }
    if (node.anchor) this.#anchors.set(node.anchor, value);
    return value;
  }

  #scalar({ source, tag, type, range: [offset] }: Scalar.Parsed): unknown {
    const name = tag?.replace("tag:yaml.org,2002:", "");
    if (name === "binary") return Buffer.from(source, "base64").toString();
    if (name === undefined ? type !== "PLAIN" : !Object.hasOwn(taggedTypes, name)) return source;
    const value = plainScalar(source, this.#dialect === "kubectl");
    if (name && typeof value !== taggedTypes[name]) this.#refuse(offset, "A value does not fit its tag. Drop the tag.");
    if (Number.isNaN(value)) this.#refuse(offset, "JSON has no infinite or undefined numbers. Quote the value.");
    return value;
  }

  #list(node: YAMLSeq.Parsed, depth: number): unknown[] {
    return node.items.map((item) => this.convert(item, depth));
  }

  #mapping(node: YAMLMap.Parsed, depth: number): Mapping {
    const mapping: Mapping = {};
    const entries: Entry[] = [];
    const written = this.#dialect === "openapi" ? new Set<string>() : undefined;
    for (const pair of node.items) {
      const [offset] = pair.key.range;
      const key = this.convert(pair.key, depth) as string | number | boolean | object | null;
      if (typeof key === "object") {
        this.#refuse(offset, "A key is not text, as happens with a template that is not rendered. Render or quote it.");
      }
      const value = this.convert(pair.value, depth);
      if (key === "<<" && isScalar(pair.key) && pair.key.type === "PLAIN") {
        // The first of several maps wins. For kubectl, a merge also overrides the keys above it.
        for (const base of Array.isArray(value) ? (value as unknown[]).toReversed() : [value]) {
          if (!isMapping(base)) this.#refuse(offset, "A merge key holds something other than maps. Give it a map.");
          for (const [name, field] of Object.entries(base)) if (!written?.has(name)) put(mapping, name, field);
        }
        continue;
      }
      if (written?.has(String(key)))
        this.#refuse(offset, "A key is repeated. Join the two, or put --- between documents.");
      written?.add(String(key));
      entries.push({ key: String(key), value, offset });
      put(mapping, String(key), value);
    }
    this.entries.set(mapping, entries);
    return mapping;
  }

  #copy(value: unknown, depth: number, offset: number): unknown {
    if (depth > limits.depth) this.#refuse(offset, tooDeep);
    this.#spend(limits.valueWeight + (typeof value === "string" ? value.length : 0), offset);
    if (typeof value !== "object" || value === null) return value;
    const inner = (item: unknown): unknown => this.#copy(item, depth + 1, offset);
    if (isMapping(value)) for (const key of Object.keys(value)) this.#spend(key.length, offset);
    const copy = Array.isArray(value)
      ? value.map(inner)
      : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
    this.offsets.set(copy, offset);
    return copy;
  }

  #spend(characters: number, offset: number): void {
    this.#budget.aliased -= characters;
    if (this.#budget.aliased >= 0) return;
    this.#refuse(offset, "Aliases expand to too much for a file of this size. Use fewer, or write some values out.");
  }
}

/** The documents that are not empty, of a text from `decodeText`. */
export function* documentsOf(text: string, dialect: Dialect): Generator<Document> {
  const lineAt = lineFinder(text);
  const budget = { aliased: limits.aliased(text.length) };
  const refuse: Refuse = (offset, message) => {
    throw new ManifestError(lineAt(offset), message);
  };

  for (const root of rootsOf(text, refuse)) {
    const converter = new Converter(dialect, refuse, budget);
    const value = converter.convert(root, 0);
    if (root === null || value === null) continue;
    const { offsets, entries } = converter;
    const [start] = root.range;
    yield {
      value,
      line: lineAt(start),
      lineOf: (container, key) => {
        const entry = key === undefined ? undefined : entries.get(container)?.findLast((each) => each.key === key);
        return lineAt(entry?.offset ?? offsets.get(container) ?? start);
      },
      lineAt,
      entriesOf: (mapping) => entries.get(mapping) ?? [],
    };
  }
}
