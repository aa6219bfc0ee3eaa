import type { BlockDevice, HostDisk } from "../host.ts";
import { messageOf } from "../text.ts";
import { isZero, readRegion } from "./bytes.ts";
import { innerLabelRegions, zonesOf } from "./regions.ts";
import { recognise } from "./signatures.ts";
import { withDisk } from "./with-disk.ts";

const UNRECOGNISED = "unrecognised data";

/** What a disk holds, found by reading only. Empty means that a quick wipe would find nothing to clear. */
export async function inspectDisk(disk: HostDisk, timeoutMs: number, signal: AbortSignal): Promise<string> {
  try {
    return await withDisk(disk, { access: "read", timeoutMs, signal }, contentOf);
  } catch (error) {
    signal.throwIfAborted();
    return `unreadable: ${messageOf(error)}`;
  }
}

async function contentOf(device: BlockDevice): Promise<string> {
  const { sizeBytes, sectorSize } = device;
  const zones = zonesOf(sizeBytes);
  const head = await readRegion(device, zones.head);
  const tail = await readRegion(device, zones.tail);
  if (!isZero(head) || !isZero(tail)) {
    return recognise({ head, tail, sizeBytes, sectorSize }).join(", ") || UNRECOGNISED;
  }
  // With both ends zero there is no partition table, so only the copies at fixed offsets can be known.
  for (const region of innerLabelRegions(sizeBytes, [])) {
    if (!isZero(await readRegion(device, region))) return UNRECOGNISED;
  }
  return "";
}
