import { type Extent, padded, sizeOf } from "./extents.ts";
import { type File, type Files, type Folder, isFolder, type Names, treeOf } from "./tree.ts";

const sectorBytes = 512;
const clusterBytes = 8192;
/** The number of clusters decides the type of FAT. With one more than this, it would be FAT16. */
const maxClusters = 4084;
const firstCluster = 2;
const entryBytes = 32;
/** Each folder takes one cluster, of which "." and ".." take two entries. */
const entriesPerFolder = clusterBytes / entryBytes;
const fixedMedia = 0xf8;
const endOfChain = 0xfff;
const attributes = { folder: 0x10, file: 0x20 };
/** 1 January 1980, the first day that FAT can name. */
const firstDay = (1 << 5) | 1;

const names: Names = {
  file: /^[\w-]{1,8}(\.[\w-]{1,3})?$/,
  folder: /^[\w-]{1,8}$/,
  rule: "up to 8 letters and digits, and for a file an extension of up to 3",
};

/** A FAT12 volume with no free space, of up to 31 MiB. The same files always give the same bytes. */
export function fatVolume(contents: Files): Extent[] {
  const { folders, files } = treeOf(contents, names);
  const chains = new Map<File | Folder, { first: number; count: number }>();
  let clusters = 0;
  // The root has a region of its own, before the clusters.
  for (const entry of [...folders.slice(1), ...files]) {
    const count = isFolder(entry) ? 1 : Math.ceil(sizeOf([entry.content]) / clusterBytes);
    if (count > 0) chains.set(entry, { first: firstCluster + clusters, count });
    clusters += count;
  }
  if (clusters > maxClusters) throw new RangeError("The files of a boot image may have 31 MiB in all.");

  const table = allocationTable([...chains.values()], clusters);
  const clusterOf = (entry: File | Folder): number => chains.get(entry)?.first ?? 0;
  const head = [
    bootSector(table.length, clusters),
    table,
    table,
    ...folders.map((folder) => listing(folder, clusterOf)),
  ];
  return [
    { kind: "bytes", bytes: Buffer.concat(head) },
    ...files.flatMap(({ content }) => padded([content], clusterBytes)),
  ];
}

function bootSector(tableBytes: number, clusters: number): Buffer {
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
  sector.write("NO NAME    FAT12   ", 43);
  sector.writeUInt16BE(0x55aa, 510);
  return sector;
}

function allocationTable(chains: { first: number; count: number }[], clusters: number): Buffer {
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

function listing(folder: Folder, clusterOf: (entry: File | Folder) => number): Buffer {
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
  for (const entry of folder.entries) {
    const [base = "", extension = ""] = entry.name.split(".");
    records.push(record(base.padEnd(8) + extension, entry));
  }
  if (records.length > entriesPerFolder) throw new RangeError(`A folder may have ${entriesPerFolder - 2} entries.`);
  return Buffer.concat(records, clusterBytes);
}
