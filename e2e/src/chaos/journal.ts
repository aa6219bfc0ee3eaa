interface Entry {
  atMs: number;
  /** A machine's name, or `faults`. */
  about: string;
  text: string;
}

export const faults = "faults";

const storyLines = 60;
const aroundMs = 30_000;

const format = ({ atMs, about, text }: Entry): string =>
  `${new Date(atMs).toISOString().slice(11, 23)} ${about}: ${text}`;

/** What happened during one seed, and how often. */
export class Journal {
  /** Whether faults are being injected. */
  storm = false;
  #entries: Entry[] = [];
  #counts = new Map<string, { all: number; inStorm: number }>();

  note(about: string, text: string): void {
    this.#entries.push({ atMs: Date.now(), about, text });
  }

  count(what: string): void {
    const { all, inStorm } = this.countOf(what);
    this.#counts.set(what, { all: all + 1, inStorm: inStorm + Number(this.storm) });
  }

  happened(about: string, what: string): void {
    this.note(about, what);
    this.count(what);
  }

  countOf(what: string): { all: number; inStorm: number } {
    return this.#counts.get(what) ?? { all: 0, inStorm: 0 };
  }

  /** The last seed's entries stay for a while, since a story may begin there. */
  beginSeed(): void {
    this.#counts = new Map();
    this.#entries = this.#entries.filter(({ atMs }) => atMs > Date.now() - 120_000);
  }

  /** A machine's latest entries up to a moment, and the faults of the time before it. Times are UTC, as in the logs. */
  story(machine: string | undefined, atMs: number): string[] {
    const past = this.#entries.filter((entry) => entry.atMs <= atMs);
    const own = past.filter(({ about }) => about === machine).slice(-storyLines);
    const all = past.filter(({ about }) => about === faults);
    const from = Math.min(atMs, all.at(-1)?.atMs ?? atMs) - aroundMs;
    const indented = (entries: Entry[]): string[] => entries.map((entry) => `  ${format(entry)}`);
    return [
      ...(machine === undefined ? [] : [`The story of ${machine}:`, ...indented(own)]),
      "The faults around it:",
      ...indented(all.filter((entry) => entry.atMs >= from)),
    ];
  }

  toString(): string {
    return this.#entries.map((entry) => `${format(entry)}\n`).join("");
  }
}
