/** Lets so many through at a time, in the order in which they came. */
export class Gate {
  #free: number;
  readonly #queue = new Set<() => void>();

  constructor(places: number) {
    if (!(places >= 1)) throw new RangeError(`A gate needs room for at least one machine, not ${places}.`);
    this.#free = places;
  }

  get waiting(): number {
    return this.#queue.size;
  }

  /** Disposing of the result gives the place to the next. */
  async enter(signal: AbortSignal): Promise<Disposable> {
    signal.throwIfAborted();
    if (this.#free >= 1) this.#free--;
    else await this.#wait(signal);
    return { [Symbol.dispose]: () => this.#leave() };
  }

  #wait(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const admit = (): void => {
        signal.removeEventListener("abort", giveUp);
        resolve();
      };
      const giveUp = (): void => {
        this.#queue.delete(admit);
        reject(signal.reason as Error);
      };
      this.#queue.add(admit);
      signal.addEventListener("abort", giveUp);
    });
  }

  #leave(): void {
    const [next] = this.#queue;
    if (!next) {
      this.#free++;
      return;
    }
    this.#queue.delete(next);
    next();
  }
}
