import { createHash, randomBytes } from "node:crypto";
import { readFile, truncate, writeFile } from "node:fs/promises";

export const MIB = 1024 * 1024;

export interface DiskImage {
  path: string;
  read(): Promise<Buffer>;
  /** Whether every byte is as it was when the image was made. */
  isUntouched(): Promise<boolean>;
  /** How many bytes from `start` up to `end` are not zero. Negative offsets count from the end. */
  countNonZero(start?: number, end?: number): Promise<number>;
}

const digest = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

/** A disk that is full of someone's data, so that a write anywhere shows. */
export async function createDiskImage(path: string, sizeBytes: number, usedBytes = sizeBytes): Promise<DiskImage> {
  const content = randomBytes(usedBytes);
  // Never the boot signature, or a BIOS would run the noise.
  content.writeUInt16LE(0x0101, 510);
  await writeFile(path, content);
  await truncate(path, sizeBytes);
  const original = digest(content);
  return {
    path,
    read: () => readFile(path),
    isUntouched: async () => digest(await readFile(path)) === original,
    async countNonZero(start, end) {
      const bytes = (await readFile(path)).subarray(start, end);
      return bytes.reduce((count, byte) => (byte === 0 ? count : count + 1), 0);
    },
  };
}
