import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { addFile, baseSystem, debianTree, writeBootFiles } from "@ingot/agent/initramfs";
import { cacheDir, fetchDebian } from "@ingot/local-cluster";
import { command } from "./command.ts";
import { labContext } from "./context.ts";
import { createDiskImage, MIB } from "./disk-image.ts";

// Large enough that a partition's two ends are cleared apart, and lie away from the disk's own.
const PARTITION_MIB = 10;
const PARTITIONS = [1, 2, 3, 4, 5].map((number) => ({ number, startMib: 4 + (number - 1) * PARTITION_MIB }));
export const USED_DISK_BYTES = 60 * MIB;

const toolsDir = (): string => join(cacheDir(), "lab-volume-tools");

/** Unpacks mdadm and LVM. Installed, they would look through this machine's own disks. */
export async function fetchVolumeTools(): Promise<void> {
  if (existsSync(toolsDir())) return;
  const partial = await mkdtemp(`${toolsDir()}.partial-`);
  await fetchDebian(["mdadm", "lvm2"], partial, { missingLibraries: true });
  await rename(partial, toolsDir());
}

/** Boots a machine with no network, whose only disk is the image. */
async function makeVolumes(image: string, dir: string): Promise<void> {
  const tree = await debianTree("amd64");
  const archive = await baseSystem(tree, ["virtio_pci", "virtio_blk", "raid1"]);
  await addFile(archive, "/init", join(import.meta.dirname, "scripts/make-volumes"), { executable: true });
  const LD_LIBRARY_PATH = [tree.libraryDir, `/usr${tree.libraryDir}`].map((path) => join(toolsDir(), path)).join(":");
  for (const name of ["mdadm", "lvm"]) {
    const program = join(toolsDir(), "sbin", name);
    await addFile(archive, `/sbin/${name}`, program, { executable: true });
    for (const [, library = ""] of (await command("ldd", [program], { LD_LIBRARY_PATH })).matchAll(/=> (\/\S+)/g)) {
      const path = join(tree.libraryDir, basename(library));
      if (!archive.has(path)) await addFile(archive, path, library);
    }
  }
  await writeBootFiles(dir, archive, {});

  const output = await command("qemu-system-x86_64", [
    ...["-nodefaults", "-accel", "tcg", "-m", "256", "-display", "none", "-serial", "stdio", "-no-reboot"],
    ...["-kernel", tree.find(`/boot/vmlinuz-${tree.kernelVersion}`), "-initrd", join(dir, "initramfs.xz")],
    ...["-append", "console=ttyS0 quiet panic=-1", "-drive", `if=virtio,format=raw,file=${image}`],
  ]);
  if (!output.includes("lab: made the volumes")) throw new Error(`mdadm or LVM failed:\n${output}`);
}

/** The bytes of a disk full of noise, with a GPT, ext4, mdraid in three formats and LVM, each made by its own tool. */
export async function makeUsedDisk(): Promise<Buffer> {
  const dir = join(labContext().dir, "used-disk");
  await mkdir(dir);
  const { path } = await createDiskImage(join(dir, "disk.img"), USED_DISK_BYTES);
  const layout = PARTITIONS.map(({ number, startMib }) => `--new=${number}:${startMib}M:+${PARTITION_MIB}M`);
  await command("sgdisk", ["--clear", ...layout, path]);
  const offset = (PARTITIONS[0]?.startMib ?? 0) * MIB;
  await command("mkfs.ext4", ["-q", "-F", "-E", `nodiscard,offset=${offset}`, path, `${PARTITION_MIB}M`]);
  await makeVolumes(path, dir);
  return readFile(path);
}

async function signaturesIn(path: string): Promise<string[]> {
  const types = await command("wipefs", ["--no-act", "--noheadings", "--output", "TYPE", path]);
  return [...new Set(types.split("\n").filter(Boolean))].sort();
}

export interface Findings {
  /** How many sgdisk lists, from either copy of the GPT. */
  partitions: number;
  /** What wipefs finds on the disk, and where each partition of a used disk is or was. */
  disk: string[];
  volumes: string[][];
}

/** What tools that we did not write make of an image. */
export async function findingsOn(image: string): Promise<Findings> {
  const [bytes, slice] = [await readFile(image), `${image}.slice`];
  const volumes: string[][] = [];
  for (const { startMib } of PARTITIONS) {
    await writeFile(slice, bytes.subarray(startMib * MIB, (startMib + PARTITION_MIB) * MIB));
    volumes.push(await signaturesIn(slice));
  }
  const table = await command("sgdisk", ["--print", image]);
  return { partitions: table.match(/^ +\d+ +\d+ +\d+ /gm)?.length ?? 0, disk: await signaturesIn(image), volumes };
}
