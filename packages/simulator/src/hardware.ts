import { createHash } from "node:crypto";
import type { HostPciDevice } from "@ingot/agent-core";
import {
  buildSmbios,
  decodeUuid,
  type MemoryDevice,
  type Processor,
  type Smbios,
  type SmbiosVersion,
  type System,
} from "@ingot/smbios";
import type { DiskOptions } from "./disks/disk.ts";
import { withDefaults } from "./with-defaults.ts";

export type Firmware = "bios" | "uefi" | "uefi-http";

/** Whatever is left out is made up once, differently for each machine, and stays the same from then on. */
export interface HardwareOptions {
  /** Taken as it is, even if it is a placeholder or another machine has it. */
  uuid?: string;
  hostname?: string;
  /** The default is "uefi". */
  firmware?: Firmware;
  /** One for each NIC. The default is two NICs. */
  macs?: string[];
  system?: Partial<Omit<System, "uuid">>;
  processors?: Partial<Processor>[];
  memory?: Partial<MemoryDevice>[];
  /** The default is one blank disk. */
  disks?: DiskOptions[];
  smbiosVersion?: SmbiosVersion;
  biosVersion?: string;
  /** The default is "2.0". */
  tpm?: "2.0" | "1.2" | "none";
  /** How many it has, beside its BMC's display. */
  gpus?: number;
}

export interface Hardware {
  hostname: string;
  firmware: Firmware;
  macs: string[];
  smbios: Smbios;
  smbiosTable: Uint8Array;
  tpmVersion: string;
  pciDevices: HostPciDevice[];
  disks: (DiskOptions & { serial: string })[];
}

/** Only the hardware among a machine's options, with `changes` on top. */
export function mergeHardware(base: HardwareOptions, changes: HardwareOptions): HardwareOptions {
  const { uuid, hostname, firmware, macs, system, processors, memory, disks, smbiosVersion } = base;
  const parts = { biosVersion: base.biosVersion, tpm: base.tpm, gpus: base.gpus };
  return withDefaults(
    { uuid, hostname, firmware, macs, system, processors, memory, disks, smbiosVersion, ...parts },
    changes,
  );
}

export function resolveHardware(seed: string, options: HardwareOptions): Hardware {
  const serial = (part: string): string => madeUp(seed, part).toString("hex", 0, 5).toUpperCase();
  const version = options.smbiosVersion ?? { major: 3, minor: 3 };
  const system = withDefaults(
    {
      manufacturer: "Ingot",
      productName: "Simulated Server",
      version: "1.0",
      serialNumber: serial("system"),
      skuNumber: "SIM-1",
      family: "Simulator",
    },
    options.system,
  );
  const smbios: Smbios = {
    version,
    bios: { vendor: "Ingot", version: options.biosVersion ?? "1.0", releaseDate: "01/01/2026" },
    system: { ...system, uuid: options.uuid ?? decodeUuid(madeUp(seed, "uuid").subarray(0, 16), version) },
    board: { manufacturer: system.manufacturer, productName: "Board", version: "1.0", serialNumber: serial("board") },
    processors: (options.processors ?? [{}]).map((given, i) => withDefaults(processor(i), given)),
    memoryDevices: (options.memory ?? [{}, {}]).map((given, i) => withDefaults(dimm(i, serial(`dimm ${i}`)), given)),
    firmwareComponents: [],
  };

  const macs = (options.macs ?? [0, 1].map((nic) => madeUpMac(seed, nic))).map((mac) => mac.toLowerCase());
  if (macs.length === 0 || !macs.every((mac) => /^[\da-f]{2}(:[\da-f]{2}){5}$/.test(mac))) {
    throw new RangeError(`A machine needs one or more MACs such as 52:54:00:12:34:56, not ${JSON.stringify(macs)}`);
  }
  return {
    hostname: options.hostname ?? `sim-${serial("system").slice(0, 6).toLowerCase()}`,
    firmware: options.firmware ?? "uefi",
    macs,
    smbios,
    smbiosTable: buildSmbios(smbios),
    tpmVersion: options.tpm === "none" ? "" : (options.tpm ?? "2.0"),
    pciDevices: pciBus(macs.length, options.gpus ?? 0),
    disks: (options.disks ?? [{}]).map((disk: DiskOptions, i) => ({
      ...disk,
      serial: disk.serial ?? serial(`disk ${i}`),
    })),
  };
}

export function madeUpAddress(seed: string): string {
  const [b = 0, c = 0, d = 0] = madeUp(seed, "address");
  return `10.${b}.${c}.${1 + (d % 254)}/8`;
}

function madeUp(seed: string, part: string): Buffer {
  return createHash("sha256").update(`${seed} ${part}`).digest();
}

function madeUpMac(seed: string, nic: number): string {
  const locallyAdministered = 0x02;
  const bytes = [locallyAdministered, ...madeUp(seed, `nic ${nic}`).subarray(0, 5)];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(":");
}

function processor(index: number): Processor {
  return {
    socket: `CPU${index + 1}`,
    populated: true,
    manufacturer: "Ingot",
    version: "Simulated 16-Core Processor",
    serialNumber: "",
    maxSpeedMhz: 3600,
    currentSpeedMhz: 2400,
    coreCount: 16,
    threadCount: 32,
  };
}

function dimm(index: number, serialNumber: string): MemoryDevice {
  return {
    locator: `DIMM${index + 1}`,
    populated: true,
    manufacturer: "Ingot",
    partNumber: "SIM-32G",
    serialNumber,
    type: "DDR5",
    sizeMb: 32_768,
    speedMts: 4800,
    configuredSpeedMts: 4800,
  };
}

function pciBus(nics: number, gpus: number): HostPciDevice[] {
  type Device = Omit<HostPciDevice, "address">;
  const hostBridge = { classCode: 0x060000, vendorId: 0x8086, deviceId: 0x09a2, driver: "" };
  const bmcDisplay = { classCode: 0x030000, vendorId: 0x1a03, deviceId: 0x2000, driver: "" };
  const nic = { classCode: 0x020000, vendorId: 0x8086, deviceId: 0x159b, driver: "ice" };
  const gpu = { classCode: 0x030200, vendorId: 0x10de, deviceId: 0x2330, driver: "" };
  return [hostBridge, bmcDisplay, ...Array<Device>(nics).fill(nic), ...Array<Device>(gpus).fill(gpu)].map(
    (device, bus) => ({ ...device, address: `0000:${bus.toString(16).padStart(2, "0")}:00.0` }),
  );
}
