import type { BmcInventory } from "@ingot/bmc";
import type { SimulatedDisk } from "../disks/disk.ts";
import type { Hardware } from "../hardware.ts";

const diskTypes: Partial<Record<string, "HDD" | "SSD" | "NVMe">> = { hdd: "HDD", ssd: "SSD", nvme: "NVMe" };

/** What firmware tells the BMC of the machine. */
export function describeHardware(hardware: Hardware, disks: readonly SimulatedDisk[]): BmcInventory {
  const { system, bios, processors, memoryDevices } = hardware.smbios;
  const { uuid, family: _, ...nameplate } = system;
  const modules = memoryDevices.filter(({ populated }) => populated);
  return {
    uuid,
    system: nameplate,
    processors: processors
      .filter(({ populated }) => populated)
      .map(({ manufacturer, version, currentSpeedMhz, coreCount, threadCount }) => ({
        manufacturer,
        productName: version,
        speed: currentSpeedMhz,
        coreCount,
        threadCount,
      })),
    memorySize: modules.reduce((sum, { sizeMb }) => sum + sizeMb, 0),
    memoryModules: modules.map(({ manufacturer, partNumber, serialNumber, type, sizeMb, speedMts }) => ({
      manufacturer,
      productName: partNumber,
      serialNumber,
      type,
      size: sizeMb,
      speed: speedMts,
    })),
    disks: disks.map(({ serial, sizeBytes }, index) => ({
      serialNumber: serial,
      productName: hardware.disks[index]?.model,
      type: diskTypes[hardware.disks[index]?.type ?? "ssd"],
      size: sizeBytes,
    })),
    interfaces: hardware.macs.map((mac) => ({ mac })),
    firmware: { bios: bios.version, bmc: "1.00" },
    bootMode: hardware.firmware === "bios" ? "bios" : "uefi",
  };
}
