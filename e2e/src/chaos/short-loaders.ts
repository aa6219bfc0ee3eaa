import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

const header = 0x40;

/**
 * Files that pass for iPXE, of a few TFTP blocks each. Simulated machines run neither these nor the real ones, and
 * with one datagram in ten lost, the real ones would take a BIOS half a minute at every boot.
 */
export async function writeShortLoaders(dir: string): Promise<void> {
  const efi = Buffer.alloc(8000);
  efi.write("MZ");
  efi.writeUInt32LE(header, 0x3c);
  efi.write("PE\0\0", header);
  const [x64, application] = [0x8664, 10];
  efi.writeUInt16LE(x64, header + 4);
  efi.writeUInt16LE(application, header + 92);
  await mkdir(dir, { recursive: true });
  await writeFile(join(dir, "snponly.efi"), efi);
  await writeFile(join(dir, "undionly.kpxe"), Buffer.alloc(2000, "PXE->EB"));
}
