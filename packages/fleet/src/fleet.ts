import { serverBindings, servers, type Server, type ServerBinding } from "@ingot/api";
import type { Cache, Client, Swap } from "@ingot/kube";
import { annotationsFor, identityKeys, identityKeysOf, matchMachine, uuidKeyOf } from "@ingot/lifecycle";
import type { Identity, Machine, Match, RecordChange } from "@ingot/lifecycle";
import type { Part } from "@ingot/service";

/** Asks the API server, as every destructive step must first. Undefined if there is no such Server. */
export async function readMachine(kube: Client, name: string, signal?: AbortSignal): Promise<Machine | undefined> {
  const [server, binding] = await Promise.all([
    kube.get(servers, name, { signal }),
    kube.get(serverBindings, name, { signal }),
  ]);
  return server && { server, binding };
}

/**
 * Writes records, and with them any other change, if the Server's records and spec are still as seen.
 * Otherwise it is a conflict. A change of nothing writes nothing.
 */
export async function writeRecords(
  kube: Client,
  seen: Server,
  change: RecordChange,
  also: Omit<Swap<Server>, "annotations"> = {},
): Promise<Server> {
  if (Object.keys({ ...change, ...also }).length === 0) return seen;
  return kube.swap(servers, seen, { annotations: annotationsFor(change), ...also });
}

/** Every Server and binding, from caches. Nothing here makes a request. */
export class Fleet {
  readonly servers: Cache<Server, "identity" | "other">;
  readonly bindings: Cache<ServerBinding, "ownerUid">;
  /** The caches, for the service to run. */
  readonly parts: Part[];

  /** `otherKeysOf` fills the index `other`, for a service that looks Servers up by more than their identity. */
  constructor(kube: Client, otherKeysOf: (server: Server) => string[] = () => []) {
    this.servers = kube.cache(servers, { indexes: { identity: identityKeysOf, other: otherKeysOf } });
    this.bindings = kube.cache(serverBindings, {
      indexes: { ownerUid: ({ spec }) => [spec.metalMachineRef.uid ?? ""] },
    });
    this.parts = [this.bindings, this.servers];
  }

  get stale(): boolean {
    return this.servers.stale || this.bindings.stale;
  }

  machine(name: string): Machine | undefined {
    const server = this.servers.get(name);
    return server && { server, binding: this.bindings.get(name) };
  }

  identify(identity: Identity): Match {
    const candidates = new Set<Server>();
    for (const key of identityKeys(identity))
      for (const each of this.servers.byIndex("identity", key)) candidates.add(each);
    return matchMachine(identity, [...candidates]);
  }

  /** The names of the other Servers that have this one's UUID. */
  twinsOf(server: Server): string[] {
    const key = uuidKeyOf(server);
    const names = key ? this.servers.byIndex("identity", key).map(({ metadata }) => metadata.name) : [];
    return names.filter((name) => name !== server.metadata.name);
  }

  /** Calls back with a machine's name whenever its Server or binding comes, changes or goes. */
  onChange(handler: (name: string) => void): void {
    for (const cache of [this.servers, this.bindings]) {
      cache.onChange((now: Server | ServerBinding | undefined, before: Server | ServerBinding | undefined) => {
        handler((now ?? before)?.metadata.name ?? "");
      });
    }
  }
}
