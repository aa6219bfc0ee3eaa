import { Code, ConnectError } from "@connectrpc/connect";
import { Slots } from "@ingot/kube";

interface Limits {
  atOnce: number;
  weight: number;
  longestWaitMs: number;
}

const tooMany = (): Error =>
  new ConnectError("Too many unaccepted machines are calling at once. Try again.", Code.ResourceExhausted);

/** Lets a few calls work at a time, in the order of their coming. What it holds is bounded by its weight. */
export class WaitingLine {
  readonly #slots: Slots;
  #room: number;

  constructor({ atOnce, weight, longestWaitMs }: Limits) {
    this.#slots = new Slots({ count: atOnce, longestWaitMs, tooBusy: tooMany });
    this.#room = weight;
  }

  async run<T>(weight: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    if (weight > this.#room) throw tooMany();
    this.#room -= weight;
    try {
      return await this.#slots.run(work, { signal });
    } catch (error) {
      if (!signal.aborted || error !== signal.reason) throw error;
      throw new ConnectError("The call was given up while it waited.", Code.Canceled);
    } finally {
      this.#room += weight;
    }
  }
}
