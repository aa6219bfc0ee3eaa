import { type Kind, type KubeObject, servers } from "@ingot/api";
import { ApiError, type Cache, type Ref } from "@ingot/kube";
import type { Sources } from "@ingot/operations";
import type { Caches } from "../context.ts";
import type { Person } from "./person.ts";

/** One look at the shared caches, through one person's rights. */
export class Sight {
  readonly #person: Person;
  readonly #caches: Caches;
  readonly #notes = new Set<string>();

  constructor(person: Person, caches: Caches) {
    this.#person = person;
    this.#caches = caches;
  }

  /** What was left out, or may be out of date. */
  get notes(): string[] {
    return [...this.#notes];
  }

  /** Refuses a person who may not list them all. */
  async all<T extends KubeObject>(kind: Kind<T>): Promise<T[]> {
    await this.#person.must({ verb: "list", kind });
    return this.#cacheOf(kind).values();
  }

  /** Refuses a person who may not get it, whether or not it exists. */
  async one<T extends KubeObject>(kind: Kind<T>, ref: Ref): Promise<T | undefined> {
    await this.#person.must({ verb: "get", kind, ...ref });
    return this.#cacheOf(kind).get(ref);
  }

  /** Those that the person may list, in any namespace. Undefined if they may not list a cluster-scoped kind. */
  async visible<T extends KubeObject>(kind: Kind<T>): Promise<T[] | undefined> {
    if (await this.#person.may({ verb: "list", kind })) return this.#cacheOf(kind).values();
    if (!kind.namespaced) {
      this.#notes.add(`You may not list ${kind.plural}, so they are left out.`);
      return undefined;
    }
    this.#notes.add("This shows only what your roles let you list, namespace by namespace.");
    const groups = Map.groupBy(this.#cacheOf(kind).values(), ({ metadata }) => metadata.namespace);
    const allowed = await Promise.all(
      [...groups].map(async ([namespace, objects]) =>
        (await this.#person.may({ verb: "list", kind, namespace })) ? objects : [],
      ),
    );
    return allowed.flat();
  }

  /** For a diagnosis, which says itself what it may not read. */
  sources(timeline: Sources["timeline"]): Sources {
    const check = async (verb: string, kind: Kind<KubeObject>, ref?: Ref): Promise<void> => {
      if (!(await this.#person.may({ verb, kind, ...ref }))) throw new ApiError(403, "Forbidden", "Forbidden");
    };
    return {
      get: (kind, ref) => check("get", kind, ref).then(() => this.#cacheOf(kind).get(ref)),
      list: (kind) => check("list", kind).then(() => this.#cacheOf(kind).values()),
      timeline,
    };
  }

  #cacheOf<T extends KubeObject>(kind: Kind<T>): Cache<T> {
    const cache = Object.values(this.#caches).find((each) => each.kind.plural === kind.plural);
    if (!cache) throw new Error(`The console keeps no ${kind.plural}. Add them to cachesOf.`);
    if (this.#caches.servers.stale) {
      this.#notes.add(`The console has lost its watch of ${servers.plural}, so this may be out of date.`);
    } else if (cache.stale) {
      this.#notes.add(`The console cannot read ${kind.plural}. Check its role and the CRD. ${cache.fault ?? ""}`);
    }
    return cache as unknown as Cache<T>;
  }
}
