import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, truncateSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { openBlockDevice } from "../disks/block-device.ts";
import type { BlockDevice, HostDisk } from "../host.ts";

export const MIB = 1024 * 1024;

export interface FileDisk extends HostDisk {
  file: string;
  /** The access of each open so far. */
  opened: string[];
  /** Replaces some of the device's methods, from the next open on. */
  tamper: (device: BlockDevice) => Partial<BlockDevice>;
  put(data: Uint8Array | string, offset: number): void;
  get(offset?: number, length?: number): Buffer;
  isZero(offset?: number, length?: number): boolean;
}

/** A blank disk on a sparse file. */
export function fileDisk(dir: string, facts: Partial<HostDisk> & { sectorSize?: number } = {}): FileDisk {
  const { sizeBytes = 8 * MIB, sectorSize } = facts;
  const path = join(dir, randomUUID());
  writeFileSync(path, "");
  truncateSync(path, sizeBytes);
  const withFile = (use: (fd: number) => void): void => {
    const fd = openSync(path, "r+");
    use(fd);
    closeSync(fd);
  };

  const disk: FileDisk = {
    ...{ deviceName: "/dev/sda", type: "ssd", vendor: "", model: "Disk", serial: "S1", wwid: "", uuid: "" },
    ...{ file: path, sizeBytes, readOnly: false, usb: false, opened: [], tamper: () => ({}) },
    async open(access) {
      disk.opened.push(access);
      const device = await openBlockDevice(path, { kind: "file", access, sizeBytes, sectorSize });
      return { ...device, ...disk.tamper(device) };
    },
    put(data, offset) {
      const bytes = typeof data === "string" ? Buffer.from(data, "latin1") : data;
      withFile((fd) => writeSync(fd, bytes, 0, bytes.length, offset));
    },
    get(offset = 0, length = sizeBytes - offset) {
      const bytes = Buffer.alloc(length);
      withFile((fd) => readSync(fd, bytes, 0, length, offset));
      return bytes;
    },
    isZero(offset, length) {
      const bytes = disk.get(offset, length);
      return bytes.equals(Buffer.alloc(bytes.length));
    },
    ...facts,
  };
  return disk;
}

/** An MBR, or a record of an extended partition's chain. */
export function mbr(entries: [type: number, firstSector: number, sectors: number][]): Buffer {
  const bytes = Buffer.alloc(512);
  entries.forEach(([type, first, count], slot) => {
    bytes.writeUInt8(type, 450 + 16 * slot);
    bytes.writeUInt32LE(first, 454 + 16 * slot);
    bytes.writeUInt32LE(count, 458 + 16 * slot);
  });
  bytes.writeUInt16LE(0xaa55, 510);
  return bytes;
}

/** Writes one copy of a GPT, with partitions given in bytes. */
export function putGpt(
  disk: FileDisk,
  copy: "primary" | "backup",
  partitions: [start: number, end: number][],
  sectorSize = 512,
): void {
  const table = Buffer.alloc(128 * 128);
  partitions.forEach(([start, end], slot) => {
    table.fill(0xaf, 128 * slot, 128 * slot + 16);
    table.writeBigUInt64LE(BigInt(start / sectorSize), 128 * slot + 32);
    table.writeBigUInt64LE(BigInt(end / sectorSize - 1), 128 * slot + 40);
  });
  const headerAt = copy === "primary" ? sectorSize : disk.sizeBytes - sectorSize;
  const tableAt = copy === "primary" ? headerAt + sectorSize : headerAt - table.length;
  const header = Buffer.alloc(92);
  header.write("EFI PART");
  header.writeBigUInt64LE(BigInt(tableAt / sectorSize), 72);
  header.writeUInt32LE(128, 80);
  header.writeUInt32LE(128, 84);
  disk.put(header, headerAt);
  disk.put(table, tableAt);
}
