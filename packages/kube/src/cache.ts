import type { Kind, KubeObject } from "@ingot/api";
import { backoffMs, pause, systemClock, type Clock } from "./clock.ts";
import { currentVersion, list, watch, type ListOptions } from "./collection.ts";
import { ApiError } from "./errors.ts";
import { anySignal } from "./fence.ts";
import { messageOf, type Log } from "./log.ts";
import { keyOf, refOf, type Target } from "./objects.ts";
import { matcher } from "./selectors.ts";
import { Store, type Change, type Indexer } from "./store.ts";
import type { Transport } from "./transport.ts";

export interface CacheOptions<T, I extends string> extends ListOptions {
  /** For each index, the values under which an object is found. */
  indexes?: Record<I, Indexer<T>>;
  /** What to keep of each object. It must leave the name, namespace, UID and resource version. */
  slim?: (object: T) => T;
  /** How long the API server keeps each watch open. Its ending is the sign of life when nothing changes. */
  watchSeconds?: number;
  /**
   * The service works without it, and the kind or the right to read it may be absent for good: it retries quietly,
   * and is empty while the kind is not served.
   */
  optional?: boolean;
  /** With `optional`: most clusters lack the kind, so its absence is no cause for a warning. */
  foreign?: boolean;
  /** With `optional`: the versions to try, in order, in place of the kind's own. */
  versions?: readonly string[];
  clock?: Clock;
}

/** `now` is undefined after a deletion, `before` after a creation. */
export type ChangeHandler<T> = (now: T | undefined, before: T | undefined) => void;

interface Owner<T extends KubeObject, I extends string> {
  transport: Transport;
  log: Log;
  /** The caches that the client writes through to. */
  running: { add(cache: Cache<T, I>): unknown; delete(cache: Cache<T, I>): unknown };
}

const retry = { firstMs: 100, maxMs: 5000 };
const optionalRetry = { firstMs: 100, maxMs: 30_000 };
const brokenGraceMs = 5000;
const silenceGraceMs = 10_000;
const refusalGraceMs = 10_000;
/** A restored etcd gives old versions to new changes. Within this time it is unlikely to have got back to where we were. */
const resumableMs = 60_000;
/** A watch ends on time whatever is outstanding, so it takes one that brings nothing to show that nothing is. */
const catchUpSeconds = 1;
const catchUpRounds = 5;

const isNotServed = (error: unknown): boolean => error instanceof ApiError && error.reason === "KindNotServed";

/** A live copy of the objects of one kind. They are shared, so never change them. */
export class Cache<T extends KubeObject, I extends string = never> {
  readonly name: string;
  readonly #owner: Owner<T, I>;
  readonly #options: CacheOptions<T, I>;
  readonly #clock: Clock;
  readonly #watchSeconds: number;
  readonly #selects: (object: T) => boolean;
  readonly #slim: (object: T) => T;
  readonly #store: Store<T>;
  readonly #handlers = new Set<ChangeHandler<T>>();
  #run: { stop: AbortController; filled: Promise<void>; ended: Promise<void> } | undefined;
  #synced = false;
  #trustedUntil = -Infinity;
  #resumableUntil = -Infinity;
  #kind: Kind<T>;
  #fault: string | undefined;
  #nudge = new AbortController();

  constructor(owner: Owner<T, I>, kind: Kind<T>, options: CacheOptions<T, I>) {
    const scope = [options.namespace, options.labelSelector, options.fieldSelector].filter(Boolean).join(" ");
    this.name = `${kind.plural} cache${scope && ` (${scope})`}`;
    this.#kind = kind;
    this.#owner = owner;
    this.#options = options;
    this.#clock = options.clock ?? systemClock;
    this.#watchSeconds = options.watchSeconds ?? 20;
    this.#selects = matcher(options);
    this.#slim = options.slim ?? ((object) => object);
    const indexes = Object.entries<Indexer<T>>(options.indexes ?? {});
    this.#store = new Store(indexes.map(([name, valuesOf]) => [name, this.#guarded(name, valuesOf)]));
  }

  /** With the version that it last found served. */
  get kind(): Kind<T> {
    return this.#kind;
  }

  /** Why the last attempt to read failed, until one succeeds. */
  get fault(): string | undefined {
    return this.#fault;
  }

  /** It has been filled, and its kind has not gone since. */
  get synced(): boolean {
    return this.#synced;
  }

  /** It cannot vouch for being current: it is not filled, or its watch has been broken or silent for too long. */
  get stale(): boolean {
    return this.#clock.now() > this.#trustedUntil;
  }

  get optional(): boolean {
    return this.#options.optional ?? false;
  }

  get size(): number {
    return this.#store.objects.size;
  }

