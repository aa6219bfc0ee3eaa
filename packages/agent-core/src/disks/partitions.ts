import type { BlockDevice } from "../host.ts";
import { isZero, readRegion } from "./bytes.ts";
import type { Region } from "./regions.ts";

const GPT_SIGNATURE = "EFI PART";
const GPT_MIN_ENTRY_BYTES = 128;
const GPT_MAX_TABLE_BYTES = 1024 * 1024;
const MBR_SIGNATURE = 0xaa55;
const MBR_PROTECTIVE = 0xee;
const MBR_EXTENDED = [0x05, 0x0f, 0x85];
const MAX_LOGICAL_PARTITIONS = 256;

/**
 * Every partition that the MBR, the GPT or its backup names. Checksums are ignored on purpose: a damaged table
 * still tells where labels may lie, and clearing a place too many costs nothing.
 */
export async function findPartitions(device: BlockDevice): Promise<Region[]> {
  const { sizeBytes, sectorSize } = device;
  const partitions = [
    ...(await readMbr(device)),
    ...(await readGpt(device, 1)),
    ...(await readGpt(device, sizeBytes / sectorSize - 1)),
  ];
  return partitions
    .map(({ start, end }) => ({ start, end: Math.min(end, sizeBytes) }))
    .filter(({ start, end }) => start < end);
}

/** Undefined if the sectors are not all on the disk. */
async function readSectors(device: BlockDevice, first: number, count = 1): Promise<Buffer | undefined> {
  const region = sectors(device, first, count);
  return first >= 0 && region.end <= device.sizeBytes ? readRegion(device, region) : undefined;
}

function sectors({ sectorSize }: BlockDevice, first: number, count: number): Region {
  return { start: first * sectorSize, end: (first + count) * sectorSize };
}

async function readGpt(device: BlockDevice, headerSector: number): Promise<Region[]> {
  const header = await readSectors(device, headerSector);
  if (header?.toString("latin1", 0, 8) !== GPT_SIGNATURE) return [];
  const tableSector = Number(header.readBigUInt64LE(72));
  const entryBytes = header.readUInt32LE(84);
  if (entryBytes < GPT_MIN_ENTRY_BYTES) return [];
  const tableBytes = Math.min(header.readUInt32LE(80) * entryBytes, GPT_MAX_TABLE_BYTES);
  const table = await readSectors(device, tableSector, Math.ceil(tableBytes / device.sectorSize));
  if (!table) return [];

  const partitions: Region[] = [];
  for (let at = 0; at + entryBytes <= tableBytes; at += entryBytes) {
    if (isZero(table.subarray(at, at + 16))) continue;
    const first = Number(table.readBigUInt64LE(at + 32));
    const last = Number(table.readBigUInt64LE(at + 40));
    partitions.push(sectors(device, first, last + 1 - first));
  }
  return partitions;
}

async function readMbr(device: BlockDevice): Promise<Region[]> {
  const partitions: Region[] = [];
  for (const { type, first, count } of await readMbrEntries(device, 0)) {
    if (type !== MBR_PROTECTIVE) partitions.push(sectors(device, first, count));
    if (MBR_EXTENDED.includes(type)) partitions.push(...(await readLogicalPartitions(device, first)));
  }
  return partitions;
}

/** Each record of the chain names a partition relative to itself, and the next record relative to the first. */
async function readLogicalPartitions(device: BlockDevice, chainStart: number): Promise<Region[]> {
  const partitions: Region[] = [];
  // A Set visits what is added while it is being walked, and only once, which ends a chain that loops.
  const records = new Set([chainStart]);
  for (const record of records) {
    partitions.push(sectors(device, record, 1));
    for (const { type, first, count } of await readMbrEntries(device, record)) {
      if (!MBR_EXTENDED.includes(type)) partitions.push(sectors(device, record + first, count));
      else if (records.size < MAX_LOGICAL_PARTITIONS) records.add(chainStart + first);
    }
  }
  return partitions;
}

async function readMbrEntries(
  device: BlockDevice,
  sector: number,
): Promise<{ type: number; first: number; count: number }[]> {
  const record = await readSectors(device, sector);
  if (record?.readUInt16LE(510) !== MBR_SIGNATURE) return [];
  return [446, 462, 478, 494]
    .map((at) => ({
      type: record.readUInt8(at + 4),
      first: record.readUInt32LE(at + 8),
      count: record.readUInt32LE(at + 12),
    }))
    .filter(({ count }) => count > 0);
}
