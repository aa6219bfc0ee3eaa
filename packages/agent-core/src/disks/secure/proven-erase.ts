import type { BlockDevice, HostDisk } from "../../host.ts";
import { edgesOf, isInPlace, type Marker, markersAt, removeMarkers, writeMarkers } from "../markers.ts";
import { lengthOf, zonesOf } from "../regions.ts";
import { wipeDisk } from "../wipe.ts";
import { withDisk } from "../with-disk.ts";
import type { DriveContext, Erase } from "./erase.ts";

const MAX_STRETCHES = 128;
const MIN_STRETCH_BYTES = 1024 * 1024;

/** One at a random place in each stretch of the disk. None is on a partition table, which a failed erase must leave. */
function spreadOver(device: BlockDevice): Marker[] {
  const { sectorSize } = device;
  const { middle } = zonesOf(device.sizeBytes);
  const sectors = lengthOf(middle) / sectorSize;
  const stretches = Math.min(Math.ceil(lengthOf(middle) / MIN_STRETCH_BYTES), MAX_STRETCHES);
  const offsets = Array.from(
    { length: stretches },
    (_, stretch) => middle.start + sectorSize * Math.floor((sectors * (stretch + Math.random())) / stretches),
  );
  return markersAt([...edgesOf(device), ...offsets], sectorSize);
}

async function requireGone(device: BlockDevice, markers: Marker[]): Promise<void> {
  let left = 0;
  for (const marker of markers) if (await isInPlace(device, marker)) left++;
  if (left === 0) return;
  throw new Error(`it reported an erase, but ${left} of ${markers.length} markers are still on it: replace the disk`);
}

/**
 * Runs an erase that covers `disks`, and gives how many bytes of each were read back. An erased drive may read as
 * zeros, ones or noise, so the proof is that markers written just before are gone.
 */
export async function runProvenErase(
  erase: Erase,
  disks: HostDisk[],
  { timeoutMs, signal }: DriveContext,
): Promise<Map<HostDisk, number>> {
  const on = <T>(disk: HostDisk, use: (device: BlockDevice) => Promise<T>): Promise<T> =>
    withDisk(disk, { access: "write", timeoutMs, signal }, use);

  const marked = new Map<HostDisk, Marker[]>();
  try {
    for (const disk of disks) {
      await on(disk, (device) => {
        const markers = spreadOver(device);
        marked.set(disk, markers);
        return writeMarkers(device, markers);
      });
    }
    await erase.run();
    for (const [disk, markers] of marked) await on(disk, (device) => requireGone(device, markers));
  } catch (error) {
    // Or a disk that was blank would look used.
    for (const [disk, markers] of marked) {
      await on(disk, (device) => removeMarkers(device, markers).then(() => device.flush())).catch(() => undefined);
    }
    throw error;
  }

  const verified = new Map<HostDisk, number>();
  for (const [disk, markers] of marked) {
    // Noise would pass for data at the agent's next look.
    const zeroed = await wipeDisk(disk, { method: "quick", timeoutMs, signal, onProgress: () => undefined });
    const markerBytes = markers.reduce((sum, marker) => sum + lengthOf(marker), 0);
    verified.set(disk, Math.min(zeroed + markerBytes, disk.sizeBytes));
  }
  return verified;
}
