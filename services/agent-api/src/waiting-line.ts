import { Code, ConnectError } from "@connectrpc/connect";

/** Lets a few calls work at a time, in the order of their coming. What waits is bounded by its weight. */
export class WaitingLine {
  readonly #limits: { atOnce: number; weight: number };
  readonly #waiting = new Set<() => void>();
  #working = 0;
  #weight = 0;

  constructor(limits: { atOnce: number; weight: number }) {
    this.#limits = limits;
  }

  async run<T>(weight: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    if (this.#working < this.#limits.atOnce) this.#working++;
    else await this.#turn(weight, signal);
    try {
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#working--;
    }
  }

  #turn(weight: number, signal: AbortSignal): Promise<void> {
    if (this.#weight + weight > this.#limits.weight) {
      throw new ConnectError("Too many unaccepted machines are calling at once. Try again.", Code.ResourceExhausted);
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(leave);
        this.#weight -= weight;
        signal.removeEventListener("abort", leave);
        if (signal.aborted) reject(new ConnectError("The call was given up while it waited.", Code.Canceled));
        else resolve();
      };
      this.#weight += weight;
      this.#waiting.add(leave);
      if (signal.aborted) leave();
      else signal.addEventListener("abort", leave);
    });
  }
}
