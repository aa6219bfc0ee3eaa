import { isDeepStrictEqual } from "node:util";
import type { KubeObject } from "@ingot/api";

/** A JSON merge patch: objects merge, arrays are replaced, and null deletes. */
export type MergePatch<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { [K in keyof T]?: MergePatch<T[K]> | null }
    : T;

export type Operation =
  | { op: "add" | "replace" | "test"; path: string; value: unknown }
  | { op: "remove"; path: string }
  | { op: "move" | "copy"; from: string; path: string };

export type StatusOf<T> = "status" extends keyof T ? NonNullable<T["status" & keyof T]> : never;
type SpecOf<T> = "spec" extends keyof T ? NonNullable<T["spec" & keyof T]> : never;

/** Top-level fields, each replaced whole. Null deletes. */
export type Fields<T> = { [K in keyof T]?: T[K] | null };

export interface Swap<T> {
  /** Null deletes an annotation. Those not named are kept. */
  annotations?: Record<string, string | null>;
  /** The same for labels. Those not named may change meanwhile. */
  labels?: Record<string, string | null>;
  /** The whole new list. */
  finalizers?: string[];
  spec?: Fields<SpecOf<T>>;
}

type Json = Record<string, unknown>;

function isRecord(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Equal once sent to the API server: key order and undefined members do not count. */
export function sameJson(a: unknown, b: unknown): boolean {
  const asSent = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));
  return isDeepStrictEqual(asSent(a), asSent(b));
}

function child(path: string, key: string): string {
  return `${path}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** To the API server, a test against null passes when the member is absent. */
function expect(path: string, value: unknown): Operation {
  return { op: "test", path, value: value ?? null };
}

function set(path: string, value: unknown): Operation[] {
  if (value !== null && value !== undefined) return [{ op: "add", path, value }];
  // Removing an absent member is an error, so make sure that it is there.
  return [
    { op: "add", path, value: "" },
    { op: "remove", path },
  ];
}

/** Creates an object that was absent, unless someone else has since: their fields would be lost. */
function ensureRecord(path: string, seen: unknown): Operation[] {
  return isRecord(seen) ? [] : [expect(path, seen), ...set(path, {})];
}

function merge(path: string, seen: unknown, patch: unknown): Operation[] {
  if (patch === undefined) return [];
  if (!isRecord(patch)) return set(path, patch);
  const members = isRecord(seen) ? seen : {};
  return [
    ...ensureRecord(path, seen),
    ...Object.entries(patch).flatMap(([key, value]) => merge(child(path, key), members[key], value)),
  ];
}

function sameObject(seen: KubeObject): Operation {
  return expect("/metadata/uid", seen.metadata.uid);
}

function statusOf(object: KubeObject): Json | undefined {
  return (object as { status?: Json }).status;
}

export function swapOperations<T extends KubeObject>(seen: T, change: Swap<T>): Operation[] {
  const { generation, annotations, finalizers } = seen.metadata;
  const operations = [sameObject(seen), expect("/metadata/annotations", annotations)];
  if (generation !== undefined) operations.push(expect("/metadata/generation", generation));

  if (change.annotations) {
    const kept = Object.entries({ ...annotations, ...change.annotations }).filter(([, value]) => value !== null);
    operations.push(...set("/metadata/annotations", Object.fromEntries(kept)));
  }
  operations.push(...merge("/metadata/labels", seen.metadata.labels, change.labels));
  if (change.finalizers && !sameJson(change.finalizers, finalizers ?? [])) {
    operations.push(...finalizerOperations(seen, change.finalizers));
  }
  const spec = Object.entries<unknown>(change.spec ?? {}).filter(([, value]) => value !== undefined);
  if (spec.length > 0) operations.push(...ensureRecord("/spec", (seen as { spec?: Json }).spec));
  return [...operations, ...spec.flatMap(([key, value]) => set(child("/spec", key), value))];
}

export function finalizerOperations(seen: KubeObject, finalizers: string[]): Operation[] {
  const path = "/metadata/finalizers";
  return [sameObject(seen), expect(path, seen.metadata.finalizers), ...set(path, finalizers)];
}

/** A merge patch said as a JSON Patch, because the status subresource ignores a UID in a merge patch. */
export function statusMergeOperations(seen: KubeObject, patch: unknown): Operation[] {
  return [sameObject(seen), ...merge("/status", statusOf(seen), patch)];
}

export function changedStatusFields(seen: KubeObject, fields: object): [string, unknown][] {
  return Object.entries(fields).filter(([key, value]) => !sameJson(statusOf(seen)?.[key], value));
}

/** `seen` is what the fields were worked out from; `latest` may be a later reading of the same object. */
export function statusFieldOperations(seen: KubeObject, latest: KubeObject, fields: [string, unknown][]): Operation[] {
  return [
    sameObject(seen),
    ...ensureRecord("/status", statusOf(latest)),
    ...fields.flatMap(([key, value]) => [
      // Several services keep conditions in the one list, and must not undo each other's.
      ...(key === "conditions" ? [expect("/status/conditions", statusOf(seen)?.conditions)] : []),
      ...set(child("/status", key), value),
    ]),
  ];
}
