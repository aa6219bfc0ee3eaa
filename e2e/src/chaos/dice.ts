import { createHash } from "node:crypto";

/** Random choices that a seed fixes. */
export class Dice {
  readonly #seed: string;
  #throws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    return createHash("sha256").update(`${this.#seed} ${this.#throws++}`).digest().readUInt32BE() / 2 ** 32;
  }

  /** A whole number from `least` to `most`. */
  between(least: number, most: number): number {
    return Math.floor(least + this.next() * (most - least + 1));
  }

  shuffled<T>(items: readonly T[]): T[] {
    const drawn = items.map((item) => ({ item, place: this.next() }));
    return drawn.sort((a, b) => a.place - b.place).map(({ item }) => item);
  }
}

/** The item at this position, going round the list as often as it takes. */
export const inTurn = <T>(items: readonly T[], position: number): T => items[position % items.length] as T;
