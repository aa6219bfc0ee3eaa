import { constants, open, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { EfiVariables } from "@ingot/agent-core";
import { run } from "../boot/programs.ts";
import { entries } from "./sysfs.ts";

const FOLDER = "/sys/firmware/efi/efivars";
const GLOBAL = "-8be4df61-93ca-11d2-aa0d-00e098032b8c";
/** Non-volatile, and visible before and after the firmware hands over. They precede a variable's value. */
const ATTRIBUTES = Buffer.from([7, 0, 0, 0]);

async function write(variables: Record<string, Buffer>): Promise<void> {
  await run("/bin/mount", ["-o", "remount,rw", FOLDER]);
  try {
    for (const [name, value] of Object.entries(variables)) {
      // A variable is replaced by one write, and is never empty in between.
      await using file = await open(join(FOLDER, name + GLOBAL), constants.O_WRONLY | constants.O_CREAT);
      await file.write(Buffer.concat([ATTRIBUTES, value]));
    }
  } finally {
    await run("/bin/mount", ["-o", "remount,ro", FOLDER]);
  }
}

export const efiVariables: EfiVariables = {
  names: () =>
    Promise.resolve(entries(FOLDER).flatMap((file) => (file.endsWith(GLOBAL) ? file.replace(GLOBAL, "") : []))),
  read: (name) =>
    readFile(join(FOLDER, name + GLOBAL)).then(
      (bytes) => bytes.subarray(ATTRIBUTES.length),
      (error: unknown) => {
        // A BootOrder that was taken for absent would be replaced by one with a single entry.
        if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
        throw error;
      },
    ),
  write,
};
