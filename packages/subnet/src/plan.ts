import type { Subnet } from "@ingot/api";
import { parseMac } from "@ingot/lifecycle";
import { subnetFaults } from "./faults.ts";
import { contains, type Network, parseCidr, type Range, rangeOf, toNumber } from "./ipv4.ts";

export type Reservation = NonNullable<NonNullable<Subnet["spec"]["dhcp"]>["reservations"]>[number];

/** A Subnet that is in use, ready for arithmetic. */
export interface Layout {
  name: string;
  spec: Subnet["spec"];
  network: Network;
  /** A reserved address may lie in one, and is then no part of it. */
  pools: Range[];
  staticPools: Range[];
  /** By MAC, in lower case with colons. */
  reservations: Map<string, Reservation>;
  /** Dotted addresses. */
  reserved: Set<string>;
}

/** Which of the stored Subnets are in use. Every service works that out in this way, and none reads a status. */
export class AddressPlan {
  readonly inUse = new Map<string, Layout>();
  /** Why each of the others is not in use. */
  readonly faults = new Map<string, string[]>();
  /** The MACs that have a reservation in a Subnet in use. */
  readonly reservedMacs: ReadonlySet<string>;
  /** Those in use, lowest address first. */
  readonly #sorted: Layout[];

  /** Of two that overlap, the older is in use. */
  constructor(subnets: Iterable<Subnet>) {
    const age = ({ metadata }: Subnet): string => `${metadata.creationTimestamp} ${metadata.name}`;
    const sound: Subnet[] = [];
    for (const subnet of [...subnets].sort((a, b) => (age(a) < age(b) ? -1 : 1))) {
      const faults = subnetFaults(subnet, sound);
      const network = parseCidr(subnet.spec.cidr);
      if (network && faults.length === 0) {
        sound.push(subnet);
        this.inUse.set(subnet.metadata.name, layoutOf(subnet, network));
      } else this.faults.set(subnet.metadata.name, faults);
    }
    this.#sorted = [...this.inUse.values()].sort((a, b) => a.network.first - b.network.first);
    this.reservedMacs = new Set(this.#sorted.flatMap(({ reservations }) => [...reservations.keys()]));
  }

  /** The Subnet in use whose cidr has this address. */
  at(address: string): Layout | undefined {
    const value = toNumber(address);
    for (let [low, high] = [0, this.#sorted.length]; low < high;) {
      const middle = (low + high) >> 1;
      const layout = this.#sorted[middle];
      if (!layout || contains(layout.network, value)) return layout;
      if (value < layout.network.first) high = middle;
      else low = middle + 1;
    }
    return undefined;
  }
}

function layoutOf({ metadata, spec }: Subnet, network: Network): Layout {
  const reservations = spec.dhcp?.reservations ?? [];
  return {
    name: metadata.name,
    spec,
    network,
    pools: (spec.dhcp?.pools ?? []).map(rangeOf),
    staticPools: (spec.staticPools ?? []).map(rangeOf),
    reservations: new Map(reservations.map((each) => [parseMac(each.mac) ?? each.mac, each])),
    reserved: new Set(reservations.map(({ address }) => address)),
  };
}
