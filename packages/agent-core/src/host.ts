import type { IpmiTransport } from "@ingot/bmc";
import type { Files } from "@ingot/disk-image";
import type { TpmPort } from "@ingot/tpm";
import type { Drive } from "./disks/drive.ts";

/** All that the agent needs from a machine. A host reports facts; what to make of them is the agent's business. */
export interface Host {
  /** The text of /proc/cmdline. */
  commandLine(): Promise<string>;
  /** The SMBIOS entry point followed by the table, or the table alone. Undefined if the firmware has none. */
  smbios(): Promise<Uint8Array | undefined>;
  hostname(): Promise<string>;
  /** Every Ethernet interface as it is now. Called every few seconds, to notice new addresses. */
  interfaces(): Promise<HostInterface[]>;
  /** The LLDP frames that have arrived since the last call. */
  lldpFrames(): Promise<LldpFrame[]>;
  platform(): Promise<HostPlatform>;
  /** Every whole disk as it is now, even one that cannot be wiped. No partitions, and no loop, RAM or mapped devices. */
  disks(): Promise<HostDisk[]>;
  /** The in-band channel to the BMC, or undefined if there is none. Called only during a wipe. */
  ipmi(): Promise<IpmiTransport | undefined>;
  /** The address to reach this server from, where it is not for the kernel to choose. */
  sourceAddress?: (server: string) => string | undefined;
  /** Undefined on a machine with a BIOS. Called only to add a boot entry. */
  efiVariables?(): Promise<EfiVariables | undefined>;
  kexec?: Kexec;
  /** Undefined unless it has a TPM 2.0. Called once. */
  tpm?(): Promise<TpmPort | undefined>;
  /** The machine's private key in PEM, if it has one. Called only when a policy asks for it. */
  machineKey?(): Promise<string | undefined>;
  /** Restarts the machine. The agent has stopped using the disks by then, and returns when this does. */
  reboot(): Promise<void>;
  /** Shows one line, free of secrets and control characters, on the console. */
  log(message: string): void;
}

/** UEFI's global variables, without their attributes. */
export interface EfiVariables {
  names(): Promise<string[]>;
  read(name: string): Promise<Buffer | undefined>;
  /** In the order given. */
  write(variables: Record<string, Buffer>): Promise<void>;
}

export interface Kexec {
  load(boot: {
    kernel: AsyncIterable<Uint8Array>;
    initrds: AsyncIterable<Uint8Array>[];
    commandLine: string;
  }): Promise<void>;
  /** Leaves the machine to what was loaded, as `reboot` leaves it to the firmware. */
  start(): Promise<void>;
}

/** A partition. */
export interface Volume {
  number: number;
  /** Mounts it read-only for the length of `use`. Undefined if it holds no file system that the host knows. */
  browse<T>(use: (files: Files) => Promise<T>): Promise<T | undefined>;
}

export interface HostInterface {
  index: number;
  name: string;
  /** With colons. */
  mac: string;
  mtu: number;
  /** Such as "up" and "broadcast". */
  flags: string[];
  /** In CIDR form. */
  addresses: string[];
  /** The kernel made the MAC up, so it differs at the next boot. */
  randomMac?: boolean;
  /** Attached by USB, as a BMC's link to its host is. */
  usb?: boolean;
  /** 0 without a link, and where the driver does not say. */
  speedMbps?: number;
  driver?: string;
  firmwareVersion?: string;
}

export interface LldpFrame {
  /** Of the interface that it arrived on. */
  index: number;
  /** With its Ethernet header. */
  frame: Uint8Array;
}

export interface HostPlatform {
  bootMode: "uefi" | "bios";
  /** Undefined if that cannot be told. */
  secureBoot: boolean | undefined;
  /** "2.0" or "1.2". Empty if there is no TPM. */
  tpmVersion: string;
  /** Every physical function, bridges included. */
  pciDevices: HostPciDevice[];
}

export interface HostPciDevice {
  address: string;
  /** Class, subclass and programming interface, such as 0x010802 for NVMe. */
  classCode: number;
  vendorId: number;
  deviceId: number;
  /** Empty if none is bound. */
  driver: string;
}

export interface HostDisk {
  /** Such as "/dev/sda". */
  deviceName: string;
  type: "ssd" | "hdd" | "nvme" | "sd" | "optical" | "unknown";
  sizeBytes: number;
  /** Text that the disk does not have is empty. */
  vendor: string;
  model: string;
  serial: string;
  wwid: string;
  uuid: string;
  /** Where it is attached, such as "pci-0000:00:17.0-ata-1". */
  path?: string;
  firmwareVersion?: string;
  readOnly: boolean;
  /** Attached by USB. With the vendor and model, this tells a BMC's virtual media from a real disk. */
  usb: boolean;
  /** The driver of its SCSI controller, such as "megaraid_sas". */
  driver?: string;
  /** Absent unless it speaks ATA or NVMe. */
  drive?: Drive;
  /** Usually a call of `openBlockDevice`. */
  open(access: "read" | "write"): Promise<BlockDevice>;
  /** Its partitions as they are now. Called only after an install, when the disk is closed. */
  volumes?(): Promise<Volume[]>;
}

/**
 * An open disk that takes one call at a time. Offsets and lengths are multiples of the sector size.
 * A call transfers every byte or rejects, and a read comes from the device, never from the page cache.
 */
export interface BlockDevice {
  readonly sizeBytes: number;
  /** The logical sector size, in which partition tables count. */
  readonly sectorSize: number;
  read(target: Uint8Array, offset: number): Promise<void>;
  write(data: Uint8Array, offset: number): Promise<void>;
  /** Tells the device that a range is unused. Absent, or rejects, where that is not supported. */
  discard?(offset: number, length: number): Promise<void>;
  /** Makes a range read as zeros, by the quickest way that the device has. */
  zeroOut?(offset: number, length: number): Promise<void>;
  /** Resolves once the device has emptied its write cache. */
  flush(): Promise<void>;
  close(): Promise<void>;
}
