import { columns, formatDuration, printable, printableLines } from "../terminal.ts";

export interface Row {
  machine: string;
  hardware: string;
  server: string;
  phase: string;
  power: string;
  /** The reason of the Server's Ready condition. */
  reason: string;
}

export type Screen = Pick<NodeJS.WriteStream, "write"> &
  Partial<Pick<NodeJS.WriteStream, "isTTY" | "rows" | "columns">>;

const header = ["MACHINE", "HARDWARE", "PHASE", "POWER", "REASON", "SERVER"];
const cellsOf = (row: Row): string[] => [row.machine, row.hardware, row.phase, row.power, row.reason, row.server];

/** The table in at most `height` lines of `width` columns: a line that wraps or scrolls away cannot be redrawn. */
export function frame(rows: readonly Row[], height: number, width: number): string[] {
  const counts = [...Map.groupBy(rows, ({ phase }) => phase)].map(([phase, group]) => `${group.length} ${phase}`);
  const shown = rows.slice(0, Math.max(0, height - 2));
  const hidden = rows.length - shown.length;
  const summary = printable(counts.join(", ")) + (hidden > 0 ? ` (${hidden} not shown)` : "");
  const lines = [...columns([header, ...shown.map(cellsOf)]), summary].slice(-Math.max(1, height));
  return lines.map((line) => (line.length > width ? `${line.slice(0, width - 1)}…` : line));
}

/** Shows the machines: as a table that is redrawn while on a terminal, and otherwise as one line per change. */
export class Display {
  readonly #screen: Screen;
  readonly #rows = new Map<string, Row>();
  readonly #began = performance.now();
  #live = false;
  #drawn = 0;
  #redraw: NodeJS.Timeout | undefined;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  /** Prints text that stays, above the table. */
  say(text: string): void {
    this.#screen.write(`${this.#erase()}${printableLines(text)}\n`);
    if (this.#live) this.#draw();
  }

  update(row: Row): void {
    if (JSON.stringify(this.#rows.get(row.machine)) === JSON.stringify(row)) return;
    this.#rows.set(row.machine, row);
    if (this.#live) {
      this.#redraw ??= setTimeout(() => this.#draw(), 100);
      return;
    }
    const time = formatDuration(performance.now() - this.#began).padStart(6);
    const cells = [time, row.machine, row.phase.padEnd(12), row.power.padEnd(3), row.reason.padEnd(16), row.server];
    this.say(cells.map(printable).join("  ").trimEnd());
  }

  openTable(): void {
    this.#live = this.#screen.isTTY === true && process.env.TERM !== "dumb";
  }

  /** Leaves the whole table on the screen. Later changes are printed as lines below it. */
  closeTable(): void {
    this.stop();
    const rows = [...this.#rows.values()];
    if (rows.length > 0) this.say(["", ...columns([header, ...rows.map(cellsOf)]), ""].join("\n"));
  }

  /** Stops redrawing, and takes the unfinished table off the screen. */
  stop(): void {
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    this.#live = false;
    this.#screen.write(this.#erase());
  }

  #erase(): string {
    const lines = this.#drawn;
    this.#drawn = 0;
    return lines > 0 ? `\r\x1b[${lines}A\x1b[J` : "";
  }

  #draw(): void {
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    // A terminal that does not know its size reports 0. The last line is the cursor's.
    const size = (reported: number | undefined, usual: number): number => (reported ? reported : usual) - 1;
    const lines = frame([...this.#rows.values()], size(this.#screen.rows, 24), size(this.#screen.columns, 80));
    this.#screen.write(`${this.#erase()}${lines.join("\n")}\n`);
    this.#drawn = lines.length;
  }
}
