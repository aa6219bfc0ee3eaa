import { SkipReason } from "@ingot/proto";
import type { HostDisk } from "../host.ts";
import { LIMITS } from "../text.ts";

// Neither is enough alone: iLO also fronts a real SD card, and any maker may put "virtual" in a product's name.
const BMC_VENDOR = /^(ami|aten|aspeed|avocent|cisco|dell|fujitsu|hpe?|huawei|ibm|ilo|intel|ipmi|lenovo|linux|smci?)\b/i;
const EMULATED_DRIVE = /virtual[ _-]?(cd|dvd|disk|drive|fd|flash|floppy|hd|media|usb)|(kvm|cimc)-mapped|vmedia/i;
// These name nothing but emulated drives. The gadget is Linux's own, which OpenBMC uses.
const ONLY_EMULATED = /^(idrac|openbmc|virtual) |file-(stor|cd) gadget/i;

function isVirtualMedia({ usb, vendor, model }: HostDisk): boolean {
  // RAID volumes and the disks of virtual machines are also named "Virtual Disk", but are not on USB.
  return usb && (ONLY_EMULATED.test(`${vendor} ${model}`) || (BMC_VENDOR.test(vendor) && EMULATED_DRIVE.test(model)));
}

/** Why a wipe leaves the disk alone, if it does. Only facts about the device count, never a failure to use it. */
export function skipReasonOf(disk: HostDisk): SkipReason {
  if (isVirtualMedia(disk)) return SkipReason.VIRTUAL_MEDIA;
  if (disk.type === "optical") return SkipReason.OPTICAL;
  if (disk.sizeBytes === 0) return SkipReason.ZERO_SIZE;
  if (disk.readOnly) return SkipReason.READ_ONLY;
  return SkipReason.UNSPECIFIED;
}

/** With `fault`, it fails every wipe, even one that would keep it. */
export type ListedDisk = HostDisk & { fault?: string };

/**
 * As many disks as agent-api accepts, dropping those out of scope first. If one in scope has to go, the last one
 * listed refuses to open, so that the machine passes for neither blank nor clean.
 */
export function selectDisks(disks: HostDisk[]): ListedDisk[] {
  if (disks.length <= LIMITS.disks) return disks;
  const inScope = disks.filter((disk) => skipReasonOf(disk) === SkipReason.UNSPECIFIED);
  const selected = [...new Set([...inScope, ...disks])].slice(0, LIMITS.disks);
  if (inScope.length <= LIMITS.disks) return selected;

  const tooMany = `the machine has ${inScope.length} disks and only ${LIMITS.disks} can be reported: detach the rest`;
  return selected.map((disk, index) =>
    index < LIMITS.disks - 1 ? disk : { ...disk, fault: tooMany, open: () => Promise.reject(new Error(tooMany)) },
  );
}
