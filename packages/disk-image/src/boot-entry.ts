import type { Files } from "./files.ts";
import type { Partition } from "./partition-table.ts";

const active = 1;
const descriptionAt = 6;
const media = 4;
const subtypes = { hardDrive: 1, filePath: 4 };
const endOfPath = Buffer.from([0x7f, 0xff, 4, 0]);

const ucs2 = (text: string): Buffer => Buffer.from(`${text}\0`, "utf16le");

function node(subtype: number, content: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.from([media, subtype, 0, 0]), content]);
  bytes.writeUInt16LE(bytes.length, 2);
  return bytes;
}

/** The value of a Boot#### variable. It names the partition and not the disk, so it outlives a move to another slot. */
export function bootEntry(
  description: string,
  { number, firstSector, sectors, id }: Partition,
  loader: string,
): Buffer {
  const drive = Buffer.alloc(38);
  drive.writeUInt32LE(number);
  drive.writeBigUInt64LE(BigInt(firstSector), 4);
  drive.writeBigUInt64LE(BigInt(sectors), 12);
  id.copy(drive, 20);
  // The kind of table, and then of id: 1 is MBR, and 2 is GPT.
  drive.fill(id.length === 4 ? 1 : 2, 36);
  const file = node(subtypes.filePath, ucs2(loader.replaceAll("/", "\\")));
  const path = Buffer.concat([node(subtypes.hardDrive, drive), file, endOfPath]);
  const fixed = Buffer.alloc(descriptionAt);
  fixed.writeUInt32LE(active);
  fixed.writeUInt16LE(path.length, 4);
  return Buffer.concat([fixed, ucs2(description), path]);
}

export function describesEntry(description: string, entry: Buffer): boolean {
  const wanted = ucs2(description);
  return wanted.equals(entry.subarray(descriptionAt, descriptionAt + wanted.length));
}

/** BootOrder with `entry` first, or right behind another, or last if that other is not in it. */
export function placedInBootOrder(
  order: Buffer,
  entry: number,
  place: "first" | { behind: number | undefined },
): Buffer {
  const others = Array.from({ length: Math.floor(order.length / 2) }, (_, at) => order.readUInt16LE(2 * at)).filter(
    (each) => each !== entry,
  );
  const index = place === "first" ? 0 : others.findIndex((each) => each === place.behind) + 1 || others.length;
  const placed = others.toSpliced(index, 0, entry);
  return Buffer.from(placed.flatMap((each) => [each & 0xff, each >> 8]));
}

/** What firmware should start on an EFI system partition. `arch` is UEFI's name, such as x64. */
export async function findLoader(files: Files, arch: string): Promise<string | undefined> {
  const vendors = (await files.list("/EFI")).filter((name) => name.toUpperCase() !== "BOOT").toSorted();
  const inVendors = (file: string): string[] => vendors.map((vendor) => `/EFI/${vendor}/${file}${arch}.efi`);
  // shim comes first, since only it starts under Secure Boot.
  const fallback = `/EFI/BOOT/BOOT${arch.toUpperCase()}.EFI`;
  for (const path of [...inVendors("shim"), fallback, ...inVendors("grub"), ...inVendors("systemd-boot")]) {
    if (await files.has(path)) return path;
  }
  return undefined;
}
