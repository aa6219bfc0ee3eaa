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
  /** Where it has a port and no host, the BMC is at 127.0.0.1. */
  bmcHost?: string;
}

export interface SavedState {
  readonly current: Readonly<Saved>;
  /** Synchronous, so that the file is right however the process ends. */
  update(changes: Partial<Saved>): void;
}

const fileIn = (dir: string): string => join(dir, "machine.json");

// A UUID made from the seed, which older folders have, lacks the version by which IPMI's byte order is told.
const newState = (): Saved => ({ seed: randomUUID(), hardware: { uuid: randomUUID() }, on: false });

export function holdsMachine(dir: string): boolean {
  return existsSync(fileIn(dir));
}

/** Without `dir`, nothing is saved. */
export function openSavedState(dir: string | undefined): SavedState {
  if (dir === undefined) {
    const current = newState();
    return { current, update: (changes) => void Object.assign(current, changes) };
  }
  const file = fileIn(dir);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const current = holdsMachine(dir) ? load(file) : newState();
  const text = (): string => JSON.stringify(current, undefined, 2);
  return {
    current,
    update(changes) {
      const before = text();
      Object.assign(current, changes);
      if (text() === before && holdsMachine(dir)) return;
      // A test may remove the folder before it disposes of the machine.
      if (!existsSync(dir)) return;
      writeFileSync(`${file}.new`, text());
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
