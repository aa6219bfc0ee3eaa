import type { Size } from "../measure/sizes.ts";

/** What a figure must meet: its median, or with a peer, the ratio of its median to the peer's. */
export type Target = { atMost: number } | { atLeast: number } | { under: number };

export interface Figure {
  name: string;
  unit: string;
  /** One for each repeat. */
  samples: number[];
  peer?: { name: string; samples: number[] };
  target?: Target;
}

/** Of one sample. */
export const figure = (name: string, value: number, target?: Target, unit = ""): Figure => ({
  name,
  unit,
  samples: [value],
  target,
});

export interface Benchmark<Sizes extends string = string> {
  /** One line: the work, and what it is set beside. */
  summary: string;
  sizes: Record<Sizes | "repeats", Size>;
  /** Runs in a network namespace of its own, because a peer insists on its standard port. That needs root. */
  isolated?: boolean;
  /** Fetches programs. It runs first, and outside the namespace. */
  prepare?: () => Promise<unknown>;
  run(sizes: Record<Sizes | "repeats", number>): Promise<Figure[]>;
}

export const repeats = (times: number): Size => ({ default: times, description: "How often each side runs" });

/** Says what is under way. Standard output is kept for the report. */
export function progress(line: string): void {
  console.error(line);
}

/**
 * Runs the contenders one after another, `times` over, and gives each one's results. The order turns from round to
 * round, so that none always follows the same rival. With `warmUp`, a first round is thrown away.
 */
export async function inTurn<Name extends string, Result>(
  contenders: Record<Name, () => Promise<Result>>,
  { times, warmUp = true }: { times: number; warmUp?: boolean },
): Promise<Record<Name, Result[]>> {
  const names = Object.keys(contenders) as Name[];
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Name, Result[]>;
  for (let round = warmUp ? 0 : 1; round <= times; round++) {
    progress(round === 0 ? "Warming up" : `Round ${round} of ${times}`);
    const first = Math.max(round - 1, 0) % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      const result = await contenders[name]();
      if (round > 0) results[name].push(result);
    }
  }
  return results;
}
