import { randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { findIpxe } from "@ingot/local-cluster";

export interface BootFolders {
  ipxeDir: string;
  agentDir: string;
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
    program.writeUInt16LE(0xaa64, program.readUInt32LE(0x3c) + 4);
    await write(join(folders.ipxeDir, "arm64", name), program);
  }
  for (const file of ["amd64/vmlinuz", "amd64/initramfs.xz", "arm64/vmlinuz", "arm64/initramfs.xz"]) {
    await write(join(folders.agentDir, file), randomBytes(100_000));
  }
  return folders;
}
