import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HardwareOptions } from "./hardware.ts";

interface Saved {
  /** All made-up hardware derives from this. */
  seed: string;
  hardware: HardwareOptions;
  on: boolean;
  bmcPort?: number;
}

export interface SavedState {
  readonly current: Readonly<Saved>;
  /** Synchronous, so that the file is right however the process ends. */
  update(changes: Partial<Saved>): void;
}

export function openSavedState(dir: string): SavedState {
  const file = join(dir, "machine.json");
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const current = existsSync(file) ? load(file) : { seed: randomUUID(), hardware: {}, on: false };
  return {
    current,
    update(changes) {
      Object.assign(current, changes);
      // A test may remove the folder before it disposes of the machine.
      if (!existsSync(dir)) return;
      writeFileSync(`${file}.new`, JSON.stringify(current, undefined, 2));
      renameSync(`${file}.new`, file);
    },
  };
}

function load(file: string): Saved {
  try {
    const saved = JSON.parse(readFileSync(file, "utf8")) as Partial<Saved>;
    if (typeof saved.seed !== "string") throw new TypeError("It has no seed.");
    return { hardware: {}, on: false, ...saved, seed: saved.seed };
  } catch (cause) {
    throw new Error(`${file} does not describe a simulated machine. Delete its folder to get a new one.`, { cause });
  }
}
