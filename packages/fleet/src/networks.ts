import { type Subnet, type SubnetAddress, subnetAddresses, subnets } from "@ingot/api";
import type { Cache, Client } from "@ingot/kube";
import type { Part } from "@ingot/service";
import { AddressPlan } from "@ingot/subnet";

/** Every Subnet and SubnetAddress, from caches. Nothing here makes a request. */
export class Networks {
  readonly subnets: Cache<Subnet>;
  /** By the MAC of a lease, and by the Server of a claim's address. */
  readonly addresses: Cache<SubnetAddress, "mac" | "server">;
  /** The caches, for the service to run. */
  readonly parts: Part[];
  #plan: AddressPlan | undefined;

  constructor(kube: Client) {
    this.subnets = kube.cache(subnets);
    this.addresses = kube.cache(subnetAddresses, {
      indexes: {
        mac: ({ spec }) => (spec.mac ? [spec.mac] : []),
        server: ({ spec }) => (spec.server ? [spec.server] : []),
      },
    });
    this.parts = [this.subnets, this.addresses];
    this.subnets.onChange((now, before) => {
      const isSame = now?.metadata.uid === before?.metadata.uid;
      if (!isSame || now?.metadata.generation !== before?.metadata.generation) this.#plan = undefined;
    });
  }

  /** The same object until a Subnet comes, goes or changes its spec. */
  get plan(): AddressPlan {
    return (this.#plan ??= new AddressPlan(this.subnets.values()));
  }
}
