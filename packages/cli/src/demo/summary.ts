import { printable } from "../terminal.ts";
import { isSameRow, lineOf, type Row, timeSince, type View } from "./display.ts";
import { cutToWidth, Pane, type Screen } from "./pane.ts";
import { counted } from "./sizes.ts";
import type { Progress } from "./tour.ts";

const pipeEveryMs = 5000;
const restingEveryMs = 2000;
const rateOverMs = 30_000;
const mostChangesNamed = 12;

// In the order of a machine's life. Any other phase follows these.
const phases = ["(first boot)", "Discovered", "Wiping", "Available", "Provisioning", "Provisioned"];

/** Shows a large fleet as counts. A change costs the same, and the text is as long, however many machines there are. */
export class Summary implements View {
  readonly #pane: Pane;
  readonly #rows = new Map<string, Row>();
  readonly #counts = new Map(phases.map((phase) => [phase, 0]));
  readonly #began = performance.now();
  #progress: Progress | undefined;
  #samples: { at: number; done: number }[] = [];
  /** Since the last print. It stops growing once they are too many to name. */
  #changes: string[] = [];
  #printer: NodeJS.Timeout | undefined;

  constructor(screen: Screen) {
    this.#pane = new Pane(screen, (height, width) => cutToWidth(this.#lines().slice(0, Math.max(1, height)), width));
  }

  say(text: string): void {
    this.#pane.say(text);
  }

  remark(text: string): void {
    if (!this.#progress) this.#note(text);
  }

  update(row: Row): void {
    const before = this.#rows.get(row.machine);
    if (isSameRow(before, row)) return;
    this.#rows.set(row.machine, row);
    if (before) this.#count(before.phase, -1);
    this.#count(row.phase, 1);
    if (!this.#progress) this.#note(lineOf(timeSince(this.#began), row));
  }

  progress(progress: Progress, at = performance.now()): void {
    this.#progress = progress;
    this.#samples = [...this.#samples.filter((sample) => at - sample.at <= rateOverMs), { at, done: progress.done }];
    if (this.#pane.isLive) this.#pane.redrawSoon();
  }

  open(): void {
    this.stop();
    this.#pane.open();
    if (!this.#pane.isLive) this.#printer = setInterval(() => this.#print(), pipeEveryMs);
  }

  close(): void {
    this.stop();
    this.say(`${this.#lines().join("\n")}\n`);
    this.#progress = undefined;
    this.#samples = [];
    this.#changes = [];
    this.#printer = setInterval(() => this.#printChanges(), restingEveryMs).unref();
  }

  stop(): void {
    clearInterval(this.#printer);
    this.#pane.stop();
  }

  #count(phase: string, change: number): void {
    this.#counts.set(phase, (this.#counts.get(phase) ?? 0) + change);
  }

  #note(line: string): void {
    if (this.#changes.length <= mostChangesNamed) this.#changes.push(line);
  }

  #print(): void {
    this.say(this.#lines().join("\n"));
  }

  #printChanges(): void {
    if (this.#changes.length > mostChangesNamed) this.#print();
    else if (this.#changes.length > 0) this.say(this.#changes.join("\n"));
    this.#changes = [];
  }

  #lines(): string[] {
    const counts = [...this.#counts].flatMap(([phase, count]) => (count > 0 ? `${counted(count)} ${phase}` : []));
    const lines = [counts.join(", ")];
    if (this.#progress) {
      const { goal, done, total, underWay, troubles } = this.#progress;
      const pace = `${this.#rate().toFixed(1)} a second, ${counted(underWay)} under way`;
      lines.unshift(`${counted(done)} of ${counted(total)} ${goal}, ${pace}`);
      for (const { kind, cause, count, example } of troubles) {
        lines.push(`${counted(count)} ${kind}: ${cause}, ${count > 1 ? "such as " : ""}${example}`);
      }
    }
    const time = timeSince(this.#began);
    return lines.map((line, index) => `${index === 0 ? time : " ".repeat(time.length)}  ${printable(line)}`);
  }

  #rate(): number {
    const [first, last] = [this.#samples[0], this.#samples.at(-1)];
    return first && last && last.at > first.at
      ? Math.max(0, (1000 * (last.done - first.done)) / (last.at - first.at))
      : 0;
  }
}
