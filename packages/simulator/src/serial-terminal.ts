import type { SerialPort } from "./bmc/index.ts";
import type { MachineState } from "./records.ts";

/** What the terminal tells of its machine. */
interface Subject {
  hostname(): string;
  state(): MachineState;
  consoleLog: readonly string[];
  /** Lines for the command "hardware". */
  hardware(): string[];
}

const REPLAYED_LINES = 20;
const MAX_LINE_LENGTH = 200;
const ERASE_LINE = "\r\x1b[K";

const doing: Record<MachineState, string> = {
  off: "is off",
  booting: "is in its firmware",
  agent: "runs Ingot's agent",
  installing: "runs an installer",
  running: "runs its installed system",
};

/** A simulated machine's serial port: what the machine says as it goes, above a prompt with a few commands. */
export class SerialTerminal implements SerialPort {
  readonly #machine: Subject;
  #listener: ((bytes: Buffer) => void) | undefined;
  #typed = "";
  #previous = "";
  #isInKeySequence = false;

  constructor(machine: Subject) {
    this.#machine = machine;
  }

  /** A real machine shows nothing of its past. This one does, since it has booted before anyone can look. */
  listen(listener: (bytes: Buffer) => void): Disposable {
    this.#listener = listener;
    this.#typed = "";
    const hint = this.#machine.state() === "off" ? "" : ' Type "help".';
    this.print(...this.#machine.consoleLog.slice(-REPLAYED_LINES), this.#status() + hint);
    return { [Symbol.dispose]: () => (this.#listener = undefined) };
  }

  /** Puts lines above the prompt. */
  print(...lines: string[]): void {
    if (!this.#listener) return;
    const isOff = this.#machine.state() === "off";
    if (isOff) this.#typed = "";
    const prompt = isOff ? "" : `\x1b[1;32m${this.#machine.hostname()}\x1b[0m> ${this.#typed}`;
    this.#write(ERASE_LINE + [...lines, prompt].join("\n").replaceAll("\n", "\r\n"));
  }

  type(bytes: Buffer): void {
    for (const key of bytes.toString("latin1")) {
      this.#press(key);
      this.#previous = key;
    }
  }

  sendBreak(): void {
    this.print("Received a break");
  }

  #press(key: string): void {
    // Arrows and function keys do nothing here.
    if (key === "\x1b" || this.#isInKeySequence) {
      this.#isInKeySequence = key === "\x1b" || /[[O\d;]/.test(key);
    } else if (key === "\r" || key === "\x03" || (key === "\n" && this.#previous !== "\r")) {
      const command = key === "\x03" ? "" : this.#typed.trim();
      this.#typed = "";
      this.#write("\r\n");
      this.print(...this.#run(command));
    } else if ((key === "\x7f" || key === "\b") && this.#typed) {
      this.#typed = this.#typed.slice(0, -1);
      this.#write("\b \b");
    } else if (/[ -~]/.test(key) && this.#typed.length < MAX_LINE_LENGTH) {
      this.#typed += key;
      this.#write(key);
    }
  }

  #run(command: string): readonly string[] {
    if (command === "") return [];
    if (command === "status") return [this.#status()];
    if (command === "hardware") return this.#machine.hardware();
    if (command === "log") return this.#machine.consoleLog.slice(-10 * REPLAYED_LINES);
    return ["This is a simulated machine. Its commands are status, hardware, log and help."];
  }

  #status(): string {
    return `${this.#machine.hostname()} ${doing[this.#machine.state()]}.`;
  }

  #write(text: string): void {
    this.#listener?.(Buffer.from(text));
  }
}
