import { createReadStream } from "node:fs";
import { mkdtemp, open, readdir, readFile, realpath, rmdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Volume } from "@ingot/agent-core";
import type { Files } from "@ingot/disk-image";
import { run } from "../boot/programs.ts";
import { ioctl } from "./ioctl.ts";
import { attribute, entries, has } from "./sysfs.ts";

const BLKRRPART = 0x125f;
const MAX_CONFIG_BYTES = 1024 * 1024;

/** Each by where its superblock says so. Without its option, a read-only mount would still replay the journal. */
const FILE_SYSTEMS = [
  { type: "ext4", at: 0x438, magic: "\x53\xef", options: "noload" },
  { type: "xfs", at: 0, magic: "XFSB", options: "norecovery,nouuid" },
  { type: "btrfs", at: 0x10040, magic: "_BHRfS_M", options: "rescue=nologreplay" },
  { type: "vfat", at: 0x36, magic: "FAT", options: "utf8" },
  { type: "vfat", at: 0x52, magic: "FAT32", options: "utf8" },
];

export function filesUnder(root: string): Files {
  /** A link that leads out of the file system would be followed into the agent's own. */
  async function resolve(path: string): Promise<string> {
    const real = await realpath(join(root, path));
    if (real.startsWith(`${root}/`)) return real;
    throw new Error(`${path} leads out of its file system`);
  }
  async function sizeOf(path: string): Promise<number | undefined> {
    const stats = await resolve(path)
      .then((real) => stat(real))
      .catch(() => undefined);
    return stats?.isFile() ? stats.size : undefined;
  }
  return {
    list: (folder) =>
      resolve(folder)
        .then((real) => readdir(real))
        .catch(() => []),
    has: async (path) => (await sizeOf(path)) !== undefined,
    text: async (path) =>
      ((await sizeOf(path)) ?? Infinity) <= MAX_CONFIG_BYTES ? readFile(await resolve(path), "utf8") : undefined,
    async *read(path) {
      yield* createReadStream(await resolve(path), { highWaterMark: 1024 * 1024 }) as AsyncIterable<Buffer>;
    },
  };
}

async function fileSystemOn(device: string): Promise<(typeof FILE_SYSTEMS)[number] | undefined> {
  await using file = await open(device);
  const { buffer } = await file.read(Buffer.alloc(0x11000), 0, 0x11000, 0);
  return FILE_SYSTEMS.find(({ at, magic }) => buffer.toString("latin1", at, at + magic.length) === magic);
}

export async function browse<T>(device: string, use: (files: Files) => Promise<T>): Promise<T | undefined> {
  const found = await fileSystemOn(device);
  if (!found) return undefined;
  const root = await mkdtemp("/tmp/volume-");
  try {
    await run("/bin/mount", ["-t", found.type, "-o", `ro,nosuid,nodev,noexec,${found.options}`, device, root]);
    try {
      return await use(filesUnder(root));
    } finally {
      await run("/bin/umount", [root]);
    }
  } finally {
    await rmdir(root).catch(() => undefined);
  }
}

/** Has Linux read the disk's partition table again. `folder` is the disk's, in sysfs. */
export async function volumesOf(deviceName: string, folder: string): Promise<Volume[]> {
  {
    await using disk = await open(deviceName);
    await ioctl(disk.fd, BLKRRPART, Buffer.alloc(1));
  }
  return entries(folder)
    .filter((name) => has(folder, name, "partition"))
    .map((name) => ({
      number: Number(attribute(folder, name, "partition")),
      browse: <T>(use: (files: Files) => Promise<T>) => browse(`/dev/${name.replaceAll("!", "/")}`, use),
    }))
    .sort((a, b) => a.number - b.number);
}