  /** In a cache of one namespace, a bare name will do. */
  get(target: Target<T>): T | undefined {
    const { name, namespace = this.kind.namespaced ? this.#options.namespace : undefined } = refOf(this.kind, target);
    return this.#store.objects.get(keyOf({ name, namespace }));
  }

  values(): T[] {
    return [...this.#store.objects.values()];
  }

  byIndex(index: I, value: string, limit?: number): T[] {
    return this.#store.byIndex(index, value, limit);
  }

  /** Takes the same time however many there are. */
  count(index: I, value: string): number {
    return this.#store.keysBy(index, value).size;
  }

  /** Reports changes from now on: subscribe before `start` to see every object. Returns the way to unsubscribe. */
  onChange(handler: ChangeHandler<T>): () => void {
    this.#handlers.add(handler);
    return () => this.#handlers.delete(handler);
  }

  /**
   * Resolves once the cache is full, however long that takes, or for an optional one after the first attempt.
   * Rejects only if it is stopped first.
   */
  start(): Promise<void> {
    if (!this.#run) {
      const stop = new AbortController();
      const { promise: filled, resolve, reject } = Promise.withResolvers<undefined>();
      // Whoever stops a cache need not also be waiting for it to fill.
      filled.catch(() => undefined);
      this.#owner.running.add(this);
      const ended = this.#follow(stop.signal, () => resolve(undefined)).then(() => {
        reject(new Error(`The ${this.name} was stopped before it was full.`));
      });
      this.#run = { stop, filled, ended };
    }
    return this.#run.filled;
  }

  async stop(): Promise<void> {
    const run = this.#run;
    this.#run = undefined;
    this.#owner.running.delete(this);
    this.#trustedUntil = this.#resumableUntil = -Infinity;
    run?.stop.abort();
    await run?.ended;
  }

  ready(): boolean {
    return this.#synced || this.optional;
  }

  /** Cuts short the wait before the next attempt, for a caller with reason to think that it would now succeed. */
  lookAgain(): void {
    this.#nudge.abort();
  }

