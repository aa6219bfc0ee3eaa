import { createHash, randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";

export const MiB = 2 ** 20;

/** Mostly holes, so it needs little disk, but with random bytes in every 128 KiB, so no part can pass for another. */
export async function writeLargeFile(path: string, size: number): Promise<void> {
  await using file = await open(path, "w");
  for (let position = 0; position < size; position += MiB / 8) await file.write(randomBytes(64), 0, 64, position);
  await file.truncate(size);
}

export async function sha512Of(chunks: AsyncIterable<Buffer>): Promise<string> {
  const hash = createHash("sha512");
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

export const digestOfFile = (path: string, range?: { start: number; end: number }): Promise<string> =>
  sha512Of(createReadStream(path, { highWaterMark: MiB, ...range }));
