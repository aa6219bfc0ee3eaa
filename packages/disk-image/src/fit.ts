import { randomUUID } from "node:crypto";
import { crc32 } from "node:zlib";
import { ImageError, invalid } from "./errors.ts";
import { gptEntryField, gptField, headBytes, headerCrc, mbrEntriesOf, mbrEntryField } from "./partition-table.ts";
import { type Partition, type PartitionTable, protectiveType, readPartitionTable } from "./partition-table.ts";

const mib = 1024 * 1024;
const basicDataType = Buffer.from("a2a0d0ebe5b9334487c068b6b72699c7", "hex");
const fatType = 0x0e;
/** The cylinder, head and sector that mean "see the LBA". */
const beyondChs = [0xfe, 0xff, 0xff];
const maxMbrSectors = 2 ** 32 - 1;

interface Disk {
  sizeBytes: number;
  sectorSize: number;
}

interface Write {
  offset: number;
  data: Buffer;
}

export interface Fitting {
  /** In this order. Only the last, the head, makes the disk bootable. */
  writes: Write[];
  /** The image's own. */
  partitions: Partition[];
}

const inMib = (bytes: number): number => Math.ceil(bytes / mib);

/** Where the config goes: at the far end, so that the last partition can grow all the way up to it. */
export function requireRoom(disk: Pick<Disk, "sizeBytes">, imageBytes: number, configBytes: number): number {
  // The last MiB is for the backup GPT.
  const needed = inMib(imageBytes) + inMib(configBytes) + 1;
  const present = Math.floor(disk.sizeBytes / mib);
  if (needed <= present) return (present - 1 - inMib(configBytes)) * mib;
  const remedy = "Choose a larger one with rootDevice, or a smaller image.";
  throw new ImageError(
    "DiskTooSmall",
    `The image and its config need at least ${needed} MiB, but the disk has ${present} MiB. ${remedy}`,
  );
}

/** The last one, since an image may make further partitions of its own by number. */
function freeEntry({ entries, partitions }: PartitionTable): Buffer {
  const entry = entries.findLast((_, slot) => !partitions.some(({ number }) => number === slot + 1));
  if (!entry) throw invalid("The image's partition table has no free entry for the config. Use an image with one.");
  return entry.fill(0);
}

function addToMbr(table: PartitionTable, firstSector: number, sectors: number): void {
  const entry = freeEntry(table);
  entry.set([...beyondChs, fatType, ...beyondChs], 1);
  entry.writeUInt32LE(firstSector, mbrEntryField.first);
  entry.writeUInt32LE(sectors, mbrEntryField.count);
}

function addToGpt(table: PartitionTable, firstSector: number, sectors: number, name: string): void {
  const entry = freeEntry(table);
  basicDataType.copy(entry);
  const id = Buffer.from(randomUUID().replaceAll("-", ""), "hex");
  // A GUID stores its third field, which has the version, backwards.
  id.subarray(6, 8).reverse();
  id.copy(entry, gptEntryField.id);
  entry.writeBigUInt64LE(BigInt(firstSector), gptEntryField.first);
  entry.writeBigUInt64LE(BigInt(firstSector + sectors - 1), gptEntryField.last);
  entry.write(name, gptEntryField.name, "utf16le");
}

/** Makes the table span the disk, and gives its backup. */
function stretchGpt(head: Buffer, { header, table, sectorSize }: PartitionTable & { kind: "gpt" }, disk: Disk): Write {
  const lastSector = disk.sizeBytes / sectorSize - 1;
  const tableSectors = Math.ceil(table.length / sectorSize);
  const backupSector = lastSector - tableSectors;
  header.writeBigUInt64LE(BigInt(lastSector), gptField.other);
  header.writeBigUInt64LE(BigInt(backupSector - 1), gptField.lastUsable);
  header.writeUInt32LE(crc32(table), gptField.tableCrc);
  header.writeUInt32LE(headerCrc(header), gptField.crc);

  const backup = Buffer.from(header);
  backup.writeBigUInt64LE(BigInt(lastSector), gptField.own);
  backup.writeBigUInt64LE(1n, gptField.other);
  backup.writeBigUInt64LE(BigInt(backupSector), gptField.table);
  backup.writeUInt32LE(headerCrc(backup), gptField.crc);

  // In a hybrid MBR, the protective entry covers only the table.
  const [only, other] = mbrEntriesOf(head).filter((entry) => entry[mbrEntryField.type]);
  if (!other && only?.[mbrEntryField.type] === protectiveType) {
    only.writeUInt32LE(Math.min(lastSector, maxMbrSectors), mbrEntryField.count);
  }
  const data = Buffer.concat([table], (tableSectors + 1) * sectorSize);
  backup.copy(data, tableSectors * sectorSize);
  return { offset: backupSector * sectorSize, data };
}

/** What is left to write once all of an image but its head is on the disk: a config partition, and the tables. */
export function fitToDisk(
  image: { head: Buffer; sizeBytes: number },
  disk: Disk,
  config: { label: string; volume: Buffer },
): Fitting {
  const head = Buffer.concat([image.head], headBytes);
  const table = readPartitionTable(head);
  const { partitions, leastBytes } = table;
  const sectorSize = table.kind === "gpt" ? table.sectorSize : 512;
  if (sectorSize !== disk.sectorSize) {
    const remedy = "Choose another disk with rootDevice, or an image made for such sectors.";
    throw invalid(
      `The image is made for sectors of ${sectorSize} bytes, but the disk has ${disk.sectorSize}. ${remedy}`,
    );
  }
  if (leastBytes > image.sizeBytes) {
    throw invalid(
      "The image ends before its partitions do. It is cut short, or is several files joined: pack it again.",
    );
  }

  const reach = table.kind === "mbr" ? Math.min(disk.sizeBytes, maxMbrSectors * sectorSize) : disk.sizeBytes;
  const offset = requireRoom({ sizeBytes: reach }, image.sizeBytes, config.volume.length);
  const data = Buffer.concat([config.volume], inMib(config.volume.length) * mib);
  const writes: Write[] = [{ offset, data }];
  if (table.kind === "mbr") {
    addToMbr(table, offset / sectorSize, data.length / sectorSize);
  } else {
    const oldBackup = Number(table.header.readBigUInt64LE(gptField.other)) * sectorSize;
    const isInImage = oldBackup >= Math.max(leastBytes, headBytes) && oldBackup < image.sizeBytes;
    if (isInImage) writes.push({ offset: oldBackup, data: Buffer.alloc(sectorSize) });
    addToGpt(table, offset / sectorSize, data.length / sectorSize, config.label);
    writes.push(stretchGpt(head, table, disk));
  }
  return { writes: [...writes, { offset: 0, data: head }], partitions };
}
