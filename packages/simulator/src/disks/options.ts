import type { HostDisk } from "@ingot/agent-core";
import type { AtaOptions } from "./ata-drive.ts";
import type { SecureErase } from "./medium.ts";
import type { NvmeOptions } from "./nvme-drive.ts";

/** Ways in which disks fail. Each can be changed while the disk is in use. */
export interface DiskQuirks {
  /** Says yes to writes and discards, and does nothing. */
  dropsWrites: boolean;
  failsWrites: boolean;
  cannotOpen: boolean;
  readOnly: boolean;
  /** These calls wait for as long as the switch names them. */
  hangsOn: "writes" | "reads" | "erases" | "nothing";
  writeDelayMs: number;
  secureErase: SecureErase;
}

export interface DiskOptions extends Partial<DiskQuirks>, AtaOptions, NvmeOptions {
  /** The default is 8 MiB. */
  sizeBytes?: number;
  sectorSize?: number;
  /** The default is "ssd", which like "hdd" is SATA. */
  type?: HostDisk["type"];
  vendor?: string;
  model?: string;
  /** NVMe disks with the same serial are namespaces of one drive, which has the first one's erases. */
  serial?: string;
  /** Disks with the same WWID are paths to one disk. */
  wwid?: string;
  usb?: boolean;
  /** A RAID controller makes it, and takes an erase as if it were a drive. */
  raidVolume?: boolean;
  /** Whether a discard zeroes its range. By default it does on a disk of up to 64 MiB that is no "hdd". */
  discards?: boolean;
}

export const NO_QUIRKS: DiskQuirks = {
  dropsWrites: false,
  failsWrites: false,
  cannotOpen: false,
  readOnly: false,
  hangsOn: "nothing",
  writeDelayMs: 0,
  secureErase: "supported",
};
