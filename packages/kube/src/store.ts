import type { KubeObject } from "@ingot/api";
import { keyOf } from "./objects.ts";
import { sharing } from "./sharing.ts";

export type Indexer<T> = (object: T) => readonly string[];

export type Change<T> = [now: T | undefined, before: T | undefined];

/** Marks a key that we know to be empty before the watch has said so. */
interface Tombstone {
  /** Nothing up to this version may come back. */
  version: bigint;
  /** Set if the object was deleted: no version of it may come back. */
  uid?: string;
}

function versionOf(object: KubeObject): bigint {
  return BigInt(object.metadata.resourceVersion);
}

function isSameVersion(a: KubeObject, b: KubeObject): boolean {
  return a.metadata.uid === b.metadata.uid && a.metadata.resourceVersion === b.metadata.resourceVersion;
}

/**
 * Objects by key and by index, fed by two sources that race: the watch, in order but late,
 * and the answers to our own requests, prompt but in any order. An object only ever moves forwards.
 */
export class Store<T extends KubeObject> {
  readonly objects = new Map<string, T>();
  readonly #indexes = new Map<string, { valuesOf: Indexer<T>; keys: Map<string, Set<string>> }>();
  readonly #tombstones = new Map<string, Tombstone>();
  /** While a list is under way, the keys that our own requests have told us about. */
  #learnedDuringList: Set<string> | undefined;
  /** The list and watch have reported everything up to this version. */
  #position = 0n;
  /** The latest to come. A new object has most in common with its own last version, and failing that, with another. */
  #latest: T | undefined;

  constructor(indexes: [name: string, valuesOf: Indexer<T>][]) {
    for (const [name, valuesOf] of indexes) this.#indexes.set(name, { valuesOf, keys: new Map() });
  }

  get position(): string {
    return String(this.#position);
  }

  keysBy(index: string, value: string): ReadonlySet<string> {
    const keys = this.#indexes.get(index)?.keys;
    if (!keys) throw new Error(`This cache has no index named "${index}".`);
    return keys.get(value) ?? new Set();
  }

  byIndex(index: string, value: string, limit = Infinity): T[] {
    const found: T[] = [];
    for (const key of this.keysBy(index, value)) {
      if (found.length >= limit) break;
      const object = this.objects.get(key);
      if (object) found.push(object);
    }
    return found;
  }

  beginList(): void {
    this.#learnedDuringList = new Set();
  }

  /** What to keep of an item until its list ends. Listing again thus takes room only for what has changed. */
  listed(item: T): T {
    const held = this.objects.get(keyOf(item));
    return held?.apiVersion === item.apiVersion && isSameVersion(held, item) ? held : this.#compact(item, held);
  }

  /**
   * A list outranks all that was known before it began, whatever the versions say:
   * they go backwards when etcd is restored from a backup.
   */
  endList(items: T[], resourceVersion: string): Change<T>[] {
    const version = BigInt(resourceVersion);
    const listed = new Map(items.map((item) => [keyOf(item), item]));
    const changes: Change<T>[] = [];

    for (const key of new Set([...this.objects.keys(), ...this.#tombstones.keys(), ...listed.keys()])) {
      const [item, held] = [listed.get(key), this.objects.get(key)];
      if (this.#learnedDuringList?.has(key)) {
        if (held && versionOf(held) > version) continue;
        if (item && this.#isBuried(key, item)) continue;
        if (!item && (this.#tombstones.get(key)?.version ?? 0n) > version) continue;
      }
      this.#tombstones.delete(key);
      if (!item || !held || !isSameVersion(held, item)) changes.push(...this.#set(key, item));
    }
    this.#learnedDuringList = undefined;
    this.#position = version;
    return changes;
  }

  watched(type: "ADDED" | "MODIFIED" | "DELETED", object: T): Change<T>[] {
    const key = keyOf(object);
    this.#position = versionOf(object);
    if (type !== "DELETED") return this.#isNews(key, object) ? this.#put(key, object) : [];

    if (this.#tombstones.get(key)?.uid === object.metadata.uid) this.#tombstones.delete(key);
    const held = this.objects.get(key);
    return held && versionOf(held) <= this.#position ? this.#set(key, undefined) : [];
  }

  bookmark(resourceVersion: string): void {
    this.#position = BigInt(resourceVersion);
    for (const [key, { uid, version }] of this.#tombstones) {
      if (uid === undefined && version <= this.#position) this.#tombstones.delete(key);
    }
  }

  /** One of our requests returned this object. `selected` says whether it belongs in this store. */
  learned(object: T, selected: boolean): Change<T>[] {
    const key = keyOf(object);
    if (versionOf(object) <= this.#position || !this.#isNews(key, object)) return [];
    this.#learnedDuringList?.add(key);
    if (selected) return this.#put(key, object);
    this.#tombstones.set(key, { version: versionOf(object) });
    return this.#set(key, undefined);
  }

  /** One of our requests showed that this object no longer exists. */
  learnedGone(object: T, selected: boolean): Change<T>[] {
    const key = keyOf(object);
    const { uid } = object.metadata;
    const held = this.objects.get(key);
    const isHeld = held?.metadata.uid === uid;
    const stillToCome = selected && versionOf(object) > this.#position && this.#isNews(key, object);
    if (!isHeld && !stillToCome) return [];

    this.#learnedDuringList?.add(key);
    this.#tombstones.set(key, { uid, version: versionOf(isHeld ? held : object) });
    return this.#set(key, undefined);
  }

  #isBuried(key: string, object: T): boolean {
    const tombstone = this.#tombstones.get(key);
    return tombstone !== undefined && (tombstone.uid === object.metadata.uid || versionOf(object) <= tombstone.version);
  }

  #isNews(key: string, object: T): boolean {
    const held = this.objects.get(key);
    return !this.#isBuried(key, object) && (!held || versionOf(object) > versionOf(held));
  }

  #compact(object: T, held: T | undefined): T {
    return (this.#latest = sharing(object, held ?? this.#latest));
  }

  #put(key: string, object: T): Change<T>[] {
    return this.#set(key, this.#compact(object, this.objects.get(key)));
  }

  #set(key: string, now: T | undefined): Change<T>[] {
    const before = this.objects.get(key);
    if (now) this.objects.set(key, now);
    else this.objects.delete(key);

    for (const { valuesOf, keys } of this.#indexes.values()) {
      const [old, wanted] = [before ? valuesOf(before) : [], now ? valuesOf(now) : []];
      if (old.length === wanted.length && old.every((value, index) => value === wanted[index])) continue;
      for (const value of old) {
        keys.get(value)?.delete(key);
        if (keys.get(value)?.size === 0) keys.delete(value);
      }
      for (const value of wanted) keys.set(value, (keys.get(value) ?? new Set<string>()).add(key));
    }
    // A namesake is a different object, so handlers see one go and the other come.
    if (now && before && now.metadata.uid !== before.metadata.uid) {
      return [
        [undefined, before],
        [now, undefined],
      ];
    }
    return now || before ? [[now, before]] : [];
  }
}
