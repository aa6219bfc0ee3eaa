import { pause, type Clock } from "./clock.ts";
import { ApiError } from "./errors.ts";

const longestWaitMs = 60_000;

/** A token bucket whose callers wait their turn, first come first served. */
export class Throttle {
  readonly #clock: Clock;
  readonly #intervalMs: number;
  readonly #burstMs: number;
  /** When the bucket will be full again, given the turns handed out so far. */
  #fullAt = -Infinity;
  #heldUntil = -Infinity;

  constructor(clock: Clock, perSecond: number, burst: number) {
    this.#clock = clock;
    this.#intervalMs = 1000 / perSecond;
    this.#burstMs = (burst - 1) * this.#intervalMs;
  }

  async turn(signal?: AbortSignal): Promise<void> {
    const now = this.#clock.now();
    const fullAt = Math.max(this.#fullAt, now);
    let waitMs = fullAt - this.#burstMs - now;
    if (waitMs > longestWaitMs) {
      throw new ApiError(429, "TooManyRequests", "Too many requests are waiting for the API server. Raise --kube-qps.");
    }
    this.#fullAt = fullAt + this.#intervalMs;
    while (waitMs > 0 && !signal?.aborted) {
      await pause(this.#clock, waitMs, signal);
      waitMs = this.#heldUntil - this.#clock.now();
    }
    signal?.throwIfAborted();
  }

  /** Lets nobody through for a while, and then starts with an empty bucket. */
  hold(ms: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, this.#clock.now() + ms);
    this.#fullAt = Math.max(this.#fullAt, this.#heldUntil + this.#burstMs);
  }
}
