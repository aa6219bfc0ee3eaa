import { printableLines } from "../terminal.ts";

export type Screen = Pick<NodeJS.WriteStream, "write"> &
  Partial<Pick<NodeJS.WriteStream, "isTTY" | "rows" | "columns">>;

/** Gives at most `height` lines of `width` columns: a line that wraps or scrolls away cannot be redrawn. */
type Render = (height: number, width: number) => string[];

export const cutToWidth = (lines: string[], width: number): string[] =>
  lines.map((line) => (line.length > width ? `${line.slice(0, width - 1)}…` : line));

/** The last lines of a terminal, which are redrawn below the text that stays. */
export class Pane {
  readonly #screen: Screen;
  readonly #render: Render;
  #live = false;
  #drawn = 0;
  #redraw: NodeJS.Timeout | undefined;

  constructor(screen: Screen, render: Render) {
    this.#screen = screen;
    this.#render = render;
  }

  /** It is open, and on a terminal. */
  get isLive(): boolean {
    return this.#live;
  }

  say(text: string): void {
    this.#screen.write(`${this.#erase()}${printableLines(text)}\n`);
    if (this.#live) this.#draw();
  }

  redrawSoon(): void {
    this.#redraw ??= setTimeout(() => this.#draw(), 100);
  }

  open(): void {
    this.#live = this.#screen.isTTY === true && process.env.TERM !== "dumb";
  }

  /** Stops redrawing, and takes its lines off the screen. */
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
    const lines = this.#render(size(this.#screen.rows, 24), size(this.#screen.columns, 80));
    this.#screen.write(`${this.#erase()}${lines.join("\n")}\n`);
    this.#drawn = lines.length;
  }
}
