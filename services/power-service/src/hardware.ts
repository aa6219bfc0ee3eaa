import { hardwareLimits, type Hardware } from "@ingot/api";
import type { BmcInventory } from "@ingot/bmc";
import { parseMac, parseUuid } from "@ingot/lifecycle";

/** Every service caches every Server. */
const mostItems = 128;
const mostInt32 = 2 ** 31 - 1;

const short = (text: string | undefined): string | undefined => text?.slice(0, hardwareLimits.text).toWellFormed();

/** Undefined for what the API server would refuse, and for zero, which an agent leaves out too. */
function count(value: number | undefined, most = mostInt32): number | undefined {
  return value !== undefined && value >= 1 && value <= most ? Math.floor(value) : undefined;
}

const sum = (values: (number | undefined)[]): number => values.reduce<number>((total, each) => total + (each ?? 0), 0);

const gib = (amount: number): string | undefined => count(amount)?.toString().concat(" GB");

function computeOf(inventory: BmcInventory): Hardware["compute"] {
  const processors = inventory.processors.slice(0, mostItems).map(({ speed, coreCount, threadCount, ...part }) => ({
    ...part,
    speed: count(speed),
    coreCount: count(coreCount),
    threadCount: count(threadCount),
  }));
  if (processors.length === 0) return undefined;
  return {
    totalCoreCount: count(sum(processors.map(({ coreCount }) => coreCount))),
    totalThreadCount: count(sum(processors.map(({ threadCount }) => threadCount))),
    processorCount: processors.length,
    processors,
  };
}

function memoryOf({ memoryModules, memorySize }: BmcInventory): Hardware["memory"] {
  const modules = memoryModules
    .slice(0, mostItems)
    .map(({ size, speed, ...part }) => ({ ...part, size: count(size), speed: count(speed) }));
  const totalSize = gib(Math.max(memorySize ?? 0, sum(modules.map(({ size }) => size))) / 1024);
  if (modules.length === 0) return totalSize === undefined ? undefined : { totalSize };
  return { totalSize, moduleCount: modules.length, modules };
}

function storageOf({ disks }: BmcInventory): Hardware["storage"] {
  const devices = disks.slice(0, mostItems).map(({ type, size, productName, serialNumber, firmwareVersion }) => ({
    type: type ?? "Unknown",
    size: count(size, Number.MAX_SAFE_INTEGER),
    productName,
    serialNumber,
    firmwareVersion: short(firmwareVersion),
  }));
  if (devices.length === 0) return undefined;
  return { totalSize: gib(sum(devices.map(({ size }) => size)) / 2 ** 30), deviceCount: devices.length, devices };
}

function networkOf(inventory: BmcInventory): Hardware["network"] {
  const interfaces = inventory.interfaces
    .map(({ mac, speedMbps }) => ({ mac: parseMac(mac), speed: count(speedMbps) }))
    .filter(({ mac }) => mac !== undefined)
    .slice(0, mostItems);
  return interfaces.length > 0 ? { interfaceCount: interfaces.length, interfaces } : undefined;
}

/** A part that the BMC lists nothing of is left out, since many list nothing while the machine is off. */
export function hardwareOf(inventory: BmcInventory): Hardware {
  const { uuid = "", system, firmware, bootMode, secureBoot, tpmVersion } = inventory;
  return {
    system: { ...system, uuid: parseUuid(uuid) },
    compute: computeOf(inventory),
    memory: memoryOf(inventory),
    storage: storageOf(inventory),
    network: networkOf(inventory),
    firmware: { biosVersion: short(firmware.bios), bmcVersion: short(firmware.bmc), bootMode, secureBoot },
    tpm: tpmVersion && { version: tpmVersion },
  };
}
