import { columns, formatDuration, printable } from "../terminal.ts";
import { cutToWidth, Pane, type Screen } from "./pane.ts";
import type { Progress } from "./tour.ts";

export interface Row {
  machine: string;
  hardware: string;
  server: string;
  phase: string;
  power: string;
  /** The reason of the Server's Ready condition. */
  reason: string;
}

/** How the demo shows its machines. */
export interface View {
  /** Prints text that stays. */
  say(text: string): void;
  /** The same, for what concerns one machine and is worth saying only while they are few. */
  remark(text: string): void;
  update(row: Row): void;
  progress?(progress: Progress): void;
  /** A tour begins. A terminal is redrawn from here on. */
  open(): void;
  /** Leaves the tour's outcome on the screen. Later changes are printed as lines below it. */
  close(): void;
  /** Stops redrawing, and takes what is unfinished off the screen. */
  stop(): void;
}

export const isSameRow = (a: Row | undefined, b: Row): boolean => JSON.stringify(a) === JSON.stringify(b);

export const timeSince = (began: number): string => formatDuration(performance.now() - began).padStart(6);

export function lineOf(time: string, row: Row): string {
  const cells = [time, row.machine, row.phase.padEnd(12), row.power.padEnd(3), row.reason.padEnd(16), row.server];
  return cells.map(printable).join("  ").trimEnd();
}

const header = ["MACHINE", "HARDWARE", "PHASE", "POWER", "REASON", "SERVER"];
const cellsOf = (row: Row): string[] => [row.machine, row.hardware, row.phase, row.power, row.reason, row.server];

/** The table in at most `height` lines of `width` columns. */
export function frame(rows: readonly Row[], height: number, width: number): string[] {
  const counts = [...Map.groupBy(rows, ({ phase }) => phase)].map(([phase, group]) => `${group.length} ${phase}`);
  const shown = rows.slice(0, Math.max(0, height - 2));
  const hidden = rows.length - shown.length;
  const summary = printable(counts.join(", ")) + (hidden > 0 ? ` (${hidden} not shown)` : "");
  return cutToWidth([...columns([header, ...shown.map(cellsOf)]), summary].slice(-Math.max(1, height)), width);
}

/** Shows the machines: as a table that is redrawn while on a terminal, and otherwise as one line per change. */
export class Display implements View {
  readonly #pane: Pane;
  readonly #rows = new Map<string, Row>();
  readonly #began = performance.now();

  constructor(screen: Screen) {
    this.#pane = new Pane(screen, (height, width) => frame([...this.#rows.values()], height, width));
  }

  say(text: string): void {
    this.#pane.say(text);
  }

  remark(text: string): void {
    this.say(text);
  }

  update(row: Row): void {
    if (isSameRow(this.#rows.get(row.machine), row)) return;
    this.#rows.set(row.machine, row);
    if (this.#pane.isLive) this.#pane.redrawSoon();
    else this.say(lineOf(timeSince(this.#began), row));
  }

  open(): void {
    this.#pane.open();
  }

  close(): void {
    this.stop();
    const rows = [...this.#rows.values()];
    if (rows.length > 0) this.say(["", ...columns([header, ...rows.map(cellsOf)]), ""].join("\n"));
  }

  stop(): void {
    this.#pane.stop();
  }
}
