import { type AddressPlan, type Layout, sizeOf } from "@ingot/subnet";
import type { Holding, Ledger } from "./ledger.ts";
import { isInRange, isPooled } from "./pools.ts";

/** Holdings that are looked through a part at a time, so that no look takes long however many there are. */
export class Round extends Set<Holding> {
  /** Up to `wanted` that pass the test, from the `most` that have gone longest without a look. */
  next(passes: (holding: Holding) => boolean, { wanted, most }: { wanted: number; most: number }): Holding[] {
    const seen: Holding[] = [];
    const found: Holding[] = [];
    for (const holding of this) {
      if (seen.length === most || found.length === wanted) break;
      seen.push(holding);
      if (passes(holding)) found.push(holding);
    }
    for (const holding of seen) if (this.delete(holding)) this.add(holding);
    return found;
  }
}

interface Pool {
  size: number;
  holdings: Round;
  /** Those that have a time at which they are free. */
  ending: Set<Holding>;
}

/** The ledger, sorted by what one plan makes of each address, and kept so as the ledger changes. It does no I/O. */
export class Occupancy implements Disposable {
  readonly plan: AddressPlan;
  /** Records that will run out, or that no Subnet gives out any more. */
  readonly leaving = new Round();
  readonly [Symbol.dispose]: () => void;
  readonly #pools = new Map<Layout | undefined, Pool>();

  constructor(plan: AddressPlan, ledger: Ledger) {
    this.plan = plan;
    for (const layout of plan.inUse.values()) {
      const size = sizeOf(layout.pools) - [...layout.reserved].filter((address) => isInRange(layout, address)).length;
      this.#pools.set(layout, { size, holdings: new Round(), ending: new Set() });
    }
    for (const holding of ledger.all()) this.#file(holding, true);
    this[Symbol.dispose] = ledger.onChange((holding, isHeld) => this.#file(holding, isHeld));
  }

  /** What is held in a Subnet's pools, unless more than `share` of their addresses are free. */
  ifCrowded(layout: Layout, share: number, now: number): Round | undefined {
    const pool = this.#pools.get(layout);
    if (!pool) return undefined;
    const enough = pool.size * share;
    let free = pool.size - pool.holdings.size;
    for (const { freeAt } of pool.ending) if (free > enough || (freeAt <= now && ++free > enough)) break;
    return free > enough ? undefined : pool.holdings;
  }

  #isServed({ address, subnet }: Holding): boolean {
    if (this.plan.faults.has(subnet)) return true;
    const layout = this.plan.at(address);
    return layout !== undefined && (layout.reserved.has(address) || isInRange(layout, address));
  }

  #file(holding: Holding, isHeld: boolean): void {
    const keep = (set: Set<Holding> | undefined, belongs: boolean): unknown =>
      isHeld && belongs ? set?.add(holding) : set?.delete(holding);
    const layout = this.plan.at(holding.address);
    const pool = layout && isPooled(layout, holding.address) ? this.#pools.get(layout) : undefined;
    const isEnding = holding.freeAt !== Infinity;
    keep(pool?.holdings, true);
    keep(pool?.ending, isEnding);
    const isStray = holding.mac !== undefined && !this.#isServed(holding);
    keep(this.leaving, holding.record !== undefined && (isEnding || isStray));
  }
}
