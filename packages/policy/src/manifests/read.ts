import { isMapping, type Mapping } from "../mapping.ts";
import type { Manifest } from "../types.ts";
import { type Document, documentsOf } from "./documents.ts";
import { ManifestError } from "./error.ts";
import { refuseJoined } from "./joined.ts";
import { limits } from "./limits.ts";
import { decodeText } from "./text.ts";

interface Located {
  object: Manifest;
  line: number;
}

const isText = (value: unknown): value is string => typeof value === "string" && value !== "";

function tidyStringMap(metadata: Mapping, field: string, { lineOf }: Document, isSecret: boolean): void {
  const map = metadata[field];
  if (map === undefined || map === null) return void Reflect.deleteProperty(metadata, field);
  if (!isMapping(map)) {
    throw new ManifestError(lineOf(metadata, field), `metadata.${field} is not a map. Write it as "key: value" lines.`);
  }
  for (const [key, value] of Object.entries(map)) {
    if (value === null) Reflect.deleteProperty(map, key);
    else if (typeof value !== "string") {
      const message = `A value in metadata.${field} is not text. Put numbers and words such as true or no in quotes.`;
      // In a Secret, a key here may be data that has slipped out of place.
      throw new ManifestError(lineOf(map, key), message, isSecret || !/^[\w./-]{1,317}$/.test(key) ? undefined : key);
    }
  }
}

function manifestOf(object: Mapping, line: number, document: Document): Manifest {
  const metadata = isMapping(object.metadata) ? object.metadata : {};
  if (!metadata.name && metadata.generateName) {
    throw new ManifestError(line, "metadata.generateName makes a new object each time. Give metadata.name instead.");
  }
  const required = { apiVersion: object.apiVersion, kind: object.kind, "metadata.name": metadata.name };
  for (const [field, value] of Object.entries(required)) {
    if (isText(value)) continue;
    const absent = (value ?? "") === "";
    throw new ManifestError(line, absent ? `The object has no ${field}. Add it.` : `${field} is not text. Quote it.`);
  }
  if ((metadata.namespace ?? "") === "") delete metadata.namespace;
  else if (!isText(metadata.namespace)) throw new ManifestError(line, "metadata.namespace is not text. Quote it.");
  for (const field of ["labels", "annotations"]) tidyStringMap(metadata, field, document, object.kind === "Secret");
  return object as Manifest;
}

/** The API server leaves the type out of the items of a typed list. */
function inheritType(item: unknown, { apiVersion, kind }: Mapping): void {
  if (!isMapping(item) || item.kind || item.apiVersion || !isText(kind) || !/.List$/.test(kind)) return;
  Object.assign(item, { apiVersion, kind: kind.slice(0, -"List".length) });
}

/** For kubectl, whatever has items is a list, so an object with a stray `items:` would vanish. */
function isList({ items, kind, metadata }: Mapping): boolean {
  const isNamed = isMapping(metadata) && (metadata.name ?? "") !== "";
  return items !== undefined && (!isNamed || (isText(kind) && kind.endsWith("List")));
}

function* objectsIn(value: unknown, around: number, document: Document): Generator<Located> {
  if (typeof value !== "object" || value === null) {
    throw new ManifestError(around, "This is not a Kubernetes object. Give a map with apiVersion, kind and metadata.");
  }
  const line = document.lineOf(value);
  if (isMapping(value)) refuseJoined(value, document);
  if (!isMapping(value)) {
    for (const item of value as unknown[]) yield* objectsIn(item, line, document);
  } else if (!isList(value)) {
    yield { object: manifestOf(value, line, document), line };
  } else {
    const items = value.items ?? [];
    if (!Array.isArray(items)) throw new ManifestError(line, "items is not a list. Begin each item with a dash.");
    for (const item of items) inheritType(item, value);
    yield* objectsIn(items, line, document);
  }
}

/** The objects in YAML or JSON, as kubectl reads them, with lists flattened. Throws ManifestError. */
export function readManifests(content: string | Uint8Array): Located[] {
  const found: Located[] = [];
  for (const document of documentsOf(decodeText(content), "kubectl")) {
    for (const located of objectsIn(document.value, document.line, document)) {
      if (found.push(located) > limits.objects) {
        throw new ManifestError(located.line, `There are more than ${limits.objects} objects. Split them up.`);
      }
    }
  }
  return found;
}

/** One document, such as a chart's values, or undefined if there is none. Throws ManifestError. */
export function readYaml(content: string | Uint8Array): unknown {
  const [first, second] = documentsOf(decodeText(content), "kubectl");
  if (second) throw new ManifestError(second.line, "A second document begins here. Join the two into one.");
  return first?.value;
}
