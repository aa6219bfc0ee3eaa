import { serverBindings, servers, type Server, type ServerBinding } from "@ingot/api";
import type { Cache, Client } from "@ingot/kube";
import { isHandedOut, recordsOf, uuidKey, uuidKeyOf, type Machine } from "@ingot/lifecycle";
import type { Part } from "@ingot/service";
import { hostIn } from "./subnet.ts";

/** A machine that is allocated. */
export type Bound = Machine & { binding: ServerBinding };

export const addressOf = ({ spec }: ServerBinding): string | undefined => hostIn(spec.siderolink?.address ?? "");

/** Whether the allocation lasts. Once it is released, the binding lingers until the wipe has been ordered. */
export function isLive(machine: Machine | undefined): machine is Bound {
  if (!machine?.binding || machine.binding.metadata.deletionTimestamp) return false;
  return !(isHandedOut(machine) && recordsOf(machine.server).wipe);
}

const present = (value: string | undefined): string[] => (value ? [value] : []);

/** Servers and bindings by what a Talos node shows of itself. Nothing here makes a request. */
export class Nodes {
  readonly bindings: Cache<ServerBinding, "address" | "key">;
  readonly parts: Part[];
  readonly #servers: Cache<Server, "uuid">;

  constructor(kube: Client) {
    this.#servers = kube.cache(servers, { indexes: { uuid: (server) => present(uuidKeyOf(server)) } });
    this.bindings = kube.cache(serverBindings, {
      indexes: {
        address: (binding) => present(addressOf(binding)),
        key: ({ spec }) => present(spec.siderolink?.publicKey),
      },
    });
    this.parts = [this.bindings, this.#servers];
  }

  get stale(): boolean {
    return this.#servers.stale || this.bindings.stale;
  }

  machine(name: string): Machine | undefined {
    const server = this.#servers.get({ name });
    return server && { server, binding: this.bindings.get({ name }) };
  }

  withUuid(uuid: string): Server[] {
    return this.#servers.byIndex("uuid", uuidKey(uuid));
  }

  /** The one binding with this tunnel address or key. What two have, through a restore or an edit, is nobody's. */
  soleBinding(index: "address" | "key", value: string): ServerBinding | undefined {
    const [binding, other] = this.bindings.byIndex(index, value);
    return other ? undefined : binding;
  }

  /** The machine behind a connection's source address, while its allocation lasts. */
  at(source: string): Bound | undefined {
    const binding = this.soleBinding("address", hostIn(source) ?? "");
    const machine = binding && this.machine(binding.metadata.name);
    return isLive(machine) ? machine : undefined;
  }
}
