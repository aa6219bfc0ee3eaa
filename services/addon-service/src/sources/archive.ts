import { Readable } from "node:stream";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { extract } from "tar-stream";
import { MIB } from "../memo.ts";
import { cleanPath } from "./files.ts";

export const archiveLimits = { packedBytes: 32 * MIB, unpackedBytes: 64 * MIB, entries: 10_000, pathLength: 1024 };

/** Its message completes "The archive ...". */
export class ArchiveError extends Error {
  override readonly name = "ArchiveError";
}

const quoted = (name: string): string => JSON.stringify(name.slice(0, 100));

async function inflate(packed: Buffer, maxOutputLength: number): Promise<Buffer> {
  try {
    return await promisify(gunzip)(packed, { maxOutputLength: Math.max(maxOutputLength, 1) });
  } catch (error) {
    const isLarge = (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
    throw new ArchiveError(
      isLarge ? `unpacks to more than ${archiveLimits.unpackedBytes / MIB} MiB` : "is not a whole gzip file",
    );
  }
}

function confined(name: string): string {
  const parts = name.split("/");
  if (name.startsWith("/") || parts.includes("..")) throw new ArchiveError(`has ${quoted(name)}, which is outside it`);
  if (
    name.length > archiveLimits.pathLength ||
    /\p{Cc}/u.test(name) ||
    parts.some((part) => Buffer.byteLength(part) > 255)
  ) {
    throw new ArchiveError(`has ${quoted(name)}, which no file can be named`);
  }
  return cleanPath(name);
}

function checkFolders(files: Map<string, Buffer>): void {
  for (const name of files.keys()) {
    for (let end = name.indexOf("/"); end >= 0; end = name.indexOf("/", end + 1)) {
      if (files.has(name.slice(0, end))) throw new ArchiveError(`has ${quoted(name)} inside a file`);
    }
  }
}

/** Adds the files of a .tar.gz to `files`, in memory. `room` is how many bytes it may unpack to. */
export async function unpack(
  packed: Buffer,
  files: Map<string, Buffer>,
  room = archiveLimits.unpackedBytes,
): Promise<void> {
  const tar = await inflate(packed, room);
  const entries = extract();
  Readable.from([tar]).pipe(entries);
  let count = files.size;
  try {
    for await (const entry of entries) {
      if (++count > archiveLimits.entries) throw new ArchiveError(`has more than ${archiveLimits.entries} entries`);
      const { name, type } = entry.header;
      const path = confined(name);
      const content = Buffer.concat(await Array.fromAsync(entry as AsyncIterable<Buffer>));
      if (type === "directory") continue;
      // To pass over a link would leave out a policy, or an object that would then be pruned.
      if (type !== "file" || path === "") throw new ArchiveError(`has ${quoted(name)}, which is not a plain file`);
      if (files.has(path)) throw new ArchiveError(`has ${quoted(name)} twice`);
      files.set(path, content);
    }
  } catch (error) {
    throw error instanceof ArchiveError ? error : new ArchiveError("is not a whole tar file");
  }
  checkFolders(files);
}
