import type { ChildProcess } from "node:child_process";
import { closeSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";

const tailBytes = 64 * 1024;

/** Where a child's stdout and stderr go, and how the end of them is read back. */
export interface Output {
  stdio: number | "pipe";
  /** Called once the child has been spawned, or has failed to. */
  attach(child: ChildProcess): void;
  tail(): string;
}

/** The child appends straight to the file, so a busy parent never holds it up. */
export function fileOutput(path: string): Output {
  mkdirSync(dirname(path), { recursive: true });
  const stdio = openSync(path, "a", 0o600);
  const earlierRuns = fstatSync(stdio).size;
  return { stdio, attach: () => closeSync(stdio), tail: () => readTail(path, earlierRuns) };
}

export function memoryOutput(): Output {
  let kept = Buffer.alloc(0);
  const keep = (chunk: Buffer): void => {
    kept = Buffer.concat([kept, chunk]).subarray(-tailBytes);
  };
  return {
    stdio: "pipe",
    attach(child) {
      child.stdout?.on("data", keep);
      child.stderr?.on("data", keep);
    },
    tail: () => kept.toString(),
  };
}

export function lastLines(text: string, count: number): string {
  return text.trimEnd().split("\n").slice(-count).join("\n");
}

function readTail(path: string, from: number): string {
  let file: number;
  try {
    file = openSync(path, "r");
  } catch {
    return `(${path} is gone)`;
  }
  try {
    const buffer = Buffer.alloc(tailBytes);
    const start = Math.max(from, fstatSync(file).size - tailBytes);
    return buffer.toString("utf8", 0, readSync(file, buffer, 0, tailBytes, start));
  } finally {
    closeSync(file);
  }
}
