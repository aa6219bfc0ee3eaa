import { setImmediate } from "node:timers/promises";
import type { Clock } from "../clock.ts";

/** A clock that moves only when told to. */
export class ManualClock implements Clock {
  readonly #timers = new Set<{ at: number; callback: () => void }>();
  #now = 0;

  now(): number {
    return this.#now;
  }

  after(ms: number, callback: () => void): () => void {
    const timer = { at: this.#now + Math.max(ms, 0), callback };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  /** How long each timer has left, soonest first. */
  get waits(): number[] {
    return [...this.#timers].map(({ at }) => at - this.#now).sort((a, b) => a - b);
  }

  /** Fires timers in order, letting what each one starts run first. It does not wait for I/O. */
  async advance(ms: number): Promise<void> {
    const until = this.#now + ms;
    while (true) {
      for (let turn = 0; turn < 3; turn++) await setImmediate();
      const [next] = [...this.#timers].filter(({ at }) => at <= until).sort((a, b) => a.at - b.at);
      this.#now = next?.at ?? until;
      if (!next) return;
      this.#timers.delete(next);
      next.callback();
    }
  }
}
