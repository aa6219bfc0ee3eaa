import type { BlockDevice } from "../host.ts";
import { lengthOf, piecesOf, type Region } from "./regions.ts";

/** A source of zeros, and the unit in which disks are written and read back. */
export const ZEROS = Buffer.alloc(1024 * 1024);

export function isZero(bytes: Uint8Array): boolean {
  return piecesOf({ start: 0, end: bytes.length }, ZEROS.length).every(
    ({ start, end }) => ZEROS.compare(bytes, start, end, 0, end - start) === 0,
  );
}

export async function readRegion(device: BlockDevice, region: Region): Promise<Buffer> {
  const bytes = Buffer.alloc(lengthOf(region));
  await device.read(bytes, region.start);
  return bytes;
}
