import type { Kind, KubeObject } from "@ingot/api";
import { Cache, type CacheOptions } from "./cache.ts";
import { list, type ListOptions } from "./collection.ts";
import { loadCredentials } from "./credentials.ts";
import { servedKinds, servedVersions } from "./discovery.ts";
import { ApiError, isConflict, isNotFound } from "./errors.ts";
import { leases, secrets } from "./kinds.ts";
import { silentLog, type Log } from "./log.ts";
import { apiVersionOf, collectionPath, hasFinalizer, isFinalized, isObject, keyOf } from "./objects.ts";
import { objectPath, refOf, tidy, type Draft, type Target } from "./objects.ts";
import { changedStatusFields, finalizerOperations, sameJson, statusFieldOperations } from "./patches.ts";
import { statusMergeOperations, swapOperations } from "./patches.ts";
import type { Fields, MergePatch, Operation, StatusOf, Swap } from "./patches.ts";
import { SharedReads } from "./shared-reads.ts";
import { Transport, type Request, type TransportOptions } from "./transport.ts";

export interface ClientOptions extends TransportOptions {
  log?: Log;
}

interface Cancellable {
  signal?: AbortSignal;
}

interface WriteOptions extends Cancellable {
  /** The API server and its webhooks judge the write, and nothing is stored. */
  dryRun?: boolean;
}

interface PatchOptions extends Cancellable {
  /** Fail with a conflict if the object has changed in any way since it was read. */
  ifUnchanged?: boolean;
}

interface RunningCache extends Pick<Cache<KubeObject>, "name" | "kind" | "size" | "stale" | "optional" | "stop"> {
  get(target: Target<KubeObject>): KubeObject | undefined;
  learn(object: KubeObject, state: "exists" | "gone"): void;
}

const statusAttempts = 3;

/** Reads the credentials. It makes no request, so it succeeds while the API server is down. */
export async function connect(options: ClientOptions): Promise<Client> {
  const credentials = await loadCredentials(options.kubeconfig, options.context);
  return new Client(new Transport(options, credentials), options, credentials.namespace, credentials.context);
}

function sameResource(a: Kind<KubeObject>, b: Kind<KubeObject>): boolean {
  return a.group === b.group && a.version === b.version && a.plural === b.plural;
}

/** Whatever a request reveals about one object reaches this client's caches before the call returns. */
export class Client {
  readonly name: string;
  readonly log: Log;
  /** The one that kubectl would take: the context's, or the pod's. No request uses it unasked. */
  readonly defaultNamespace: string;
  /** The kubeconfig's context, to tell a person which cluster this is. */
  readonly context: string | undefined;
  readonly #transport: Transport;
  readonly #caches = new Set<RunningCache>();
  readonly #sharedReads = new SharedReads();

  constructor(transport: Transport, { name, log = silentLog }: ClientOptions, namespace = "", context?: string) {
    this.context = context;
    this.defaultNamespace = namespace === "" ? "default" : namespace;
    this.name = name;
    this.log = log;
    this.#transport = transport;
  }

