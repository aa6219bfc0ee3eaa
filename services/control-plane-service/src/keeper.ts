import type { Kind, KubeObject } from "@ingot/api";
import { ApiError, type Cache, type Client, digestOf, type Draft } from "@ingot/kube";

/** A field that is no longer wanted changes this, though the live object still has all that is. */
const appliedAnnotation = "ingot.dev/applied";

/** Applying adds to what is there, so a port whose number was edited, or a probe of another type, ends up beside ours. */
const clashes = /Duplicate value|may not specify more than/;

/** The API server drops empty values, and adds defaults. */
export function hasAll(live: unknown, wanted: unknown): boolean {
  if (wanted === undefined) return true;
  if (Array.isArray(wanted)) {
    const list: unknown[] = Array.isArray(live) ? live : [];
    return list.length === wanted.length && wanted.every((each, at) => hasAll(list[at], each));
  }
  if (typeof wanted !== "object" || wanted === null) return live === wanted || (live === undefined && !wanted);
  const members = (live ?? {}) as Record<string, unknown>;
  return Object.entries(wanted).every(([key, value]) => hasAll(members[key], value));
}

/** Keeps objects of one kind as they are wanted, and writes only when one is not. */
export class Keeper<T extends KubeObject> {
  readonly kind: Kind<T>;
  readonly cache: Cache<T>;
  readonly #client: Client;
  /** What each came of. The API server respells some values, such as 0.5 CPUs, which would look like drift. */
  readonly #results = new WeakMap<T, string>();

  constructor(client: Client, cache: Cache<T>) {
    this.#client = client;
    this.kind = cache.kind;
    this.cache = cache;
  }

  async keep(wanted: Draft<T>): Promise<T> {
    const digest = digestOf(wanted);
    const annotations = { ...wanted.metadata.annotations, [appliedAnnotation]: digest };
    const draft = { ...wanted, metadata: { ...wanted.metadata, annotations } };
    const live = this.cache.get(draft.metadata);
    if (live && (this.#results.get(live) === digest || hasAll(live, draft))) return live;
    const result = await this.#client.apply(this.kind, draft).catch(async (error: unknown) => {
      if (!live || !("spec" in draft) || !(error instanceof ApiError) || !clashes.test(error.message)) throw error;
      await this.#client.jsonPatch(this.kind, live, [{ op: "replace", path: "/spec", value: draft.spec }]);
      return this.#client.apply(this.kind, draft);
    });
    const cached = this.cache.get(result);
    if (cached?.metadata.resourceVersion === result.metadata.resourceVersion) this.#results.set(cached, digest);
    return result;
  }
}
