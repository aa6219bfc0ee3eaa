import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { stat } from "node:fs/promises";
import { posix } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { pack } from "tar-stream";

/** Files by their absolute paths in the image. */
export type Layer = Record<string, File>;

type File = ({ from: string } | { text: string | Buffer }) & {
  executable?: boolean;
  /** Gives the program this file capability. */
  capability?: keyof typeof CAPABILITIES;
};

/** Linux's vfs_cap_data: revision 2 with the effective flag, then capability 10 or 12 as the only permitted one. */
const CAPABILITIES = {
  net_bind_service: "\x01\0\0\x02\0\x04".padEnd(20, "\0"),
  net_admin: "\x01\0\0\x02\0\x10".padEnd(20, "\0"),
};

/** Changes whenever the layer's archive would. */
export async function digestOf(layer: Layer): Promise<string> {
  const hash = createHash("sha256");
  for (const [path, file] of sorted(layer)) {
    hash.update(JSON.stringify([path, await sizeOf(file), file.executable, file.capability]));
    for await (const chunk of contentOf(file)) hash.update(chunk as Buffer);
  }
  return hash.digest("hex");
}

/** Writes a tar archive. Root owns every entry and none has a date, so the bytes repeat. */
export async function writeLayer(layer: Layer, destination: string): Promise<void> {
  const archive = pack();
  const mtime = new Date(0);
  const folders = new Set(Object.keys(layer).flatMap(foldersAbove));

  async function fill(): Promise<void> {
    for (const folder of [...folders].sort()) {
      archive.entry({ name: `${folder.slice(1)}/`, type: "directory", mode: 0o755, mtime });
    }
    for (const [path, file] of sorted(layer)) {
      const header = {
        name: path.slice(1),
        size: await sizeOf(file),
        mode: file.executable ? 0o755 : 0o644,
        mtime,
        ...(file.capability && { pax: { "SCHILY.xattr.security.capability": CAPABILITIES[file.capability] } }),
      };
      await pipeline(contentOf(file), archive.entry(header) as unknown as NodeJS.WritableStream);
    }
    archive.finalize();
  }
  await Promise.all([fill(), pipeline(archive, createWriteStream(destination))]);
}

function sorted(layer: Layer): [string, File][] {
  return Object.entries(layer).sort(([a], [b]) => (a < b ? -1 : 1));
}

function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === "/" ? [] : [parent, ...foldersAbove(parent)];
}

function contentOf(file: File): Readable {
  return "from" in file
    ? createReadStream(file.from, { highWaterMark: 1 << 20 })
    : Readable.from([Buffer.from(file.text)]);
}

async function sizeOf(file: File): Promise<number> {
  return "from" in file ? (await stat(file.from)).size : Buffer.byteLength(file.text);
}
