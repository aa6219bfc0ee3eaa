import { crc32 } from "node:zlib";
import { invalid } from "./errors.ts";

/** The start of a disk, which holds its partition table and whatever a BIOS runs. */
export const headBytes = 1024 * 1024;

/** Offsets in a GPT header, in one of its entries, in an MBR, and in one of its entries. */
export const gptField = {
  size: 12,
  crc: 16,
  own: 24,
  other: 32,
  lastUsable: 48,
  table: 72,
  count: 80,
  entrySize: 84,
  tableCrc: 88,
};
export const gptEntryField = { id: 16, first: 32, last: 40, name: 56 };
const mbrField = { id: 440, entries: 446, signature: 510 };
export const mbrEntryField = { type: 4, first: 8, count: 12 };
const mbrEntryBytes = 16;
export const protectiveType = 0xee;

const espType = { gpt: "28732ac11ff8d211ba4b00a0c93ec93b", mbr: 0xef };

export interface Partition {
  /** As Linux counts, from 1. */
  number: number;
  firstSector: number;
  sectors: number;
  isEsp: boolean;
  /** What UEFI knows it by: its GUID as stored, or the four bytes that identify an MBR disk. */
  id: Buffer;
}

/** Each buffer is a view of the head that was read. */
export type PartitionTable = {
  partitions: Partition[];
  /** Every slot, used or not. */
  entries: Buffer[];
  /** Where the last partition ends. */
  leastBytes: number;
} & ({ kind: "mbr" } | { kind: "gpt"; sectorSize: number; header: Buffer; table: Buffer });

export function mbrEntriesOf(head: Buffer): Buffer[] {
  return slices(head.subarray(mbrField.entries, mbrField.signature), mbrEntryBytes);
}

export function headerCrc(header: Buffer): number {
  return crc32(Buffer.from(header).fill(0, gptField.crc, gptField.crc + 4));
}

function slices(bytes: Buffer, size: number): Buffer[] {
  return Array.from({ length: bytes.length / size }, (_, slot) => bytes.subarray(slot * size, (slot + 1) * size));
}

function endOf(partitions: Partition[], sectorSize: number): number {
  if (partitions.length === 0 || partitions.some(({ sectors }) => sectors < 1)) {
    throw invalid("The image's partition table has no partition, or an impossible one. Use the image of a whole disk.");
  }
  return partitions.reduce((end, { firstSector, sectors }) => Math.max(end, firstSector + sectors), 0) * sectorSize;
}

function readGpt(head: Buffer, sectorSize: number): PartitionTable {
  const damaged = invalid(
    "The image's GPT is damaged, or does not lie in its first MiB. Check it with sgdisk --verify.",
  );
  const size = head.length >= 2 * sectorSize ? head.readUInt32LE(sectorSize + gptField.size) : 0;
  if (size < gptField.tableCrc + 4 || size > sectorSize) throw damaged;
  const header = head.subarray(sectorSize, sectorSize + size);
  const entrySize = header.readUInt32LE(gptField.entrySize);
  const start = Number(header.readBigUInt64LE(gptField.table)) * sectorSize;
  const end = start + header.readUInt32LE(gptField.count) * entrySize;
  const table = head.subarray(start, end);
  const isIntact =
    headerCrc(header) === header.readUInt32LE(gptField.crc) && crc32(table) === header.readUInt32LE(gptField.tableCrc);
  if (!isIntact || entrySize < 128 || start < 2 * sectorSize || end > head.length) throw damaged;

  const entries = slices(table, entrySize);
  const partitions = entries.flatMap((entry, slot): Partition[] => {
    const type = entry.toString("hex", 0, gptEntryField.id);
    const firstSector = Number(entry.readBigUInt64LE(gptEntryField.first));
    const sectors = Number(entry.readBigUInt64LE(gptEntryField.last)) + 1 - firstSector;
    const id = entry.subarray(gptEntryField.id, gptEntryField.first);
    return /^0+$/.test(type) ? [] : [{ number: slot + 1, firstSector, sectors, isEsp: type === espType.gpt, id }];
  });
  return { kind: "gpt", sectorSize, header, table, entries, partitions, leastBytes: endOf(partitions, sectorSize) };
}

/** An MBR does not say how large its sectors are. They are taken to be 512 bytes. */
export function readPartitionTable(head: Buffer): PartitionTable {
  const isMbr = head.length >= 512 && head.readUInt16BE(mbrField.signature) === 0x55aa;
  // A FAT volume ends its first sector alike, but has code where the boot flags would be.
  if (!isMbr || mbrEntriesOf(head).some(([flag = 0]) => flag & 0x7f)) {
    throw invalid(
      "The image has no partition table. Use the image of a whole disk, not of a file system or an archive.",
    );
  }
  const entries = mbrEntriesOf(head);
  if (entries.some((entry) => entry[mbrEntryField.type] === protectiveType)) {
    return readGpt(head, head.toString("latin1", 512, 520) === "EFI PART" ? 512 : 4096);
  }
  const id = head.subarray(mbrField.id, mbrField.id + 4);
  const partitions = entries.flatMap((entry, slot): Partition[] => {
    const [type, firstSector] = [entry[mbrEntryField.type], entry.readUInt32LE(mbrEntryField.first)];
    const sectors = entry.readUInt32LE(mbrEntryField.count);
    return type ? [{ number: slot + 1, firstSector, sectors, isEsp: type === espType.mbr, id }] : [];
  });
  return { kind: "mbr", entries, partitions, leastBytes: endOf(partitions, 512) };
}
