import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { SerialConsole } from "@ingot/bmc-access";
import { escapeHelp, EscapeKeys } from "./escape-keys.ts";
import { restoreScreen, ScreenFilter } from "./screen-filter.ts";

export interface AttachOptions {
  readOnly?: boolean;
  /** In milliseconds. */
  linger: number;
}

const lastKeysMs = 1000;
const longestTimerMs = 2 ** 31 - 1;

/** Joins the console to stdin and stdout, until the user leaves or `signal` aborts. Throws if the console is lost. */
export async function attach(serial: SerialConsole, options: AttachOptions, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  const isInteractive = process.stdin.isTTY && !options.readOnly;
  using _terminal = borrowTerminal(isInteractive);
  const screen = { isOpen: true, shownAt: 0 };
  const ends: Promise<unknown>[] = [once(signal, "abort"), show(serial, screen)];
  if (isInteractive) ends.push(type(serial));
  else if (!options.readOnly) ends.push(pipe(serial, screen, options.linger));
  try {
    await Promise.race(ends);
  } finally {
    screen.isOpen = false;
  }
}

interface Screen {
  isOpen: boolean;
  /** Infinity while stdout is busy. */
  shownAt: number;
}

/** Gives the terminal back on disposal, or else when the process exits. */
function borrowTerminal(raw: boolean): Disposable {
  const { stdin, stdout } = process;
  function restore(): void {
    process.off("exit", restore);
    // A terminal that has been closed cannot be restored, which is no error.
    if (raw) stdin.on("error", () => undefined).setRawMode(false);
    if (stdout.isTTY) stdout.write(`${restoreScreen}\n`);
  }
  process.on("exit", restore);
  if (raw) {
    stdin.setRawMode(true);
    console.error(escapeHelp);
  }
  return { [Symbol.dispose]: restore };
}

/** Also ends when nobody reads stdout any more. */
async function show({ output }: SerialConsole, screen: Screen): Promise<void> {
  const filter = new ScreenFilter();
  for await (const bytes of output) {
    if (!screen.isOpen) return;
    screen.shownAt = Infinity;
    if (await new Promise((resolve) => process.stdout.write(filter.push(bytes), resolve))) return;
    screen.shownAt = performance.now();
  }
}

/** Never waits for the BMC, so that the keys that leave work while it takes nothing. */
function type(serial: SerialConsole): Promise<void> {
  const keys = new EscapeKeys();
  return new Promise((resolve, reject) => {
    let sent: Promise<void> = Promise.resolve();
    function leave(): void {
      process.stdin.off("data", press).pause();
      resolve(Promise.race([sent, sleep(lastKeysMs)]));
    }
    function press(bytes: Buffer): void {
      for (const action of keys.push(bytes)) {
        if (action === "leave") {
          leave();
          return;
        }
        if (action === "help") console.error(`\n${escapeHelp}`);
        else sent = (action === "break" ? serial.sendBreak() : serial.write(action)).catch(reject);
      }
    }
    process.stdin.on("data", press).on("end", leave).on("error", leave);
  });
}

/** Piped bytes have no escapes. */
async function pipe(serial: SerialConsole, screen: Screen, lingerMs: number): Promise<void> {
  for await (const bytes of process.stdin as AsyncIterable<Buffer>) await serial.write(bytes);
  const sentAt = performance.now();
  for (let left = lingerMs; left > 0; left = Math.max(sentAt, screen.shownAt) + lingerMs - performance.now()) {
    await sleep(Math.min(left, lingerMs, longestTimerMs));
  }
}
