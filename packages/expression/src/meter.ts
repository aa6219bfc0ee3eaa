import type { RE2JS } from "@bufbuild/re2";
import { limits } from "./limits.ts";
import { stepsOf } from "./rewrite.ts";

const CHARACTERS_PER_UNIT = 8;
const PATTERN_STEPS_PER_UNIT = 32;

/** One for a value, one for each item in it, and a little for text. No operation costs more than its operands weigh. */
function weightOf(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return 1 + value.length / CHARACTERS_PER_UNIT;
  if (Array.isArray(value)) return value.reduce<number>((sum, item) => sum + weightOf(item), 1);
  if (value instanceof Map) return 1 + value.size;
  return value?.constructor === Object ? weightOf(Object.entries(value).flat()) : 1;
}

/** Counts the work of one evaluation, and stops it at the limit. */
export class Meter {
  readonly #patterns: RE2JS[];
  #left = limits.cost;

  constructor(patterns: RE2JS[]) {
    this.#patterns = patterns;
  }

  /** `||` and `exists` swallow errors, so a result counts only if this is false. */
  get exhausted(): boolean {
    return this.#left < 0;
  }

  pass<T>(value: T): T {
    this.#spend(weightOf(value));
    return value;
  }

  matches(text: string, index: number): boolean {
    const pattern = this.#patterns[index];
    if (!pattern) throw new RangeError(`There is no pattern ${index}.`);
    this.#spend((text.length * stepsOf(pattern)) / PATTERN_STEPS_PER_UNIT);
    return pattern.test(text);
  }

  #spend(cost: number): void {
    this.#left -= cost;
    if (this.exhausted) throw spent;
  }
}

/** Made once, since a loop may swallow it at every turn. */
const spent = new Error("The cost limit is reached.");