  /** The cache is empty until it is started. */
  cache<T extends KubeObject, I extends string = never>(kind: Kind<T>, options: CacheOptions<T, I> = {}): Cache<T, I> {
    return new Cache<T, I>({ transport: this.#transport, log: this.log, running: this.#caches }, kind, options);
  }

  runningCaches(): { name: string; size: number; stale: boolean; optional: boolean }[] {
    return [...this.#caches];
  }

  /** Such as "v1.34.3". */
  async serverVersion(): Promise<string> {
    const request = { method: "GET", what: "get the version", resource: "version", path: "/version" } as const;
    return (await this.#transport.json<{ gitVersion: string }>(request)).gitVersion;
  }

  /** Such as "v1" and "apps/v1". Each group's preferred version comes before its others. */
  servedVersions(): Promise<string[]> {
    return servedVersions(this.#transport);
  }

  /** None if the version is not served. */
  servedKinds(apiVersion: string): Promise<Kind<KubeObject>[]> {
    return servedKinds(this.#transport, apiVersion);
  }

  /** Asks the API server, never a cache. */
  async get<T extends KubeObject>(kind: Kind<T>, target: Target<T>, options: Cancellable = {}): Promise<T | undefined> {
    try {
      return await this.#call(kind, target, "get", { method: "GET", signal: options.signal });
    } catch (error) {
      if (isNotFound(error)) return undefined;
      throw error;
    }
  }

  async list<T extends KubeObject>(kind: Kind<T>, options: ListOptions & Cancellable = {}): Promise<T[]> {
    return (await list(this.#transport, kind, options, options.signal)).items;
  }

  /** As fresh as `get`, but callers share requests and the object. For one that is large and often wanted. */
  getShared<T extends KubeObject>(kind: Kind<T>, target: Target<T>): Promise<T | undefined> {
    return this.#sharedReads.read(objectPath(kind, refOf(kind, target)), () => this.get(kind, target));
  }

  /** The same for a list of every object's metadata. */
  listMetadataShared<T extends KubeObject>(kind: Kind<T>): Promise<KubeObject[]> {
    return this.#sharedReads.read(collectionPath(kind, undefined), () => this.list(kind, { metadataOnly: true }));
  }

  async create<T extends KubeObject>(kind: Kind<T>, draft: NoInfer<Draft<T>>, options: WriteOptions = {}): Promise<T> {
    return this.#call(kind, draft.metadata, "create", {
      method: "POST",
      path: collectionPath(kind, draft.metadata.namespace),
      body: { ...draft, apiVersion: apiVersionOf(kind), kind: kind.kind },
      query: queryOf(options),
      signal: options.signal,
    });
  }

  /** Server-side apply, as `manager` or else as this client. It takes over others' fields, unless `force` is false. */
  apply<T extends KubeObject>(
    kind: Kind<T>,
    draft: NoInfer<Draft<T>>,
    { force = true, manager, signal }: Cancellable & { force?: boolean; manager?: string } = {},
  ): Promise<T> {
    return this.#call(kind, draft.metadata, "apply", {
      method: "PATCH",
      contentType: "application/apply-patch+yaml",
      query: { force: String(force), fieldManager: manager },
      body: { ...draft, apiVersion: apiVersionOf(kind), kind: kind.kind },
      signal,
    });
  }

  /** A merge patch. Given an object, it fails with a conflict sooner than touch a namesake. */
  patch<T extends KubeObject>(
    kind: Kind<T>,
    target: Target<T>,
    patch: NoInfer<MergePatch<T>>,
    options: PatchOptions = {},
  ): Promise<T> {
    return this.#mergePatch(kind, target, patch as object, options);
  }

  /** Like `patch`, for the contents of `status`. */
  patchStatus<T extends KubeObject>(
    kind: Kind<T>,
    target: Target<T>,
    status: NoInfer<MergePatch<StatusOf<T>>>,
    options: PatchOptions = {},
  ): Promise<T> {
    if (!isObject(target) || options.ifUnchanged) return this.#mergePatch(kind, target, { status }, options, "status");
    return this.#writeStatus(kind, target, (latest) => statusMergeOperations(latest, status), options);
  }

  /**
   * Makes the named status fields equal to these, removing those given as null or undefined.
   * Only differences are written. Writing `conditions` is a conflict if someone else has changed them.
   */
  async updateStatus<T extends KubeObject>(
    kind: Kind<T>,
    object: T,
    fields: NoInfer<Fields<StatusOf<T>>>,
    options: Cancellable = {},
  ): Promise<T> {
    const changed = changedStatusFields(object, fields);
    if (changed.length === 0) return object;
    return this.#writeStatus(kind, object, (latest) => statusFieldOperations(object, latest, changed), options);
  }

  /** Sends exactly these operations. If they include a `test` and do not apply, that is a conflict. */
  jsonPatch<T extends KubeObject>(
    kind: Kind<T>,
    target: Target<T>,
    operations: Operation[],
    { subresource, signal, dryRun }: WriteOptions & { subresource?: "status" | "approval" } = {},
  ): Promise<T> {
    return this.#call(kind, target, "patch", {
      method: "PATCH",
      subresource,
      contentType: "application/json-patch+json",
      body: operations,
      query: queryOf({ dryRun }),
      tested: operations.some(({ op }) => op === "test"),
      signal,
    });
  }

  /**
   * Compare-and-swap: a conflict unless the UID, spec and annotations (and the finalizers, if they are to change)
   * are still as seen. Writes to status and labels do not disturb it.
   */
  swap<T extends KubeObject>(kind: Kind<T>, seen: T, change: NoInfer<Swap<T>>, options: WriteOptions = {}): Promise<T> {
    return this.jsonPatch(kind, seen, swapOperations(seen, change), options);
  }

  async addFinalizer<T extends KubeObject>(kind: Kind<T>, object: T, finalizer: string): Promise<T> {
    if (hasFinalizer(object, finalizer)) return object;
    const finalizers = [...(object.metadata.finalizers ?? []), finalizer];
    return this.jsonPatch(kind, object, finalizerOperations(object, finalizers));
  }

  /** An object that is already gone is fine. */
  async removeFinalizer<T extends KubeObject>(kind: Kind<T>, object: T, finalizer: string): Promise<void> {
    if (!hasFinalizer(object, finalizer)) return;
    const finalizers = object.metadata.finalizers?.filter((other) => other !== finalizer) ?? [];
    try {
      await this.jsonPatch(kind, object, finalizerOperations(object, finalizers));
    } catch (error) {
      if (!isNotFound(error)) throw error;
    }
  }

  /** An object that is already gone is fine. Given an object, it leaves a namesake alone. */
  async delete<T extends KubeObject>(kind: Kind<T>, target: Target<T>, options: PatchOptions = {}): Promise<void> {
    const known = [...this.#cached(kind, target), ...(isObject(target) ? [target] : [])];
    const gone = (uid: string | undefined): void => {
      for (const object of known) if (object.metadata.uid === uid) this.#share(kind, object, "gone");
    };
    try {
      const answer = await this.#send<T | { details?: { uid?: string } }>(kind, target, "delete", {
        method: "DELETE",
        body: { preconditions: preconditions(target, options), propagationPolicy: "Background" },
        signal: options.signal,
      });
      if (!("metadata" in answer) || answer.kind === "Status") {
        gone((answer as { details?: { uid?: string } }).details?.uid);
      } else {
        const lingers = answer.metadata.deletionTimestamp && !isFinalized(answer);
        this.#share(kind, tidy(kind, answer), lingers ? "exists" : "gone");
      }
    } catch (error) {
      if (isConflict(error) && isObject(target) && !options.ifUnchanged) gone(target.metadata.uid);
      else if (!isNotFound(error)) throw error;
    }
  }

  /** Deletes a pod unless a disruption budget forbids it, which is an ApiError. One that is already gone is fine. */
  async evict<T extends KubeObject>(kind: Kind<T>, pod: T): Promise<void> {
    const { name, namespace, uid } = pod.metadata;
    const body = {
      ...{ apiVersion: "policy/v1", kind: "Eviction", metadata: { name, namespace } },
      deleteOptions: { preconditions: { uid } },
    };
    try {
      await this.#send(kind, pod, "create", { method: "POST", subresource: "eviction", isEviction: true, body });
    } catch (error) {
      if (!isNotFound(error)) throw error;
    }
  }

  /** Stops the caches and fails every request, under way or later. */
  async close(): Promise<void> {
    const stopping = [...this.#caches].map((cache) => cache.stop());
    this.#transport.close();
    await Promise.all(stopping);
  }

  async #mergePatch<T extends KubeObject>(
    kind: Kind<T>,
    target: Target<T>,
    patch: { metadata?: object; status?: unknown },
    options: PatchOptions,
    subresource?: "status",
  ): Promise<T> {
    return this.#call(kind, target, "patch", {
      method: "PATCH",
      subresource,
      contentType: "application/merge-patch+json",
      body: { ...patch, metadata: { ...patch.metadata, ...preconditions(target, options) } },
      signal: options.signal,
    });
  }

  /** A JSON Patch must know which parents exist. If another writer has changed that, look again. */
  async #writeStatus<T extends KubeObject>(
    kind: Kind<T>,
    seen: T,
    operationsFor: (latest: T) => Operation[],
    { signal }: Cancellable,
  ): Promise<T> {
    let operations = operationsFor(seen);
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.jsonPatch(kind, seen, operations, { subresource: "status", signal });
      } catch (error) {
        if (!isConflict(error) || attempt === statusAttempts) throw error;
        const latest = await this.get(kind, seen, { signal });
        if (latest?.metadata.uid !== seen.metadata.uid || sameJson(operations, operationsFor(latest))) throw error;
        operations = operationsFor(latest);
      }
    }
  }

  /** A request that is answered with the object. */
  async #call<T extends KubeObject>(kind: Kind<T>, target: Target<T>, verb: string, call: Call): Promise<T> {
    const object = tidy(kind, await this.#send<T>(kind, target, verb, call));
    if (!call.query?.dryRun) this.#share(kind, object, isFinalized(object) ? "gone" : "exists");
    return object;
  }

  async #send<A>(kind: Kind<KubeObject>, target: Target<KubeObject>, verb: string, call: Call): Promise<A> {
    const ref = refOf(kind, target);
    // A 404 says nothing of an object that reaches a cache while the request is under way.
    const cachedBefore = this.#cached(kind, ref);
    const suffix = call.subresource ? `/${call.subresource}` : "";
    const manager = call.query?.fieldManager ?? this.name;
    try {
      return await this.#transport.json<A>({
        ...call,
        what: `${verb} ${kind.plural}${suffix} ${keyOf(ref)}`,
        resource: kind.plural + suffix,
        path: call.path ?? objectPath(kind, ref) + suffix,
        query: { ...call.query, fieldManager: ["POST", "PATCH"].includes(call.method) ? manager : undefined },
        confidential: sameResource(kind, secrets) && call.method !== "GET",
        // A leader that queued behind its own work would lose its Lease.
        urgent: sameResource(kind, leases),
      });
    } catch (error) {
      // A subresource is also "not found" when the kind has none.
      if (error instanceof ApiError && error.reason === "NotFound" && !call.subresource) {
        for (const object of cachedBefore) this.#share(kind, object, "gone");
      }
      throw error;
    }
  }

  #cachesOf(kind: Kind<KubeObject>): RunningCache[] {
    return [...this.#caches].filter((cache) => sameResource(cache.kind, kind));
  }

  #cached(kind: Kind<KubeObject>, target: Target<KubeObject>): KubeObject[] {
    return this.#cachesOf(kind).flatMap((cache) => cache.get(target) ?? []);
  }

  #share(kind: Kind<KubeObject>, object: KubeObject, state: "exists" | "gone"): void {
    for (const cache of this.#cachesOf(kind)) cache.learn(object, state);
  }
}

type Call = Pick<Request, "method" | "query" | "body" | "contentType" | "tested" | "isEviction" | "signal"> & {
  path?: string;
  subresource?: "status" | "approval" | "eviction";
};

function queryOf({ dryRun }: WriteOptions): Request["query"] {
  return { dryRun: dryRun ? "All" : undefined };
}

function preconditions(target: Target<KubeObject>, { ifUnchanged }: PatchOptions): object {
  if (isObject(target)) {
    const { uid, resourceVersion } = target.metadata;
    return ifUnchanged ? { uid, resourceVersion } : { uid };
  }
  if (ifUnchanged) throw new Error("ifUnchanged needs the object as it was read, not its name.");
  return {};
}
