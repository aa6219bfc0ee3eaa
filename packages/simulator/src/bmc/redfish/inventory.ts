import type { BmcInventory } from "@ingot/bmc";
import { collection, link, paths, type Json, type Tree, type Wiring } from "./tree.ts";

const ownPort = { MACAddress: "02:00:00:00:B3:C0" };
const usbLink = {
  MACAddress: "02:00:00:00:B3:C1",
  Links: { HostInterface: link(`${paths.manager}/HostInterfaces/1`) },
};
const emptySlot = { Status: { State: "Absent" } };
const under = (name: string): string => `${paths.system}/${name}`;

const nameplate = (part: BmcInventory["system"]): Json => ({
  Manufacturer: part.manufacturer,
  Model: part.productName,
  SerialNumber: part.serialNumber,
});

/** The machine's parts: what the System and the Manager say themselves, and the resources below them. */
export function inventory({ chassis, quirks }: Wiring): { system: Json; manager: Json; tree: Tree } {
  const machine = chassis.describe();
  const ports = machine.interfaces
    .filter((_, index) => quirks.listsNic(index))
    .map(({ mac }) => ({ MACAddress: mac.toUpperCase() }));
  return {
    system: {
      ...nameplate(machine.system),
      SKU: machine.system.skuNumber,
      BiosVersion: machine.firmware.bios,
      ProcessorSummary: { Count: machine.processors.length, Model: machine.processors[0]?.productName },
      MemorySummary: { TotalSystemMemoryGiB: (machine.memorySize ?? 0) / 1024 },
      ...Object.fromEntries(
        ["EthernetInterfaces", "Processors", "Memory", "Storage"].map((name) => [name, link(under(name))]),
      ),
    },
    manager: { FirmwareVersion: machine.firmware.bmc, EthernetInterfaces: link(`${paths.manager}/EthernetInterfaces`) },
    tree: {
      ...collection(`${paths.manager}/EthernetInterfaces`, [ownPort]),
      ...collection(under("EthernetInterfaces"), [...ports, ...(quirks.listsBmcNics ? [ownPort, usbLink] : [])]),
      ...(quirks.listsParts && parts(machine)),
    },
  };
}

function parts({ processors, memoryModules, disks }: BmcInventory): Tree {
  const drivesPath = under("Storage/1/Drives");
  const cpus = processors.map((cpu) => ({
    ...nameplate(cpu),
    ProcessorType: "CPU",
    OperatingSpeedMHz: cpu.speed,
    TotalCores: cpu.coreCount,
    TotalThreads: cpu.threadCount,
  }));
  const modules = memoryModules.map((module) => ({
    ...nameplate(module),
    MemoryDeviceType: module.type,
    CapacityMiB: module.size,
    OperatingSpeedMhz: module.speed,
  }));
  const drives = disks.map((disk) => ({
    ...nameplate(disk),
    CapacityBytes: disk.size,
    MediaType: disk.type === "HDD" ? "HDD" : "SSD",
    Protocol: disk.type === "NVMe" ? "NVMe" : "SATA",
  }));
  return {
    ...collection(under("Processors"), [...cpus, emptySlot, { ProcessorType: "FPGA" }]),
    ...collection(under("Memory"), [...modules, emptySlot]),
    ...collection(under("Storage"), [{ Drives: drives.map((_, index) => link(`${drivesPath}/${index + 1}`)) }]),
    ...collection(drivesPath, drives),
  };
}
