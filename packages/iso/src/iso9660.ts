import { type Extent, padded, sizeOf } from "./extents.ts";
import { bootCatalog, bootDescriptor, descriptor, directoryRecord, pathRecord, primaryDescriptor } from "./records.ts";
import { sectorBytes, type Span, systemSectors } from "./records.ts";
import { type File, type Files, type Folder, isFolder, type Names, treeOf } from "./tree.ts";

export interface Iso {
  extents: Extent[];
  size: number;
  /** Where the bytes of each file begin, by the path that it was given. */
  offsets: Map<string, number>;
}

const names: Names = {
  file: /^(?=.{1,30}$)\w+(\.\w+)?$/,
  folder: /^\w{1,31}$/,
  rule: "up to 30 letters, digits and underscores, with at most one dot in a file's and none in a folder's",
};

/** After the three volume descriptors. */
const catalogSector = systemSectors + 3;
const pathTableSector = catalogSector + 1;
const firstFolderSector = pathTableSector + 2;
const maxFileBytes = 2 ** 32 - 1;
/** Drives read ahead, and some fail the whole read if that passes the end of the disc. */
const trailingSectors = 150;

const sectorsFor = (size: number): number => Math.ceil(size / sectorBytes);

/**
 * A disc that UEFI firmware boots: it starts the program of `bootImage`, a FAT volume, which can then read `files`.
 * The same input always gives the same bytes, and no file is opened.
 */
export function bootableIso(disc: { label: string; bootImage: readonly Extent[]; files: Files }): Iso {
  const { label, bootImage } = disc;
  if (!/^[A-Z\d_]{1,32}$/.test(label)) throw new RangeError("A disc's label must be 1 to 32 capitals, digits or _.");
  const { folders, files } = treeOf(disc.files, names);

  let sectors = firstFolderSector;
  const allot = (size: number): Span => {
    if (size > maxFileBytes) throw new RangeError("A file on a disc must be smaller than 4 GiB.");
    const span = { sector: sectors, size };
    sectors += sectorsFor(size);
    return span;
  };
  const spans = new Map<File | Folder, Span>(folders.map((folder) => [folder, allot(sectorBytes)]));
  const boot = allot(sizeOf(bootImage));
  for (const file of files) spans.set(file, allot(sizeOf([file.content])));
  sectors += trailingSectors;
  const spanOf = (entry: File | Folder | undefined): Span => (entry && spans.get(entry)) ?? { sector: 0, size: 0 };

  const pathTable = (order: "LE" | "BE"): Buffer[] =>
    folders.map((folder) =>
      pathRecord(folder.name || "\0", spanOf(folder).sector, folders.indexOf(folder.parent ?? folder) + 1, order),
    );
  const listing = (folder: Folder): Buffer[] => [
    directoryRecord("\0", spanOf(folder), true),
    directoryRecord("\x01", spanOf(folder.parent ?? folder), true),
    ...folder.entries.map((entry) => directoryRecord(idOf(entry), spanOf(entry), isFolder(entry))),
  ];
  const table = { sector: pathTableSector, size: Buffer.concat(pathTable("LE")).length };
  const head = [
    primaryDescriptor({ label, sectors, root: spanOf(folders[0]), pathTable: table }),
    bootDescriptor(catalogSector),
    descriptor("last"),
    bootCatalog(boot),
    ...[pathTable("LE"), pathTable("BE"), ...folders.map(listing)].map(inOneSector),
  ];
  return {
    size: sectors * sectorBytes,
    offsets: new Map(Object.keys(disc.files).map((path, index) => [path, spanOf(files[index]).sector * sectorBytes])),
    extents: [
      { kind: "zeros", size: systemSectors * sectorBytes },
      { kind: "bytes", bytes: Buffer.concat(head) },
      ...padded(bootImage, sectorBytes),
      ...files.flatMap(({ content }) => padded([content], sectorBytes)),
      { kind: "zeros", size: trailingSectors * sectorBytes },
    ],
  };
}

/** A file's identifier always has a dot and a version. */
function idOf(entry: File | Folder): string {
  return isFolder(entry) ? entry.name : `${entry.name}${entry.name.includes(".") ? "" : "."};1`;
}

function inOneSector(records: Buffer[]): Buffer {
  const bytes = Buffer.concat(records);
  if (bytes.length > sectorBytes) throw new RangeError("The disc has too many names. 30 in a folder always fit.");
  return Buffer.concat([bytes], sectorBytes);
}
