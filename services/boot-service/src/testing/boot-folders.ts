import { randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { findIpxe, findShim, shimFiles } from "@ingot/local-cluster";

export interface BootFolders {
  ipxeDir: string;
  agentDir: string;
}

function markedAsArm(program: Buffer): Buffer {
  const copy = Buffer.from(program);
  copy.writeUInt16LE(0xaa64, copy.readUInt32LE(0x3c) + 4);
  return copy;
}

/** The real shim and GRUB for x64, and the same marked as Arm's. */
export async function writeShimFolder(dir: string): Promise<string> {
  const folder = join(dir, "shim");
  await mkdir(folder);
  for (const name of Object.keys(shimFiles)) {
    const program = await readFile(join(await findShim(), name));
    await writeFile(join(folder, name), program);
    await writeFile(join(folder, name.replace("x64", "aa64")), markedAsArm(program));
  }
  return folder;
}

/** Real iPXE for x86, the same with its header marked as Arm's, and agents that are random bytes. */
export async function writeBootFolders(dir: string): Promise<BootFolders> {
  const folders = { ipxeDir: join(dir, "ipxe"), agentDir: join(dir, "agent") };
  const write = async (path: string, content: Buffer): Promise<void> => {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  };
  for (const name of ["undionly.kpxe", "snponly.efi", "ipxe.efi"]) {
    const program = await readFile(join(await findIpxe(), name));
    await write(join(folders.ipxeDir, name), program);
    if (!name.endsWith(".efi")) continue;
    await write(join(folders.ipxeDir, "arm64", name), markedAsArm(program));
  }
  for (const file of ["amd64/vmlinuz", "amd64/initramfs.xz", "arm64/vmlinuz", "arm64/initramfs.xz"]) {
    await write(join(folders.agentDir, file), randomBytes(100_000));
  }
  return folders;
}
