import { bootable, descriptorTypes, elToritoId, folderFlag, sectorBytes, standardId } from "./records.ts";
import { systemSectors, uefiPlatform, virtualSectorBytes } from "./records.ts";

// As much of reading a disc as firmware and a boot loader do, for simulated machines.

export type ReadAt = (place: Place) => Promise<Buffer>;

export interface Place {
  offset: number;
  size: number;
}

const maxDescriptors = 16;
const maxFolderBytes = 1 << 20;
const rootRecordAt = 156;
const shortestRecord = 34;

async function readSector(read: ReadAt, sector: number): Promise<Buffer> {
  return Buffer.concat([await read({ offset: sector * sectorBytes, size: sectorBytes })], sectorBytes);
}

async function findDescriptor(read: ReadAt, type: number): Promise<Buffer | undefined> {
  for (let index = 0; index < maxDescriptors; index++) {
    const sector = await readSector(read, systemSectors + index);
    if (sector.toString("latin1", 1, 6) !== standardId || sector[0] === descriptorTypes.last) break;
    if (sector[0] === type) return sector;
  }
  return undefined;
}

/** The FAT volume of the boot catalog's first entry, if that is for UEFI. */
export async function findBootImage(read: ReadAt): Promise<Place | undefined> {
  const record = await findDescriptor(read, descriptorTypes.boot);
  if (!record?.toString("latin1", 7, 39).startsWith(elToritoId)) return undefined;
  const catalog = await readSector(read, record.readUInt32LE(71));
  if (catalog[1] !== uefiPlatform || catalog[32] !== bootable) return undefined;
  return { offset: catalog.readUInt32LE(40) * sectorBytes, size: catalog.readUInt16LE(38) * virtualSectorBytes };
}

/** Case does not matter. */
export async function findFile(read: ReadAt, path: string): Promise<Place | undefined> {
  let record = (await findDescriptor(read, descriptorTypes.primary))?.subarray(rootRecordAt);
  for (const name of path.toUpperCase().split("/").filter(Boolean)) {
    if (!record || !isFolder(record) || placeOf(record).size > maxFolderBytes) return undefined;
    record = recordsIn(await read(placeOf(record))).find((each) => nameOf(each) === name);
  }
  return record && !isFolder(record) ? placeOf(record) : undefined;
}

const isFolder = (record: Buffer): boolean => (record.readUInt8(25) & folderFlag) !== 0;
const nameOf = (record: Buffer): string =>
  record.toString("latin1", 33, 33 + record.readUInt8(32)).replace(/\.?;1$/, "");
const placeOf = (record: Buffer): Place => ({
  offset: record.readUInt32LE(2) * sectorBytes,
  size: record.readUInt32LE(10),
});

function* recordsIn(listing: Buffer): Generator<Buffer> {
  for (let at = 0; at < listing.length;) {
    const record = listing.subarray(at, at + listing.readUInt8(at));
    // No record crosses into the next sector, so the rest of this one is empty.
    at += record.length < shortestRecord ? sectorBytes - (at % sectorBytes) : record.length;
    if (record.length >= shortestRecord) yield record;
  }
}
