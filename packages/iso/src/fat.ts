import { type Extent, padded, sizeOf } from "./extents.ts";
import { type File, type Files, type Folder, isFolder, type Names, treeOf } from "./tree.ts";

const clusterBytes = 8192;
/** The number of clusters decides the type of FAT. With one more than this, it would be FAT16. */
const maxClusters = 4084;
const firstCluster = 2;
const entryBytes = 32;
/** Each folder takes one cluster, of which "." and ".." take two entries. */
const entriesPerFolder = clusterBytes / entryBytes;
const fixedMedia = 0xf8;
const endOfChain = 0xfff;
const attributes = { label: 0x08, longName: 0x0f, folder: 0x10, file: 0x20 };
/** 1 January 1980, the first day that FAT can name. */
const firstDay = (1 << 5) | 1;

const names: Names = {
  file: /^[\w-]{1,8}(\.[\w-]{1,3})?$/,
  folder: /^[\w-]{1,8}$/,
  rule: "up to 8 letters and digits, and for a file an extension of up to 3",
};

const longName = /^\w[\w-]{0,63}(\.[\w-]{1,8})?$/;
const longNames: Names = { file: longName, folder: longName, rule: "up to 64 letters and digits", keepsCase: true };
/** Where the 13 characters of a long name's record lie. */
const longNamePlaces = [1, 3, 5, 7, 9, 14, 16, 18, 20, 22, 24, 28, 30];

interface VolumeOptions {
  /** Up to 11 characters. */
  label?: string;
  /** Linux mounts no volume whose sectors are smaller than the disk's. */
  sectorBytes?: number;
  /** Stores every name as it is given, for readers that know VFAT. */
  longNames?: boolean;
}

/** A FAT12 volume with no free space, of up to 31 MiB. The same files always give the same bytes. */
export function fatVolume(contents: Files, options: VolumeOptions = {}): Extent[] {
  const { label, sectorBytes = 512 } = options;
  const { folders, files } = treeOf(contents, options.longNames ? longNames : names);
  const chains = new Map<File | Folder, { first: number; count: number }>();
  let clusters = 0;
  // The root has a region of its own, before the clusters.
  for (const entry of [...folders.slice(1), ...files]) {
    const count = isFolder(entry) ? 1 : Math.ceil(sizeOf([entry.content]) / clusterBytes);
    if (count > 0) chains.set(entry, { first: firstCluster + clusters, count });
    clusters += count;
  }
  if (clusters > maxClusters) throw new RangeError("The files of a FAT volume may have 31 MiB in all.");

  const table = allocationTable([...chains.values()], clusters, sectorBytes);
  const clusterOf = (entry: File | Folder): number => chains.get(entry)?.first ?? 0;
  const head = [
    bootSector(table.length, clusters, sectorBytes, label),
    table,
    table,
    ...folders.map((folder) => listing(folder, clusterOf, options)),
  ];
  return [
    { kind: "bytes", bytes: Buffer.concat(head) },
    ...files.flatMap(({ content }) => padded([content], clusterBytes)),
  ];
}

function bootSector(tableBytes: number, clusters: number, sectorBytes: number, label = "NO NAME"): Buffer {
  const sectors = 1 + (2 * tableBytes + (1 + clusters) * clusterBytes) / sectorBytes;
  const sector = Buffer.alloc(sectorBytes);
  // Firmware knows a FAT volume by this jump, though it runs none of the code.
  sector.set([0xeb, 0x3c, 0x90]);
  sector.write("INGOT   ", 3);
  sector.writeUInt16LE(sectorBytes, 11);
  sector.writeUInt8(clusterBytes / sectorBytes, 13);
  sector.writeUInt16LE(1, 14); // Reserved sectors
  sector.writeUInt8(2, 16); // Copies of the table
  sector.writeUInt16LE(entriesPerFolder, 17);
  sector.writeUInt16LE(sectors, 19);
  sector.writeUInt8(fixedMedia, 21);
  sector.writeUInt16LE(tableBytes / sectorBytes, 22);
  sector.writeUInt16LE(1, 24); // Sectors in a track
  sector.writeUInt16LE(1, 26); // Heads
  sector.writeUInt8(0x29, 38); // A serial number, label and type follow
  sector.write(`${label.padEnd(11)}FAT12   `, 43);
  sector.writeUInt16BE(0x55aa, 510);
  return sector;
}

function allocationTable(chains: { first: number; count: number }[], clusters: number, sectorBytes: number): Buffer {
  const table = Buffer.alloc(Math.ceil(((firstCluster + clusters) * 1.5) / sectorBytes) * sectorBytes);
  const link = (cluster: number, next: number): void => {
    // Two entries of 12 bits share three bytes.
    const at = Math.floor(cluster * 1.5);
    table.writeUInt16LE(table.readUInt16LE(at) | (cluster % 2 === 0 ? next : next << 4), at);
  };
  link(0, 0xf00 | fixedMedia);
  link(1, endOfChain);
  for (const { first, count } of chains) {
    const last = first + count - 1;
    for (let cluster = first; cluster <= last; cluster++) link(cluster, cluster === last ? endOfChain : cluster + 1);
  }
  return table;
}

/** They precede the entry that has `shortName`, the end of the name first. */
function longNameRecords(name: string, shortName: string): Buffer[] {
  const checksum = Buffer.from(shortName.padEnd(11)).reduce((sum, byte) => ((sum >> 1) + (sum << 7) + byte) & 0xff, 0);
  const count = Math.ceil(name.length / longNamePlaces.length);
  return Array.from({ length: count }, (_, index) => {
    const bytes = Buffer.alloc(entryBytes);
    bytes.writeUInt8((index + 1) | (index === count - 1 ? 0x40 : 0));
    bytes.writeUInt8(attributes.longName, 11);
    bytes.writeUInt8(checksum, 13);
    longNamePlaces.forEach((place, at) => {
      bytes.writeUInt16LE(`${name}\0`.codePointAt(index * longNamePlaces.length + at) ?? 0xffff, place);
    });
    return bytes;
  }).reverse();
}

function listing(folder: Folder, clusterOf: (entry: File | Folder) => number, options: VolumeOptions): Buffer {
  const record = (shortName: string, entry: File | Folder): Buffer => {
    const bytes = Buffer.alloc(entryBytes);
    bytes.write(shortName.padEnd(11));
    bytes.writeUInt8(isFolder(entry) ? attributes.folder : attributes.file, 11);
    bytes.writeUInt16LE(firstDay, 24);
    bytes.writeUInt16LE(clusterOf(entry), 26);
    bytes.writeUInt32LE(isFolder(entry) ? 0 : sizeOf([entry.content]), 28);
    return bytes;
  };
  const records = folder.parent ? [record(".", folder), record("..", folder.parent)] : [];
  if (!folder.parent && options.label) records.push(record(options.label, folder).fill(attributes.label, 11, 12));
  for (const [index, entry] of folder.entries.entries()) {
    const [base = "", extension = ""] = entry.name.split(".");
    const shortName = options.longNames ? `FILE~${index + 1}` : base.padEnd(8) + extension;
    records.push(...(options.longNames ? longNameRecords(entry.name, shortName) : []), record(shortName, entry));
  }
  if (records.length > entriesPerFolder) throw new RangeError(`A folder may have ${entriesPerFolder - 2} entries.`);
  return Buffer.concat(records, clusterBytes);
}
