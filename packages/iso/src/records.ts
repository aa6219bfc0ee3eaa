// The structures of ISO 9660 (ECMA-119) and of El Torito, which makes such a disc bootable.

export const sectorBytes = 2048;
/** The sectors before the volume descriptors, which belong to no file system. */
export const systemSectors = 16;
export const standardId = "CD001";
export const elToritoId = "EL TORITO SPECIFICATION";
export const descriptorTypes = { boot: 0, primary: 1, last: 255 };
export const uefiPlatform = 0xef;
export const bootable = 0x88;
export const folderFlag = 2;
/** El Torito measures a boot image in these. */
export const virtualSectorBytes = 512;

/** Where something lies on the disc. */
export interface Span {
  sector: number;
  size: number;
}

/** Most numbers are stored twice, once in each byte order. */
function writeBoth(bytes: Buffer, value: number, at: number, width: 2 | 4): void {
  bytes.writeUIntLE(value, at, width);
  bytes.writeUIntBE(value, at + width, width);
}

const even = (length: number): number => length + (length % 2);

export function directoryRecord(id: string, { sector, size }: Span, isFolder: boolean): Buffer {
  const record = Buffer.alloc(even(33 + id.length));
  record.writeUInt8(record.length);
  writeBoth(record, sector, 2, 4);
  writeBoth(record, size, 10, 4);
  // 1 January 1980, like the boot image's files. A true date would make each build differ.
  record.set([80, 1, 1], 18);
  record.writeUInt8(isFolder ? folderFlag : 0, 25);
  writeBoth(record, 1, 28, 2); // The disc's number in its set
  record.writeUInt8(id.length, 32);
  record.write(id, 33);
  return record;
}

/** `parent` counts the table's records from 1. */
export function pathRecord(id: string, sector: number, parent: number, order: "LE" | "BE"): Buffer {
  const record = Buffer.alloc(even(8 + id.length));
  record.writeUInt8(id.length);
  record[`writeUInt32${order}`](sector, 2);
  record[`writeUInt16${order}`](parent, 6);
  record.write(id, 8);
  return record;
}

export function descriptor(type: keyof typeof descriptorTypes): Buffer {
  const sector = Buffer.alloc(sectorBytes);
  sector.writeUInt8(descriptorTypes[type]);
  sector.write(standardId, 1);
  sector.writeUInt8(1, 6); // Version
  return sector;
}

interface Volume {
  label: string;
  sectors: number;
  root: Span;
  /** The little-endian table. The big-endian one is in the next sector. */
  pathTable: Span;
}

export function primaryDescriptor({ label, sectors, root, pathTable }: Volume): Buffer {
  const sector = descriptor("primary");
  sector.fill(" ", 8, 72).write(label, 40);
  writeBoth(sector, sectors, 80, 4);
  writeBoth(sector, 1, 120, 2); // Discs in the set
  writeBoth(sector, 1, 124, 2); // This disc's number
  writeBoth(sector, sectorBytes, 128, 2);
  writeBoth(sector, pathTable.size, 132, 4);
  sector.writeUInt32LE(pathTable.sector, 140);
  sector.writeUInt32BE(pathTable.sector + 1, 148);
  directoryRecord("\0", root, true).copy(sector, 156);
  // The publisher and the like are blank, and the four dates are "not specified".
  sector.fill(" ", 190, 813);
  for (const at of [813, 830, 847, 864]) sector.fill("0", at, at + 16);
  sector.writeUInt8(1, 881); // Version of the records
  return sector;
}

export function bootDescriptor(catalogSector: number): Buffer {
  const sector = descriptor("boot");
  sector.write(elToritoId, 7);
  sector.writeUInt32LE(catalogSector, 71);
  return sector;
}

/** One entry: for UEFI, with no emulation of a floppy or disk. */
export function bootCatalog(image: Span): Buffer {
  const catalog = Buffer.alloc(sectorBytes);
  catalog.set([1, uefiPlatform]);
  catalog.writeUInt16BE(0x55aa, 30);
  // The 16-bit words of the first 32 bytes must add up to zero.
  catalog.writeUInt16LE(-(catalog.readUInt16LE(0) + catalog.readUInt16LE(30)) & 0xffff, 28);
  catalog.writeUInt8(bootable, 32);
  catalog.writeUInt16LE(Math.ceil(image.size / virtualSectorBytes), 38);
  catalog.writeUInt32LE(image.sector, 40);
  return catalog;
}
