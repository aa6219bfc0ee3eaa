import { existsSync, lstatSync, readdirSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { roomToRun } from "@ingot/simulator";
import { counted, mostInTable } from "./sizes.ts";

const KIB = 1024;

// What each machine adds over all processes and files, most of it in the API server and etcd.
const memoryBytes = 1024 * KIB;
const diskBytes = 192 * KIB;

interface Free {
  memory: number;
  disk: number;
}

function bytesIn(path: string): number {
  const found = lstatSync(path, { throwIfNoEntry: false });
  const within = found?.isDirectory() ? readdirSync(path) : [];
  return within.reduce((sum, name) => sum + bytesIn(join(path, name)), 512 * (found?.blocks ?? 0));
}

function freeFor(dir: string): Free {
  let existing = dir;
  while (!existsSync(existing)) existing = dirname(existing);
  const { bavail, bsize } = statfsSync(existing);
  // What an earlier run left in the folder is either used again or removed.
  const taken = ["kubernetes", "nats", "machines"].reduce((sum, part) => sum + bytesIn(join(dir, part)), 0);
  return { memory: process.availableMemory(), disk: bavail * bsize + taken };
}

const gib = (bytes: number): string => `${(bytes / KIB ** 3).toFixed(1)} GiB`;

/** Throws, before anything has started, if this many machines would not fit. */
export function checkRoom(machines: number, dir: string, free?: Free): void {
  roomToRun(machines);
  if (machines <= mostInTable) return;
  const { memory, disk } = free ?? freeFor(dir);

  function need(what: string, each: number, left: number, remedy: string): void {
    if (machines * each <= left) return;
    throw new Error(
      `${counted(machines)} machines need about ${gib(machines * each)} of ${what}, and ${gib(left)} is free. ` +
        `${remedy}, or give --machines ${Math.floor(left / each)} or fewer.`,
    );
  }
  need("memory", memoryBytes, memory, "Free some");
  need(`space in ${dir}`, diskBytes, disk, "Choose another --dir");
}
