import type { Server } from "@ingot/api";
import { disksLeftAlone, type SeenDisk } from "@ingot/lifecycle";
import { SkipReason } from "@ingot/proto";
import { diskTypes, findingOf } from "./hardware.ts";
import type { Inventory } from "./requests.ts";

export const skipReasons: Record<number, string> = {
  [SkipReason.ZERO_SIZE]: "ZeroSize",
  [SkipReason.READ_ONLY]: "ReadOnly",
  [SkipReason.OPTICAL]: "Optical",
  [SkipReason.VIRTUAL_MEDIA]: "VirtualMedia",
};

/** An agent's disks in the terms of a wipe policy. */
export function seenDisksOf(disks: Inventory["disks"]): SeenDisk[] {
  return disks.map(
    ({ deviceName, serial, wwid, path, model, type, sizeBytes, usb, raidVolume, skipReason, content }) => ({
      ...{ deviceName, serialNumber: serial, wwid, path, productName: model, type: diskTypes[type], size: sizeBytes },
      ...{ usb, raidVolume, skipReason: skipReasons[skipReason], blank: content === "" },
    }),
  );
}

/** What the disks that a wipe of this Server covers hold. Undefined if all are blank. */
export function findingFor(server: Server, inventory: Inventory): string | undefined {
  const leftAlone = disksLeftAlone(server, seenDisksOf(inventory.disks));
  return findingOf({
    ...inventory,
    disks: inventory.disks.filter(({ deviceName }) => !leftAlone.includes(deviceName)),
  });
}
