/** How many holders one search looks at, so that a flood cannot make every newcomer cost a scan. */
const looks = 16;

/**
 * Who holds a place, such as a connection or a transfer, by address. It names who should give way when the room is
 * full. No address has a limit of its own: one that stands for a whole hall may fill a room that nobody else wants.
 */
export class Places<Holder> {
  /** Oldest first, as are the sets below. */
  readonly #addressOf = new Map<Holder, string>();
  readonly #byAddress = new Map<string, Set<Holder>>();
  /** The addresses that hold each number of places. */
  readonly #byCount = new Map<number, Set<string>>();
  #most = 0;

  get size(): number {
    return this.#addressOf.size;
  }

  holders(): Iterable<Holder> {
    return this.#addressOf.keys();
  }

  add(holder: Holder, address: string): void {
    const held = this.#byAddress.get(address) ?? new Set();
    this.#addressOf.set(holder, address);
    this.#byAddress.set(address, held.add(holder));
    this.#recount(address, held.size - 1, held.size);
  }

  /** Whether it held a place. */
  delete(holder: Holder): boolean {
    const address = this.#addressOf.get(holder);
    const held = address === undefined ? undefined : this.#byAddress.get(address);
    if (address === undefined || !held) return false;
    this.#addressOf.delete(holder);
    held.delete(holder);
    if (held.size === 0) this.#byAddress.delete(address);
    this.#recount(address, held.size + 1, held.size);
    return true;
  }

  /** The oldest of an address that holds over `tooMany` places, or else the oldest of all. */
  firstToGo(tooMany: number): Holder | undefined {
    const [oldest] = this.#most > Math.max(tooMany, 1) ? this.#ofFullest() : this.holders();
    return oldest;
  }

  /** The oldest of the address that holds the most, unless the newcomer's would then hold more than that one. */
  yieldsTo(address: string): Holder | undefined {
    const [oldest] = this.#most > (this.#byAddress.get(address)?.size ?? 0) + 1 ? this.#ofFullest() : [];
    return oldest;
  }

  /** Looks at the oldest few. Those that do not match go to the back, so that the next search sees others. */
  find(matches: (holder: Holder, address: string) => boolean): Holder | undefined {
    for (const [holder, address] of this.#addressOf.entries().take(Math.min(looks, this.size))) {
      if (matches(holder, address)) return holder;
      this.#addressOf.delete(holder);
      this.#addressOf.set(holder, address);
    }
    return undefined;
  }

  #ofFullest(): Iterable<Holder> {
    const [address = ""] = this.#byCount.get(this.#most) ?? [];
    return this.#byAddress.get(address) ?? [];
  }

  #recount(address: string, from: number, to: number): void {
    const peers = this.#byCount.get(from);
    peers?.delete(address);
    if (peers?.size === 0) this.#byCount.delete(from);
    if (to > 0) this.#byCount.set(to, (this.#byCount.get(to) ?? new Set<string>()).add(address));
    // A count changes by one, so the greatest is either as it was or this address's.
    if (to > this.#most || !this.#byCount.has(this.#most)) this.#most = to;
  }
}
