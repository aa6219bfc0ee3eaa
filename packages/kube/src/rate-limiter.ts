import { systemClock, type Clock } from "./clock.ts";
import { Recent } from "./recent.ts";

export interface RateLimit {
  perSecond: number;
  burst: number;
  /** Beyond this many keys, the one not seen for longest is forgotten. */
  maxKeys?: number;
  clock?: Pick<Clock, "now">;
}

/** A token bucket for each key, such as a source address or a machine, in bounded memory. */
export class RateLimiter {
  readonly #limit: RateLimit;
  readonly #buckets: Recent<{ tokens: number; at: number }>;

  constructor(limit: RateLimit) {
    this.#limit = limit;
    this.#buckets = new Recent(limit.maxKeys ?? 10_000);
  }

  /** Takes a token if the key has one. */
  allow(key: string): boolean {
    const { perSecond, burst, clock = systemClock } = this.#limit;
    const now = clock.now();
    const bucket = this.#buckets.get(key);
    const tokens = bucket ? Math.min(burst, bucket.tokens + ((now - bucket.at) * perSecond) / 1000) : burst;
    const allowed = tokens >= 1;
    this.#buckets.set(key, { tokens: allowed ? tokens - 1 : tokens, at: now });
    return allowed;
  }
}
