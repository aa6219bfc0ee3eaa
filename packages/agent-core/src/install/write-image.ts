import { buffer } from "node:stream/consumers";
import { fitToDisk, headBytes, type OpenImage, type Partition, requireRoom } from "@ingot/disk-image";
import { type Extent, fatVolume, readExtents, sizeOf } from "@ingot/iso";
import { readRegion, ZEROS } from "../disks/bytes.ts";
import type { BlockDevice } from "../host.ts";
import { ImageWriter } from "./image-writer.ts";

export interface ConfigDrive {
  label: string;
  files: Record<string, Uint8Array>;
}

export interface ConfigVolume {
  label: string;
  volume: Buffer;
}

/** Throws if the image and its config do not suit the disk, as far as that shows before it is written. */
export async function prepareConfig(
  device: BlockDevice,
  image: OpenImage,
  { label, files }: ConfigDrive,
): Promise<ConfigVolume> {
  const contents = Object.entries(files).map(([path, bytes]): [string, Extent] => [path, { kind: "bytes", bytes }]);
  const extents = fatVolume(Object.fromEntries(contents), { label, sectorBytes: device.sectorSize, longNames: true });
  const config = { label, volume: await buffer(readExtents(extents, { start: 0, end: sizeOf(extents) - 1 })) };
  fitToDisk({ head: image.head, sizeBytes: image.leastBytes }, device, config);
  return config;
}

async function writeAndReadBack(device: BlockDevice, data: Buffer, start: number): Promise<void> {
  await device.write(data, start);
  await device.flush();
  if (!data.equals(await readRegion(device, { start, end: start + data.length }))) {
    throw new Error(`what was written at byte ${start} did not read back`);
  }
}

/** The disk has no partition table from the first write until the image is whole, verified, and beside its config. */
export async function writeImage(
  device: BlockDevice,
  image: OpenImage,
  config: ConfigVolume,
  { onProgress, beforeSealing }: { onProgress: (doneBytes: number) => void; beforeSealing: () => Promise<void> },
): Promise<{ imageBytes: number; partitions: Partition[] }> {
  const { volume } = config;
  const room = requireRoom(device, image.leastBytes, volume.length);
  const clearTables = async (): Promise<void> => {
    for (const at of [0, device.sizeBytes - headBytes]) await device.write(ZEROS.subarray(0, headBytes), at);
    await device.flush();
  };
  await clearTables();

  const writer = new ImageWriter(device);
  for await (const piece of image.pieces) {
    const end = piece.offset + ("data" in piece ? piece.data.length : piece.zeros);
    if (end > room) requireRoom(device, end, volume.length);
    await writer.put(piece);
    onProgress(writer.doneBytes);
  }
  await writer.finish();

  const { writes, partitions } = fitToDisk(writer, device, config);
  await beforeSealing();
  try {
    for (const { data, offset } of writes) await writeAndReadBack(device, data, offset);
  } catch (error) {
    await clearTables().catch(() => undefined);
    throw error;
  }
  return { imageBytes: writer.sizeBytes, partitions };
}
