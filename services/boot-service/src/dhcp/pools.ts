import { crc32 } from "node:zlib";
import { addressesIn, contains, type Layout, toNumber } from "@ingot/subnet";
import type { Ledger } from "./ledger.ts";

const offerMs = 10_000;
const fullSearchMs = 1000;

export function isInRange({ pools }: Layout, address: string): boolean {
  const value = toNumber(address);
  return pools.some((pool) => contains(pool, value));
}

export function isPooled(layout: Layout, address: string): boolean {
  return isInRange(layout, address) && !layout.reserved.has(address);
}

/** Finds addresses for machines that have none. It does no I/O. */
export class Pools {
  readonly #ledger: Ledger;
  /** Oldest first. An offer binds nothing: it only steers the next machine to another address. */
  readonly #offers = new Map<string, { mac: string; until: number }>();
  /** What a search of a whole pool found, so that a flood does not repeat it. */
  readonly #searched = new WeakMap<Layout, { until: number; onOffer: string[] }>();

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** Undefined if the pools are full. The search starts where the MAC says, so replicas offer the same address. */
  offer(layout: Layout, mac: string, wish: string, now: number): string | undefined {
    for (const [address, { until }] of this.#offers) {
      if (until > now) break;
      this.#offers.delete(address);
    }
    const isGranted = isPooled(layout, wish) && this.#ledger.isFree(wish, now) && !this.#isOnOffer(wish, mac);
    const address = isGranted ? wish : this.#search(layout, mac, now);
    if (address === undefined) return undefined;
    this.#offers.delete(address);
    this.#offers.set(address, { mac, until: now + offerMs });
    return address;
  }

  #search(layout: Layout, mac: string, now: number): string | undefined {
    const hash = crc32(mac);
    let searched = this.#searched.get(layout);
    if (!searched || searched.until <= now) {
      searched = { until: now + fullSearchMs, onOffer: [] };
      for (const address of addressesIn(layout.pools, hash)) {
        if (layout.reserved.has(address) || !this.#ledger.isFree(address, now)) continue;
        if (!this.#isOnOffer(address, mac)) return address;
        searched.onOffer.push(address);
      }
      this.#searched.set(layout, searched);
    }
    // Offers that nobody takes up must not empty the pool. Whoever asks first for the address gets it.
    const address = searched.onOffer[hash % searched.onOffer.length];
    return address !== undefined && this.#ledger.isFree(address, now) ? address : undefined;
  }

  #isOnOffer(address: string, exceptTo: string): boolean {
    return (this.#offers.get(address)?.mac ?? exceptTo) !== exceptTo;
  }
}
