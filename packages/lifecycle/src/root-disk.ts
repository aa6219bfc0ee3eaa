import type { DiskSelector, Server } from "@ingot/api";
import { isSameDisk, isSelected, planDisks, type SeenDisk } from "./kept-disks.ts";
import { strayEntry } from "./wipe-plan.ts";
import type { Sparing } from "./wipe-plan-record.ts";

interface RootDiskFault {
  reason: "NoRootDisk" | "AmbiguousRootDisk" | "WipePolicyInvalid";
  message: string;
}

const disksNamed = 6;

export function describeDisk({ deviceName = "?", serialNumber, path, size = 0 }: SeenDisk): string {
  const facts = [
    serialNumber && `serial ${serialNumber}`,
    path && `path ${path}`,
    `${(size / 2 ** 30).toFixed(1)} GiB`,
  ];
  return `${deviceName} (${facts.filter(Boolean).join(", ")})`;
}

function listed(disks: SeenDisk[]): string {
  const more = disks.length > disksNamed ? ` and ${disks.length - disksNamed} more` : "";
  return disks.slice(0, disksNamed).map(describeDisk).join(", ") + more;
}

/** `usable` are the disks that a release would wipe. Names swap between boots, so there is no "first disk" to guess. */
function chooseRootDisk(all: SeenDisk[], usable: SeenDisk[], hints?: DiskSelector): SeenDisk | RootDiskFault {
  const fits = (disk: SeenDisk): boolean => !hints || isSelected(disk, hints);
  const matches = usable.filter(fits);
  const [first] = matches;
  const asked = hints ? `rootDevice ${JSON.stringify(hints)}` : "With no rootDevice, the install";
  if (first && matches.every((disk) => disk === first || (!!disk.wwid && isSameDisk(disk, first)))) return first;
  if (first) {
    const remedy = "Set a rootDevice that only one matches, on the claim, the Server or the class.";
    return { reason: "AmbiguousRootDisk", message: `${asked} matches ${listed(matches)}. ${remedy}` };
  }
  const barred = all.filter(fits);
  const found = barred.length > 0 ? `only ${listed(barred)}, which the wipe policy keeps or passes over` : "no disk";
  const remedy = usable.length > 0 ? `Choose one of ${listed(usable)}.` : "Add a disk, or change the wipe policy.";
  return { reason: "NoRootDisk", message: `${asked} matches ${found}. ${remedy}` };
}

/** The root disk, and all that an install may write to. */
export function chooseDisks(
  server: Server,
  disks: SeenDisk[],
  sparing: Sparing,
  hints: DiskSelector | undefined,
): { root: SeenDisk; usable: SeenDisk[] } | RootDiskFault {
  const stray = strayEntry(server, disks);
  if (stray) return { reason: "WipePolicyInvalid", message: `The Server's ${stray.summary}.` };
  const fates = planDisks(disks, sparing);
  const usable = disks.filter((_, at) => fates[at]?.fate === "Wiped");
  const root = chooseRootDisk(disks, usable, hints);
  return "reason" in root ? root : { root, usable };
}
