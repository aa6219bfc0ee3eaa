const ESC = "\x1b";
const maxSequenceLength = 64;
const maxStringLength = 4096;

/** Bell, backspace, tab, the line and page feeds, return, and the shifts to and from line drawing. */
const isPlainControl = (char: string): boolean => char >= "\x07" && char <= "\x0f";
const cancels = (char: string): boolean => char === "\x18" || char === "\x1a";

/** What may follow ESC. Each changes only the screen or what the keys send, and `restoreScreen` undoes it. */
const allowed = [
  // Save and restore the cursor, index, and the keypad's mode.
  /^(?:[78DEM=>]|\[[su])$/,
  // Line drawing.
  /^[()][0AB]$/,
  // Move, insert, delete, repeat and scroll.
  /^\[\d{0,4}[@A-GILMPSTXZ`abde]$/,
  /^\[\d{0,4}(?:;\d{0,4})?[Hfr]$/,
  // Erase, but not the scrollback.
  /^\[0?[0-2]?[JK]$/,
  // Colours and styles.
  /^\[[\d;:]*m$/,
  // Insertion, cursor keys, wrapping, the cursor, the second screen and bracketed paste.
  /^\[(?:4|\?(?:1|7|25|47|1047|1049|2004))[hl]$/,
];

const sequences = (...names: string[]): string => names.map((name) => ESC + name).join("");
const resetModes = `\x0f${sequences("[0m", "(B", ")B", ">", "[4l", "[?1l", "[?7h", "[?25h", "[?2004l")}`;

/** Leaving the second screen and dropping the margins both move the cursor, so it is saved before each. */
export const restoreScreen = sequences("7", "[?1049l", "7", "[r", "8") + resetModes;

/** Firmware starts with a full reset, which would also empty the scrollback. */
const mildReset = resetModes + sequences("[r", "[H", "[2J");

type State =
  | { in: "text" }
  /** `body` is what has followed ESC. */
  | { in: "sequence"; body: string }
  /** OSC, DCS and their like. */
  | { in: "string"; length: number };

/**
 * Lets through text, colours and cursor moves, and nothing else that a machine may print: a terminal can be told to
 * set the clipboard, or to type an answer. A sequence is held until it is whole, however the bytes arrive.
 */
export class ScreenFilter {
  readonly #decoder = new TextDecoder();
  #state: State = { in: "text" };

  push(bytes: Uint8Array): string {
    let shown = "";
    for (const char of this.#decoder.decode(bytes, { stream: true })) shown += this.#read(char);
    return shown;
  }

  #read(char: string): string {
    const state = this.#state;
    if (char === ESC) this.#state = { in: "sequence", body: "" };
    else if (cancels(char)) this.#state = { in: "text" };
    else if (state.in === "string") return this.#skip(char, state);
    else if (isPlainControl(char)) return char;
    else if (/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(char)) return "";
    else return state.in === "text" ? char : this.#extend(state.body, char);
    return "";
  }

  /** Line noise can start a string that nothing ends. What follows a line's end or the limit is shown as text. */
  #skip(char: string, string: { length: number }): string {
    if (["\x07", "\x9c", "\n"].includes(char) || ++string.length === maxStringLength) this.#state = { in: "text" };
    return char === "\n" ? char : "";
  }

  #extend(start: string, char: string): string {
    const body = start + char;
    const goesOn = body === "[" || (start.startsWith("[") ? char <= "?" : char <= "/");
    if (/^[\]PX^_k]$/.test(body)) this.#state = { in: "string", length: 0 };
    else if (goesOn) this.#state = { in: "sequence", body: body.slice(0, maxSequenceLength) };
    else {
      this.#state = { in: "text" };
      if (body === "c") return mildReset;
      if (body.length <= maxSequenceLength && allowed.some((pattern) => pattern.test(body))) return ESC + body;
    }
    return "";
  }
}