  /** For the client: one of its requests returned this object, or showed it to be gone. */
  learn(object: T, state: "exists" | "gone"): void {
    const { namespace } = this.#options;
    if (namespace && this.kind.namespaced && object.metadata.namespace !== namespace) return;
    const selected = this.#selects(object);
    this.#announce(
      state === "gone" ? this.#store.learnedGone(object, selected) : this.#store.learned(this.#slim(object), selected),
    );
  }

  async #follow(signal: AbortSignal, onFilled: () => void): Promise<void> {
    const { optional, foreign } = this.#options;
    let failures = 0;
    let refusal = 0;
    // An API server that is starting refuses everything for a moment, so only a first or a lasting refusal is news.
    let latest: { code: number; newsAt: number } | undefined;
    const stopped = (): boolean => signal.aborted;
    while (!stopped()) {
      this.#nudge = new AbortController();
      try {
        if (!(await this.#resume(signal))) await this.#list(signal);
        latest = { code: 200, newsAt: 0 };
        onFilled();
        if (failures > 0 && !optional) this.#owner.log.info({ cache: this.name }, "The cache is current again");
        const onHealthy = (): void => {
          this.#heard();
          failures = refusal = 0;
        };
        while (true) {
          await this.#watch(signal, this.#watchSeconds, () => this.#trustedUntil, onHealthy);
          onHealthy();
        }
      } catch (error) {
        if (stopped()) return;
        this.#trustedUntil = Math.min(this.#trustedUntil, this.#clock.now() + brokenGraceMs);
        failures++;
        this.#fault = messageOf(error);
        if (optional && isNotServed(error)) this.#empty();
        const code = error instanceof ApiError ? error.code : 0;
        if (code !== latest?.code) latest = { code, newsAt: this.#clock.now() + (latest ? refusalGraceMs : 0) };
        const routine = code === 410;
        if (routine || isNotServed(error)) this.#resumableUntil = -Infinity;
        const fields = { cache: this.name, error: messageOf(error) };
        const level = !routine && failures % 12 === 1 ? "warn" : "debug";
        if (!optional) this.#owner.log[level](fields, "The cache is cut off; retrying");
        // Outages are reported by the caches that matter. A refusal is said once, until a watch works again.
        else if ([403, 404, 500].includes(code) && code !== refusal && this.#clock.now() >= latest.newsAt) {
          refusal = code;
          const expected = foreign && isNotServed(error);
          this.#owner.log[expected ? "info" : "warn"](fields, "Going on without this cache until it can be read");
        }
        if (optional) onFilled();
        await pause(
          this.#clock,
          backoffMs(optional ? optionalRetry : retry, failures) * (0.5 + Math.random() / 2),
          anySignal(signal, this.#nudge.signal),
        );
      }
    }
  }

  /** Objects go with their kind. */
  #empty(): void {
    this.#synced = false;
    this.#trustedUntil = -Infinity;
    this.#store.beginList();
    this.#announce(this.#store.endList([], "0"));
  }

  async #listServed(versions: readonly string[], signal: AbortSignal): ReturnType<typeof list<T>> {
    const [version = this.#kind.version, ...others] = versions;
    const kind = { ...this.#kind, version };
    try {
      const keep = (item: T): T => this.#store.listed(this.#slim(item));
      const listed = await list(this.#owner.transport, kind, this.#options, signal, keep);
      // The same object has other fields in another version, under the same resource version.
      if (version !== this.#kind.version) this.#empty();
      this.#kind = kind;
      return listed;
    } catch (error) {
      if (others.length === 0 || !isNotServed(error)) throw error;
      return this.#listServed(others, signal);
    }
  }

  async #list(signal: AbortSignal): Promise<void> {
    this.#store.beginList();
    const { items, resourceVersion } = await this.#listServed(this.#options.versions ?? [], signal);
    signal.throwIfAborted();
    this.#fault = undefined;
    const changes = this.#store.endList(items, resourceVersion);
    this.#synced = true;
    this.#heard();
    this.#announce(changes);
  }

  /** Catches up after a short break without a list. False if it takes one. */
  async #resume(signal: AbortSignal): Promise<boolean> {
    const isResumable = (): boolean => this.#clock.now() <= this.#resumableUntil;
    if (!isResumable()) return false;
    const current = await currentVersion(this.#owner.transport, this.#kind, this.#options, signal);
    // After a restore, a watch from our version would be accepted, and wait for it in silence.
    const mayResume = BigInt(current) >= BigInt(this.#store.position) && isResumable();
    // One try: whatever broke the watch may lie at this very place in it.
    this.#resumableUntil = -Infinity;
    for (let round = 0; mayResume && round < catchUpRounds; round++) {
      const from = this.#store.position;
      const deadline = this.#clock.now() + catchUpSeconds * 1000 + silenceGraceMs;
      await this.#watch(signal, catchUpSeconds, () => deadline);
      const { position } = this.#store;
      if (position !== from && BigInt(position) < BigInt(current)) continue;
      this.#fault = undefined;
      this.#heard();
      return true;
    }
    return false;
  }

  /** Follows one watch to its end. It counts as silent once the clock has passed `deadline`. */
  async #watch(stop: AbortSignal, seconds: number, deadline: () => number, onEvent?: () => void): Promise<void> {
    const silence = new AbortController();
    const signal = anySignal(stop, silence.signal);
    const checkSilence = (): void => {
      const leftMs = deadline() - this.#clock.now();
      if (leftMs > 0) cancel = this.#clock.after(leftMs, checkSilence);
      else silence.abort();
    };
    let cancel = this.#clock.after(0, checkSilence);
    const options = { ...this.#options, resourceVersion: this.#store.position, seconds };
    const openedAt = systemClock.now();

    try {
      for await (const { type, object } of watch(this.#owner.transport, this.kind, options, signal)) {
        signal.throwIfAborted();
        onEvent?.();
        if (type === "BOOKMARK") this.#store.bookmark(object.metadata.resourceVersion);
        else this.#announce(this.#store.watched(type, this.#slim(object)));
      }
      signal.throwIfAborted();
    } catch (error) {
      if (error instanceof ApiError) throw error;
      if (silence.signal.aborted) this.#owner.transport.dropIdleConnections();
      const what = silence.signal.aborted ? "went silent" : `lost its connection (${messageOf(error)})`;
      throw new Error(`The watch of ${this.kind.plural} ${what}`, { cause: error });
    } finally {
      cancel();
    }
    // Reopening such a watch at once would spin.
    if (systemClock.now() - openedAt < 500) throw new Error(`The watch of ${this.kind.plural} ended as it began`);
  }

  #heard(): void {
    const now = this.#clock.now();
    this.#trustedUntil = now + this.#watchSeconds * 1000 + silenceGraceMs;
    this.#resumableUntil = now + resumableMs;
  }

  /** One odd object must not take the whole cache down. */
  #guarded(index: string, valuesOf: Indexer<T>): Indexer<T> {
    return (object) => {
      try {
        return valuesOf(object);
      } catch (error) {
        this.#owner.log.error({ cache: this.name, index, key: keyOf(object), err: error }, "Cannot index an object");
        return [];
      }
    };
  }

  #announce(changes: Change<T>[]): void {
    for (const [now, before] of changes) {
      for (const handler of this.#handlers) {
        try {
          handler(now, before);
        } catch (error) {
          this.#owner.log.error({ cache: this.name, err: error }, "A change handler failed");
        }
      }
    }
  }
}
