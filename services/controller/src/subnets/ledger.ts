import type { Fleet, Networks } from "@ingot/fleet";
import { addressesIn, type AddressPlan, contains, type Layout, sizeOf, toNumber } from "@ingot/subnet";
import { type User, usersOn } from "./users.ts";

/** The addresses of one Subnet's pools that are spoken for. */
interface Tally {
  leased: Set<string>;
  claimed: Set<string>;
  /** Of the DHCP pools, whatever the cause. */
  dynamicTaken: Set<string>;
  /** Of the static pools, whatever the cause. */
  staticTaken: Set<string>;
  /** Where the search for a free address goes on. So it is short, and a freed address is the last to be used again. */
  cursor: number;
}

export type Counts = Record<"leased" | "claimed" | "free", number>;

/** Who has which address, kept up to date one change at a time. */
export class Ledger {
  readonly #networks: Networks;
  readonly #byServer = new Map<string, User[]>();
  readonly #byAddress = new Map<string, User[]>();
  readonly #handlers: ((address: string) => void)[] = [];
  #tallies = new Map<string, Tally>();
  #plan: AddressPlan | undefined;

  constructor(fleet: Fleet, networks: Networks) {
    this.#networks = networks;
    networks.addresses.onChange((now, before) => this.#changed((now ?? before)?.metadata.name ?? ""));
    fleet.onChange((name) => this.#follow(name, usersOn(name, fleet.servers.get(name), fleet.bindings.get(name))));
  }

  /** Calls back when an address's lock or users change. */
  onChange(handler: (address: string) => void): void {
    this.#handlers.push(handler);
  }

  usersOf(address: string): User[] {
    return this.#byAddress.get(address) ?? [];
  }

  counts(layout: Layout): Counts {
    const { leased, claimed, dynamicTaken, staticTaken } = this.#tallyOf(layout);
    const free = sizeOf([...layout.pools, ...layout.staticPools]) - dynamicTaken.size - staticTaken.size;
    return { leased: leased.size, claimed: claimed.size, free };
  }

  isFull(layout: Layout): boolean {
    return this.#tallyOf(layout).staticTaken.size >= sizeOf(layout.staticPools);
  }

  /** A static address that looks free. Only creating its SubnetAddress makes sure. */
  nextFree(layout: Layout): string | undefined {
    const tally = this.#tallyOf(layout);
    for (const address of addressesIn(layout.staticPools, tally.cursor)) {
      tally.cursor++;
      if (!tally.staticTaken.has(address)) return address;
    }
    return undefined;
  }

  #follow(server: string, now: User[]): void {
    const before = this.#byServer.get(server) ?? [];
    if (JSON.stringify(now) === JSON.stringify(before)) return;
    if (now.length > 0) this.#byServer.set(server, now);
    else this.#byServer.delete(server);
    for (const address of new Set([...before, ...now].map((user) => user.address))) {
      const others = this.usersOf(address).filter((user) => user.server !== server);
      const users = [...others, ...now.filter((user) => user.address === address)];
      if (users.length > 0) this.#byAddress.set(address, users);
      else this.#byAddress.delete(address);
      this.#changed(address);
    }
  }

  #changed(address: string): void {
    this.#count(address);
    for (const handler of this.#handlers) handler(address);
  }

  #count(address: string): void {
    const layout = this.#plan?.at(address);
    const tally = layout && this.#tallies.get(layout.name);
    if (!tally) return;
    const use = this.#networks.addresses.get(address)?.spec.use;
    const isIn = (pools: Layout["pools"]): boolean => pools.some((pool) => contains(pool, toNumber(address)));
    const mark = (set: Set<string>, holds: boolean): unknown => (holds ? set.add(address) : set.delete(address));
    mark(tally.leased, isIn(layout.pools) && use === "Lease");
    mark(tally.claimed, isIn(layout.staticPools) && use === "Claim");
    mark(tally.dynamicTaken, isIn(layout.pools) && (use !== undefined || layout.reserved.has(address)));
    mark(tally.staticTaken, isIn(layout.staticPools) && (use !== undefined || this.#byAddress.has(address)));
  }

  /** Counts everything again only after a Subnet has changed. */
  #tallyOf({ name }: Layout): Tally {
    const { plan, addresses } = this.#networks;
    const blank = (cursor = 0): Tally => {
      return { leased: new Set(), claimed: new Set(), dynamicTaken: new Set(), staticTaken: new Set(), cursor };
    };
    if (plan !== this.#plan) {
      this.#plan = plan;
      this.#tallies = new Map(plan.inUse.keys().map((each) => [each, blank(this.#tallies.get(each)?.cursor)]));
      for (const { metadata } of addresses.values()) this.#count(metadata.name);
      for (const address of this.#byAddress.keys()) this.#count(address);
      for (const { reserved } of plan.inUse.values()) for (const address of reserved) this.#count(address);
    }
    return this.#tallies.get(name) ?? blank();
  }
}
