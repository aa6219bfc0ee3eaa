import type { DiskSelector, Server, WipedDisk } from "@ingot/api";
import { recordsOf, type Holder } from "./records.ts";
import type { PlannedDisk, Sparing } from "./wipe-plan-record.ts";
import { wipePolicyOf } from "./wipe-policy.ts";

/** A disk as `spec.hardware` lists it, with what else the agent said of it. */
export interface SeenDisk {
  deviceName?: string;
  serialNumber?: string;
  wwid?: string;
  path?: string;
  productName?: string;
  type?: string;
  size?: number;
  usb?: boolean;
  raidVolume?: boolean;
  /** Why no wipe can cover it, if none can. */
  skipReason?: string;
  blank?: boolean;
}

const GIB = 2 ** 30;

// Tools pad and capitalise these differently, and a selector that misses its disk loses data.
const plain = (text = ""): string => text.trim().replace(/\s+/g, " ").toLowerCase();

const spellings = {
  serialNumber: plain,
  wwid: (text?: string) => plain(text).replace(/^(naa\.|eui\.|0x)/, ""),
  path: (text?: string) => plain(text).replace("/dev/disk/by-path/", ""),
  productName: plain,
  type: plain,
};

export function isSelected(disk: SeenDisk, selector: DiskSelector): boolean {
  const { size = 0 } = disk;
  const { minSizeGiB = 0, maxSizeGiB = Infinity } = selector;
  const agrees = Object.entries(spellings).every(([name, spelled]) => {
    const fact = name as keyof typeof spellings;
    return selector[fact] === undefined || spelled(selector[fact]) === spelled(disk[fact]);
  });
  return agrees && size > 0 && size >= minSizeGiB * GIB && size <= maxSizeGiB * GIB;
}

/** NVMe namespaces and RAID volumes share a serial, so that counts only where a WWID is missing. */
export function isSameDisk(a: SeenDisk, b: SeenDisk): boolean {
  if (a.wwid && b.wwid) return a.wwid === b.wwid;
  return !!a.serialNumber && a.serialNumber === b.serialNumber && a.size === b.size;
}

/** What a wipe does with each disk, in the same order. */
export function planDisks(disks: SeenDisk[], { keep, usb: wipesUsb }: Sparing): PlannedDisk[] {
  const selected = disks.filter((disk) => keep.some((selector) => isSelected(disk, selector)));
  const fateOf = (disk: SeenDisk): Pick<PlannedDisk, "fate" | "reason"> => {
    const { skipReason } = disk;
    const isKept = selected.some((each) => each === disk || isSameDisk(each, disk));
    // A read-only disk still has its data, so keeping it says who may get the server.
    if (isKept && (!skipReason || skipReason === "ReadOnly")) return { fate: "Kept", reason: "Selected" };
    if (skipReason) return { fate: "Skipped", reason: skipReason };
    if (disk.usb && !wipesUsb) return { fate: disk.blank ? "Skipped" : "Kept", reason: "USB" };
    return { fate: "Wiped" };
  };
  return disks.map((disk) => ({
    deviceName: disk.deviceName ?? "",
    ...fateOf(disk),
    ...(disk.usb && { usb: true }),
    ...(disk.raidVolume && { raidVolume: true }),
  }));
}

/** The disks whose content says nothing about whether the server is clean, since no wipe is meant to clear it. */
export function disksLeftAlone(server: Server, disks: SeenDisk[]): string[] {
  const { clean, kept } = recordsOf(server);
  // Until a wipe has left them alone, nobody knows whose data they hold, or that the machine does not run from them.
  if (!server.spec.accepted || !(clean ?? kept)) return [];
  const now = wipePolicyOf(server);
  // The classes' policy went with the order, so the clean mark remembers it.
  const then = clean?.spared;
  const sparing = then ? { keep: [...now.keep, ...then.keep], usb: then.usb } : now;
  return planDisks(disks, sparing).flatMap(({ deviceName, fate }) => (fate === "Wiped" ? [] : deviceName));
}

const count = (disks: WipedDisk[], test: (disk: WipedDisk) => boolean): number => disks.filter(test).length;

/** A USB disk that was passed over may be somebody's stick, which nobody misses and which stands in for no other. */
export const countAccounted = (disks: WipedDisk[]): number =>
  count(disks, ({ outcome, reason }) => outcome === "Wiped" || (outcome === "Kept" && reason !== "USB"));

/** What a hand-out records of the last wipe's disks, so that the next wipe can tell if one is missing. */
export function disksHandedOut(disks: WipedDisk[]): Pick<Holder, "disks" | "usbDisks"> {
  const usbDisks = count(disks, ({ outcome, reason, usb }) => !!usb && outcome !== "Skipped" && reason !== "USB");
  return { disks: countAccounted(disks), usbDisks };
}

/** How many of the disks that were handed out a wipe has found again. */
export function disksReturned({ usbDisks = Infinity }: Holder, disks: WipedDisk[]): number {
  const passedOver = count(disks, ({ outcome, reason }) => outcome !== "Failed" && reason === "USB");
  return countAccounted(disks) + Math.min(passedOver, usbDisks);
}
