import type { Hardware } from "@ingot/api";
import { noDisks, type Identity } from "@ingot/lifecycle";
import { DiskType, SkipReason } from "@ingot/proto";
import type { Inventory } from "./requests.ts";

export const diskTypes: Record<number, string> = {
  [DiskType.SSD]: "SSD",
  [DiskType.HDD]: "HDD",
  [DiskType.NVME]: "NVMe",
  [DiskType.SD]: "SD",
};

/** Stored for a machine without a UUID, so that its derived name is never taken for one. */
export const noUuid = "00000000-0000-0000-0000-000000000000";

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Sidero leaves zero values out, and classes written for it compare against what is left. */
export function withoutZeros(hardware: Hardware): Hardware {
  const isZero = (value: unknown): boolean =>
    value === "" || value === 0 || (Array.isArray(value) && value.length === 0);
  return JSON.parse(JSON.stringify(hardware, (_, value: unknown) => (isZero(value) ? undefined : value))) as Hardware;
}

export function hardwareOf({ system, processors, memoryModules, disks, interfaces }: Inventory): Hardware {
  return withoutZeros({
    system: { ...system, uuid: system?.uuid ? system.uuid.toLowerCase() : noUuid },
    compute: {
      totalCoreCount: sum(processors.map(({ coreCount }) => coreCount)),
      totalThreadCount: sum(processors.map(({ threadCount }) => threadCount)),
      processorCount: processors.length,
      processors: processors.map(({ speedMhz, ...rest }) => ({ ...rest, speed: speedMhz })),
    },
    memory: {
      totalSize: `${Math.floor(sum(memoryModules.map(({ sizeMb }) => sizeMb)) / 1024)} GB`,
      moduleCount: memoryModules.length,
      modules: memoryModules.map(({ sizeMb, speedMts, ...rest }) => ({ ...rest, size: sizeMb, speed: speedMts })),
    },
    storage: {
      totalSize: `${Math.floor(sum(disks.map(({ sizeBytes }) => sizeBytes)) / 2 ** 30)} GB`,
      deviceCount: disks.length,
      devices: disks.map(({ type, sizeBytes, model, serial, deviceName, uuid, wwid }) => ({
        type: diskTypes[type] ?? "Unknown",
        size: sizeBytes,
        productName: model,
        serialNumber: serial,
        deviceName,
        uuid,
        wwid,
      })),
    },
    network: {
      interfaceCount: interfaces.length,
      interfaces: interfaces.map(({ flags, ...rest }) => ({ ...rest, flags: flags.join("|") })),
    },
  });
}

export function identityOf({ system, interfaces }: Inventory): Identity {
  return { uuid: system?.uuid ?? "", macs: interfaces.map(({ mac }) => mac) };
}

const disksNamed = 4;

/** What the disks hold, for people. Undefined if all are blank. */
export function findingOf({ disks }: Inventory): string | undefined {
  if (disks.every(({ skipReason }) => skipReason !== SkipReason.UNSPECIFIED)) return noDisks;
  const found = disks.flatMap(({ content, deviceName }) => (content ? `${content.slice(0, 80)} on ${deviceName}` : []));
  const more = found.length > disksNamed ? ` and data on ${found.length - disksNamed} more disks` : "";
  return found.length > 0 ? found.slice(0, disksNamed).join(", ") + more : undefined;
}

/** A machine as an agent of either kind describes it. */
export interface Sighting {
  identity: Identity;
  hostname: string;
  hardware: Hardware;
  /** Undefined if the disks are blank. */
  found: string | undefined;
}

export function sightingOf(inventory: Inventory): Sighting {
  const { hostname } = inventory;
  return { identity: identityOf(inventory), hostname, hardware: hardwareOf(inventory), found: findingOf(inventory) };
}
