/**
 * Counts events in one-second windows, for each key and in all. Callers put the machine's identity in the key:
 * an address alone may stand for thousands of machines behind a relay or NAT.
 */
export class RateLimit {
  readonly #perKey: number;
  readonly #total: number;
  readonly #counts = new Map<string, number>();
  #allowed = 0;
  #windowEnd = 0;

  constructor(perSecond: { perKey: number; total: number }) {
    this.#perKey = perSecond.perKey;
    this.#total = perSecond.total;
  }

  allows(key: string, now = performance.now()): boolean {
    if (now >= this.#windowEnd) {
      this.#counts.clear();
      this.#allowed = 0;
      this.#windowEnd = now + 1000;
    }
    if (this.#allowed >= this.#total) return false;
    const count = this.#counts.get(key) ?? 0;
    // What is refused is not counted, so one noisy machine cannot use up the total.
    if (count >= this.#perKey) return false;
    this.#counts.set(key, count + 1);
    this.#allowed++;
    return true;
  }
}

/** Gives known machines a total apart from strangers', which made-up MACs could use up. */
export function limitApart(
  gate: { knows(mac: string): boolean },
  perSecond: { perKey: number; total: number },
): (mac: string, key: string, now?: number) => boolean {
  const [known, strangers] = [new RateLimit(perSecond), new RateLimit(perSecond)];
  return (mac, key, now) => (gate.knows(mac) ? known : strangers).allows(key, now);
}
