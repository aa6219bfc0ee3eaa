import type { Move } from "./plan.ts";

/** A machine that has shown nothing new for this long is worth a mention. */
const slowAfterMs = 60_000;

export interface Trouble {
  /** One that is stuck needs a person. One that is slow may still arrive. */
  kind: "stuck" | "slow";
  cause: string;
  count: number;
  /** A machine's name. */
  example: string;
}

/** Where the machines of a tour stand, by name. No step costs more because more machines are done. */
export class Tally {
  readonly done = new Set<string>();
  /** With why each waits, and since when. */
  readonly underWay = new Map<string, { cause: string; since: number }>();
  /** When a machine last reached a state that was new to it. */
  progressAt: number;
  readonly #stuckBy = new Map<string, Set<string>>();
  readonly #visited = new Map<string, Set<string>>();

  constructor(now: number) {
    this.progressAt = now;
  }

  note(name: string, move: Move["kind"], cause: string, now: number): void {
    // Only a state that is new counts as progress, so a machine that goes round in circles still times out.
    const visited = this.#visited.get(name) ?? new Set();
    const isNew = !visited.has(`${move} ${cause}`);
    this.#visited.set(name, visited.add(`${move} ${cause}`));
    if (isNew) this.progressAt = now;
    const since = isNew ? now : (this.underWay.get(name)?.since ?? now);

    for (const group of [this.done, this.underWay, ...this.#stuckBy.values()]) group.delete(name);
    if (move === "done") this.done.add(name);
    else if (move === "stuck") this.#stuckBy.set(cause, (this.#stuckBy.get(cause) ?? new Set<string>()).add(name));
    else if (move !== "leave") this.underWay.set(name, { cause, since });
  }

  has(name: string): boolean {
    return this.#visited.has(name);
  }

  /** It is stuck or still under way. */
  isUnfinished(name: string): boolean {
    return this.underWay.has(name) || this.#stuckBy.values().some((names) => names.has(name));
  }

  troubles(now: number): Trouble[] {
    const stuck = [...this.#stuckBy].flatMap(([cause, names]): Trouble[] => {
      const [example] = names;
      return example === undefined ? [] : [{ kind: "stuck", cause, count: names.size, example }];
    });
    const late = [...this.underWay].filter(([, { since }]) => now - since >= slowAfterMs);
    const slow = [...Map.groupBy(late, ([, { cause }]) => cause)].map(([cause, group]): Trouble => ({
      kind: "slow",
      cause,
      count: group.length,
      example: group[0]?.[0] ?? "",
    }));
    return [...stuck, ...slow];
  }
}
