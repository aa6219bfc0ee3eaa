import { SkipReason } from "@ingot/proto";
import type { HostDisk } from "../host.ts";
import { LIMITS } from "../text.ts";

// How BMCs name the drives that they emulate. The vendor alone is not enough: iLO also fronts a real SD card.
const VIRTUAL_MEDIA = /virtual|vkvm|vmedia|file-(stor|cd) gadget/i;

/** Why a wipe leaves the disk alone, if it does. Only facts about the device count, never a failure to use it. */
export function skipReasonOf(disk: HostDisk): SkipReason {
  // RAID volumes and the disks of virtual machines are also named "Virtual Disk", but are not on USB.
  if (disk.usb && VIRTUAL_MEDIA.test(`${disk.vendor} ${disk.model}`)) return SkipReason.VIRTUAL_MEDIA;
  if (disk.type === "optical") return SkipReason.OPTICAL;
  if (disk.sizeBytes === 0) return SkipReason.ZERO_SIZE;
  if (disk.readOnly) return SkipReason.READ_ONLY;
  return SkipReason.UNSPECIFIED;
}

/**
 * As many disks as agent-api accepts, dropping those out of scope first. If one in scope has to go, the last one
 * listed refuses to open, so that the machine passes for neither blank nor clean.
 */
export function selectDisks(disks: HostDisk[]): HostDisk[] {
  if (disks.length <= LIMITS.disks) return disks;
  const inScope = disks.filter((disk) => skipReasonOf(disk) === SkipReason.UNSPECIFIED);
  const selected = [...new Set([...inScope, ...disks])].slice(0, LIMITS.disks);
  if (inScope.length <= LIMITS.disks) return selected;

  const tooMany = `the machine has ${inScope.length} disks and only ${LIMITS.disks} can be reported: detach the rest`;
  return selected.map((disk, index) =>
    index < LIMITS.disks - 1 ? disk : { ...disk, open: () => Promise.reject(new Error(tooMany)) },
  );
}
