/**
 * A YAML document as patches see it. An unquoted scalar keeps its spelling and is never turned into a number or a
 * boolean, because parsers disagree on `0644` and `on`, and JavaScript rounds long integers. Mappings are Maps,
 * so a key such as `__proto__` is a key like any other.
 */
export type Value = Scalar | Mapping | List;

export interface Scalar {
  kind: "scalar";
  text: string;
  /** Unquoted, so the reader decides its type. Otherwise it is a string. */
  plain: boolean;
  /** A string that needs no quotes in YAML. */
  bare?: boolean;
  tag?: string | undefined;
}

export interface Mapping {
  kind: "mapping";
  entries: Map<string, { key: Scalar; value: Value }>;
  tag?: string | undefined;
}

export interface List {
  kind: "list";
  items: Value[];
  tag?: string | undefined;
}

/** The text under a mapping's key, if it is a scalar. */
export function textAt(value: Value, key: string): string | undefined {
  const child = value.kind === "mapping" ? value.entries.get(key)?.value : undefined;
  return child?.kind === "scalar" ? child.text : undefined;
}

export const limits = {
  inputBytes: 1024 * 1024,
  outputBytes: 4 * 1024 * 1024,
  tokens: 100_000,
  values: 100_000,
  steps: 2_000_000,
  depth: 64,
  documents: 1000,
  patches: 1000,
};

/** What is wrong with a config or a patch. The message is shown to people, so it never quotes either. */
export class Problem extends Error {}

/** Counts what is made for one config, so that neither parsing, aliases nor `copy` can multiply a small input. */
export class Budget {
  #left = limits.values;
  #tokensLeft = limits.tokens;
  #stepsLeft = limits.steps;

  /** For searches, which make nothing but can be repeated by every patch. */
  step(count = 1): void {
    this.#stepsLeft -= count;
    if (this.#stepsLeft < 0)
      throw new Problem(`it takes more than ${limits.steps} steps of searching. Use fewer patches`);
  }

  spendToken(): void {
    if (--this.#tokensLeft < 0) {
      throw new Problem(`it has more than ${limits.tokens} YAML tokens. Shorten it, or put bulk in a block scalar`);
    }
  }

  spend(depth: number): void {
    if (depth > limits.depth) throw new Problem(`it nests more than ${limits.depth} levels deep. Flatten it`);
    if (--this.#left < 0) {
      throw new Problem(`it grows beyond ${limits.values} values once aliases and copies are expanded. Shorten it`);
    }
  }
}

/** A deep copy, for use `depth` levels below the root. */
export function copyOf(value: Value, depth: number, budget: Budget): Value {
  budget.spend(depth);
  switch (value.kind) {
    case "scalar":
      return value;
    case "list":
      return { ...value, items: value.items.map((item) => copyOf(item, depth + 1, budget)) };
    case "mapping": {
      const entries: Mapping["entries"] = new Map();
      for (const [name, entry] of value.entries) {
        entries.set(name, { key: entry.key, value: copyOf(entry.value, depth + 1, budget) });
      }
      return { ...value, entries };
    }
  }
}
