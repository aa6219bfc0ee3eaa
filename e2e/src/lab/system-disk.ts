import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Extent, fatVolume, readExtents, sizeOf } from "@ingot/iso";
import { findShim } from "@ingot/local-cluster";

const SECTOR_BYTES = 512;
const FIRST_SECTOR = 2048;
const EFI_SYSTEM_PARTITION = 0xef;

/** Gives a disk image a distribution's EFI partition: the signed shim and GRUB, which prints `greeting` and halts. */
export async function installSignedLoaders(image: string, greeting: string): Promise<void> {
  const file = (bytes: Buffer): Extent => ({ kind: "bytes", bytes });
  const volume = fatVolume({
    "EFI/debian/shimx64.efi": file(await readFile(join(await findShim(), "shimx64.efi"))),
    "EFI/debian/grubx64.efi": file(await readFile(join(await findShim(), "gcdx64.efi"))),
    "boot/grub/grub.cfg": file(Buffer.from(`echo '${greeting}'\nhalt\n`)),
  });
  const size = sizeOf(volume);
  const table = Buffer.alloc(FIRST_SECTOR * SECTOR_BYTES);
  table.writeUInt8(EFI_SYSTEM_PARTITION, 450);
  table.writeUInt32LE(FIRST_SECTOR, 454);
  table.writeUInt32LE(size / SECTOR_BYTES, 458);
  table.writeUInt16BE(0x55aa, 510);

  await using disk = await open(image, "r+");
  for await (const chunk of readExtents([file(table), ...volume], { start: 0, end: table.length + size - 1 })) {
    await disk.write(chunk);
  }
}
