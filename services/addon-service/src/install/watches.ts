import { addonLabel, type Kind, type KubeObject } from "@ingot/api";
import { type Cache, type Client, digestOf } from "@ingot/kube";
import { identityOnly } from "../identity-only.ts";
import type { Ailment } from "./health.ts";
import { idOf, isNamespace, type Named } from "./objects.ts";

/** An object as it was when it was last found to be as its bundle says. */
interface Sighting {
  /** Of the manifest. */
  digest: string;
  fingerprint: string;
  resourceVersion: string;
  ailment: Ailment | undefined;
  /** When it was last repaired, the last few times. */
  repairedAt: number[];
}

/** What is remembered of one Addon on one cluster. Losing it costs one round of applies that change nothing. */
export interface Memory {
  sightings: Map<string, Sighting>;
  /** The objects whose changes call for a pass, each with its kind's key. */
  interests: Map<string, string>;
}

/** It changes with all that a bundle can set. A status moves only the resource version, if there is a generation. */
export function fingerprintOf({ metadata }: KubeObject): string {
  const { uid, generation, resourceVersion, labels, annotations } = metadata;
  return digestOf([uid, generation ?? resourceVersion, labels, annotations]);
}

/** There is a watch for each kind on each cluster, so each is renewed seldom. */
const watchSeconds = 300;

/** Follows the metadata of what add-ons have put on one cluster. */
export class Watches {
  readonly client: Client;
  readonly #caches = new Map<string, Cache<KubeObject>>();
  readonly #memories = new Map<string, Memory>();
  readonly #wake: (owner: string) => void;

  constructor(client: Client, wake: (owner: string) => void) {
    this.client = client;
    this.#wake = wake;
  }

  get isUsed(): boolean {
    return this.#memories.size > 0;
  }

  memoryOf(owner: string): Memory {
    const memory = this.#memories.get(owner) ?? { sightings: new Map(), interests: new Map() };
    this.#memories.set(owner, memory);
    return memory;
  }

  /** From now on, a change to the object wakes the memory's owner. Undefined if no watch can vouch for it. */
  async follow(memory: Memory, kind: Kind<KubeObject>, object: Named): Promise<KubeObject | undefined> {
    const key = `${object.apiVersion} ${kind.plural}`;
    memory.interests.set(idOf(object), key);
    const cache = this.#caches.get(key) ?? this.#open(kind, object);
    this.#caches.set(key, cache);
    await cache.start();
    if (!cache.stale) return cache.get(object.metadata);
    cache.lookAgain();
    return undefined;
  }

  async forget(owner: string): Promise<void> {
    this.#memories.delete(owner);
    await this.sweep();
  }

  /** Ends the watches that nobody needs. */
  async sweep(): Promise<void> {
    const needed = new Set(this.#memories.values().flatMap(({ interests }) => interests.values()));
    const idle = [...this.#caches].filter(([key]) => !needed.has(key));
    for (const [key] of idle) this.#caches.delete(key);
    await Promise.all(idle.map(([, cache]) => cache.stop()));
  }

  #open(kind: Kind<KubeObject>, sample: Named): Cache<KubeObject> {
    const cache = this.client.cache(kind, {
      ...{ metadataOnly: true, optional: true, foreign: true, watchSeconds, slim: identityOnly },
      // Add-ons share Namespaces, so those bear no mark.
      labelSelector: isNamespace(sample) ? undefined : addonLabel,
    });
    cache.onChange((now, before) => {
      const id = idOf(now ?? before ?? sample);
      for (const [owner, { interests }] of this.#memories) if (interests.has(id)) this.#wake(owner);
    });
    return cache;
  }
}
