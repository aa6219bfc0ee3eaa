import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { constants, createZstdCompress } from "node:zlib";
import { type Archive, encodeCpio } from "./cpio.ts";

/** Machines ask for this name. The kernel goes by the content, and unpacks zstd several times faster than xz. */
const INITRAMFS = "initramfs.xz";
const STAMP = "inputs.sha256";
const ZSTD = { params: { [constants.ZSTD_c_compressionLevel]: 6, [constants.ZSTD_c_checksumFlag]: 1 } };

/** Writes the archive as DIR/initramfs.xz, with `files` beside it, unless DIR already holds just that. */
export async function writeBootFiles(
  dir: string,
  archive: Archive,
  files: Record<string, Uint8Array>,
): Promise<"built" | "reused"> {
  const hash = createHash("sha256");
  for (const part of [...encodeCpio(archive), ...Object.entries(files).flat()]) hash.update(part);
  const inputs = `${hash.digest("hex")}\n`;

  const complete = [INITRAMFS, STAMP, ...Object.keys(files)].every((name) => existsSync(join(dir, name)));
  if (complete && (await readFile(join(dir, STAMP), "utf8")) === inputs) return "reused";

  await mkdir(dir, { recursive: true });
  await rm(join(dir, STAMP), { force: true });
  await replace(join(dir, INITRAMFS), (partial) =>
    pipeline(encodeCpio(archive), createZstdCompress(ZSTD), createWriteStream(partial)),
  );
  for (const [name, content] of Object.entries(files)) {
    await replace(join(dir, name), (partial) => writeFile(partial, content));
  }
  await writeFile(join(dir, STAMP), inputs);
  return "built";
}

/** A boot-service may be serving the folder, and must never see half a file. */
async function replace(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  const partial = `${path}.partial-${process.pid}`;
  try {
    await write(partial);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
