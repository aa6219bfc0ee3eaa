import { createHash } from "node:crypto";
import type { Hardware } from "@ingot/api";
import { noDisks, noUuid, withoutZeros, type Identity } from "@ingot/lifecycle";
import { DiskType, SkipReason } from "@ingot/proto";
import type { Inventory } from "./requests.ts";

export const diskTypes: Record<number, string> = {
  [DiskType.SSD]: "SSD",
  [DiskType.HDD]: "HDD",
  [DiskType.NVME]: "NVMe",
  [DiskType.SD]: "SD",
};

const unusable: Record<number, string> = {
  [SkipReason.ZERO_SIZE]: "Empty",
  [SkipReason.READ_ONLY]: "ReadOnly",
  [SkipReason.OPTICAL]: "Optical",
  [SkipReason.VIRTUAL_MEDIA]: "VirtualMedia",
};

const gpuVendors: Record<string, string> = { "10de": "nvidia", "1002": "amd", "8086": "intel" };

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function hardwareOf(inventory: Inventory): Hardware {
  const { system, processors, memoryModules, disks, interfaces, links, pciDevices, gpus, firmware, tpmVersion } =
    inventory;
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
      devices: disks.map(
        ({ type, sizeBytes, model, serial, deviceName, uuid, wwid, path, firmwareVersion, skipReason }) => ({
          type: diskTypes[type] ?? "Unknown",
          size: sizeBytes,
          productName: model,
          serialNumber: serial,
          deviceName,
          uuid,
          wwid,
          path,
          firmwareVersion,
          unusable: unusable[skipReason],
        }),
      ),
    },
    network: {
      interfaceCount: interfaces.length,
      interfaces: interfaces.map(({ flags, ...rest }) => {
        const link = links.find(({ mac }) => mac === rest.mac);
        return { ...rest, flags: flags.join("|"), speed: link?.speedMbps, lldp: link?.neighbor };
      }),
    },
    pciDevices,
    gpus: gpus.map(({ address, vendorId, deviceId }) => ({
      address,
      vendorId,
      deviceId,
      vendor: gpuVendors[vendorId] ?? vendorId,
    })),
    firmware,
    tpm: tpmVersion ? { version: tpmVersion } : undefined,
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
  /** As `fingerprintOf` gives it. */
  endorsementKey?: string | undefined;
}

export const fingerprintOf = (key: Uint8Array): string => `sha256:${createHash("sha256").update(key).digest("hex")}`;

export function sightingOf(inventory: Inventory): Sighting {
  const { hostname, endorsementKey: key } = inventory;
  const endorsementKey = key.length > 0 ? fingerprintOf(key) : undefined;
  return {
    identity: identityOf(inventory),
    hostname,
    hardware: hardwareOf(inventory),
    found: findingOf(inventory),
    endorsementKey,
  };
}
