import { backoffMs, systemClock, type Backoff, type Clock } from "./clock.ts";

export interface QueueOptions {
  concurrency: number;
  clock?: Clock;
  /** Called when the number of keys that are due, but not running, may have changed. */
  onDepth?: (depth: number) => void;
}

/** Keys waiting for work. A key waits once however often it is added, and never runs twice at the same time. */
export class WorkQueue {
  readonly #options: QueueOptions;
  readonly #clock: Clock;
  readonly #due = new Set<string>();
  readonly #running = new Map<string, Promise<void>>();
  readonly #delayed = new Map<string, { at: number; cancel: () => void }>();
  readonly #failures = new Map<string, number>();
  #work: ((key: string) => Promise<void>) | undefined;
  #dispatchPending = false;

  constructor(options: QueueOptions) {
    this.#options = options;
    this.#clock = options.clock ?? systemClock;
  }

  /** Makes the key due now, in place of any delayed add. If it is running, it runs again afterwards. */
  add(key: string): void {
    this.#delayed.get(key)?.cancel();
    this.#delayed.delete(key);
    this.#due.add(key);
    this.#dispatchSoon();
  }

  /** Of several times for one key, the earliest wins. */
  addAfter(key: string, ms: number): void {
    // A stopped queue holds no timers.
    if (!this.#work) {
      this.add(key);
      return;
    }
    const at = this.#clock.now() + ms;
    const earlier = this.#delayed.get(key);
    if (this.#due.has(key) || (earlier && earlier.at <= at)) return;
    earlier?.cancel();
    this.#delayed.set(key, { at, cancel: this.#clock.after(ms, () => this.add(key)) });
  }

  /** Adds the key after a delay that doubles with each call, until `forget`. Returns the delay. */
  retry(key: string, backoff: Backoff): number {
    const failures = (this.#failures.get(key) ?? 0) + 1;
    this.#failures.set(key, failures);
    const ms = backoffMs(backoff, failures);
    this.addAfter(key, ms);
    return ms;
  }

  forget(key: string): void {
    this.#failures.delete(key);
  }

  /** `work` must not reject. */
  start(work: (key: string) => Promise<void>): void {
    this.#work = work;
    this.#dispatchSoon();
  }

  /** Starts no more work and waits for what is running. Other keys are kept, and are due at the next `start`. */
  async drain(): Promise<void> {
    this.#work = undefined;
    for (const key of this.#delayed.keys()) this.add(key);
    await Promise.all(this.#running.values());
  }

  /** Work never starts inside `add`, and a key that keeps adding itself cannot starve I/O. */
  #dispatchSoon(): void {
    if (this.#dispatchPending) return;
    this.#dispatchPending = true;
    setImmediate(() => {
      this.#dispatchPending = false;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    for (const key of this.#due) {
      const work = this.#work;
      if (!work || this.#running.size >= this.#options.concurrency) break;
      if (this.#running.has(key)) continue;
      this.#due.delete(key);
      const finished = work(key).finally(() => {
        this.#running.delete(key);
        this.#dispatchSoon();
      });
      this.#running.set(key, finished);
    }
    this.#options.onDepth?.(this.#due.size);
  }
}
