import { systemClock, type Clock } from "./clock.ts";

export interface SlotOptions {
  count: number;
  longestWaitMs: number;
  /** What those who have waited that long are rejected with. */
  tooBusy: () => Error;
  clock?: Clock;
}

interface Turn {
  signal?: AbortSignal;
  /** Lets others go first, though not for ever. */
  yields?: boolean;
  /** How much of the longest wait it has used up elsewhere. */
  waitedMs?: number;
}

/** While both kinds wait, one slot in this many goes to work that yields. */
const yieldersShare = 8;

/** Bounds how much work runs at once. The rest waits its turn, first come first served. */
export class Slots {
  readonly #options: SlotOptions;
  readonly #pressing = new Set<() => void>();
  readonly #yielding = new Set<() => void>();
  #taken = 0;
  #handovers = 0;

  constructor(options: SlotOptions) {
    this.#options = options;
  }

  get waiting(): number {
    return this.#pressing.size + this.#yielding.size;
  }

  async run<T>(work: () => Promise<T>, turn: Turn = {}): Promise<T> {
    if (this.#taken < this.#options.count) this.#taken++;
    else await this.#wait(turn);
    try {
      return await work();
    } finally {
      this.#handOver();
    }
  }

  #wait({ signal, yields, waitedMs = 0 }: Turn): Promise<void> {
    signal?.throwIfAborted();
    const { longestWaitMs, tooBusy, clock = systemClock } = this.#options;
    const line = yields ? this.#yielding : this.#pressing;
    const { promise, resolve, reject } = Promise.withResolvers<undefined>();
    const leave = (settle: () => void): void => {
      line.delete(admit);
      cancel();
      signal?.removeEventListener("abort", onAbort);
      settle();
    };
    const admit = (): void => leave(() => resolve(undefined));
    const onAbort = (): void => leave(() => reject(signal?.reason));
    const cancel = clock.after(longestWaitMs - waitedMs, () => leave(() => reject(tooBusy())));
    signal?.addEventListener("abort", onAbort);
    line.add(admit);
    return promise;
  }

  #handOver(): void {
    const [[pressing], [yielding]] = [this.#pressing, this.#yielding];
    const admit = ++this.#handovers % yieldersShare === 0 ? (yielding ?? pressing) : (pressing ?? yielding);
    if (admit) admit();
    else this.#taken--;
  }
}
