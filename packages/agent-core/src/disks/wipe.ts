import type { BlockDevice, HostDisk } from "../host.ts";
import { NoAnswer } from "../timing.ts";
import { isZero, ZEROS } from "./bytes.ts";
import { edgesOf, markersAt, removeMarkers, writeMarkers } from "./markers.ts";
import { findPartitions } from "./partitions.ts";
import { innerLabelRegions, lengthOf, piecesOf, type Region, zonesOf } from "./regions.ts";
import { withDisk } from "./with-disk.ts";

// Small enough that a slow SSD answers in time, and that a wipe can stop between two of them.
const DISCARD_PIECE_BYTES = 1024 ** 3;

export interface WipeOptions {
  /** For each single read or write. */
  timeoutMs: number;
  signal: AbortSignal;
  /** A byte counts twice: when it is written and when it is read back. */
  onProgress: (doneBytes: number, totalBytes: number) => void;
}

/** Wipes a disk and gives the number of bytes that were read back as zero. Anything less than that rejects. */
export function wipeDisk(
  disk: HostDisk,
  { method, timeoutMs, signal, onProgress }: WipeOptions & { method: "quick" | "full" },
): Promise<number> {
  return withDisk(disk, { access: "write", timeoutMs, signal }, async (device) => {
    const { head, middle, tail } = zonesOf(device.sizeBytes);
    const inner = method === "full" ? [middle] : innerLabelRegions(device.sizeBytes, await findPartitions(device));
    const regions = [head, ...inner, tail];
    const bytes = regions.reduce((sum, region) => sum + lengthOf(region), 0);
    let done = 0;
    const advance = (piece: Region): void => onProgress((done += lengthOf(piece)), 2 * bytes);
    onProgress(0, 2 * bytes);

    await proveWritable(device);
    if (method === "quick") await discard(device, middle);
    // The partition tables go last, and a chain of logical partitions from its far end. So a wipe that is cut short
    // leaves a disk that does not look blank, and whose partitions the next attempt can still find.
    await zero(device, inner.toReversed(), advance);
    await zero(device, [tail, head], advance);
    await verify(device, regions, advance);
    return bytes;
  });
}

/** Reading zeros back proves nothing about a disk that held zeros there and ignores writes. Random bytes do. */
async function proveWritable(device: BlockDevice): Promise<void> {
  const markers = markersAt(edgesOf(device), device.sectorSize);
  await writeMarkers(device, markers);
  // At once, so that a blank disk still looks blank if the wipe is interrupted.
  await removeMarkers(device, markers);
}

/** A courtesy that nothing relies on: a device may refuse it, or go on returning the old data. */
async function discard(device: BlockDevice, region: Region): Promise<void> {
  if (!device.discard) return;
  try {
    for (const piece of piecesOf(region, DISCARD_PIECE_BYTES)) await device.discard(piece.start, lengthOf(piece));
  } catch (error) {
    // One that is still pending could undo the zeros later.
    if (Error.isError(error) && error.cause instanceof NoAnswer) throw error;
  }
}

async function zero(device: BlockDevice, regions: Region[], advance: (piece: Region) => void): Promise<void> {
  for (const region of regions) {
    for (const piece of piecesOf(region, ZEROS.length)) {
      await device.write(ZEROS.subarray(0, lengthOf(piece)), piece.start);
      advance(piece);
    }
  }
  await device.flush();
}

async function verify(device: BlockDevice, regions: Region[], advance: (piece: Region) => void): Promise<void> {
  const buffer = Buffer.alloc(ZEROS.length);
  for (const region of regions) {
    for (const piece of piecesOf(region, buffer.length)) {
      const bytes = buffer.subarray(0, lengthOf(piece));
      await device.read(bytes, piece.start);
      if (!isZero(bytes)) {
        throw new Error(`byte ${piece.start + bytes.findIndex((byte) => byte !== 0)} is not zero after being zeroed`);
      }
      advance(piece);
    }
  }
}
