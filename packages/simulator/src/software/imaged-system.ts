import { headBytes, ImageError, readPartitionTable } from "@ingot/disk-image";
import type { BootContext } from "../boot-context.ts";
import type { SimulatedDisk } from "../disks/disk.ts";
import { record } from "../records.ts";
import { messageOf } from "../waiting.ts";
import { persist } from "./installer.ts";

const LABEL = { at: 43, text: "CIDATA " };

/** The whole config partition of an image that the agent has written to this disk, if there is one. */
export async function readConfigDrive(disk: SimulatedDisk): Promise<string | undefined> {
  if (disk.sizeBytes < 2 * headBytes) return undefined;
  try {
    const last = readPartitionTable(await disk.read(0, headBytes)).partitions.at(-1);
    if (!last) return undefined;
    const offset = last.firstSector * disk.sectorSize;
    if ((await disk.read(offset + LABEL.at, LABEL.text.length)).toString() !== LABEL.text) return undefined;
    return (await disk.read(offset, last.sectors * disk.sectorSize)).toString();
  } catch (error) {
    if (error instanceof ImageError || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Stands for cloud-init. Unlike the real one, it reports in at every boot. */
export async function bootImagedSystem(context: BootContext, drive: string): Promise<void> {
  record(context.records.configs, drive.replaceAll("\0", ""));
  const url = /"phone_home": \{\s*"url": "([^"]+)"/.exec(drive)?.[1];
  if (!url || context.quirks.installerSkipsMark) return;
  await persist(context, "POST", url).catch((error: unknown) => {
    context.signal.throwIfAborted();
    context.say(`Could not report in: ${messageOf(error)}`);
  });
}
