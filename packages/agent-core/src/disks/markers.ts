import { randomBytes } from "node:crypto";
import type { BlockDevice } from "../host.ts";
import { readRegion, ZEROS } from "./bytes.ts";
import { lengthOf, type Region, zonesOf } from "./regions.ts";

/** A sector of random bytes, which a disk can give back only by having stored it. */
export interface Marker extends Region {
  bytes: Buffer;
}

export function markersAt(offsets: number[], sectorSize: number): Marker[] {
  return [...new Set(offsets)].map((start) => ({ start, end: start + sectorSize, bytes: randomBytes(sectorSize) }));
}

/** The inner edges of a disk's two ends, where no partition table lies. */
export function edgesOf({ sizeBytes, sectorSize }: BlockDevice): number[] {
  const { head, tail } = zonesOf(sizeBytes);
  return lengthOf(tail) > 0 ? [head.end - sectorSize, tail.start] : [head.end - sectorSize];
}

export async function isInPlace(device: BlockDevice, marker: Marker): Promise<boolean> {
  return marker.bytes.equals(await readRegion(device, marker));
}

export async function writeMarkers(device: BlockDevice, markers: Marker[]): Promise<void> {
  for (const { bytes, start } of markers) await device.write(bytes, start);
  await device.flush();
  for (const marker of markers) {
    if (!(await isInPlace(device, marker))) {
      throw new Error(`it drops writes: a marker written at byte ${marker.start} did not read back`);
    }
  }
}

export async function removeMarkers(device: BlockDevice, markers: Marker[]): Promise<void> {
  for (const marker of markers) await device.write(ZEROS.subarray(0, lengthOf(marker)), marker.start);
}
