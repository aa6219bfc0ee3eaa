import { createReadStream } from "node:fs";

/** A stretch of an image. An image is a list of them, so a large file is part of many images without being copied. */
export type Extent =
  { kind: "bytes"; bytes: Uint8Array } | { kind: "file"; path: string; size: number } | { kind: "zeros"; size: number };

const lengthOf = (extent: Extent): number => (extent.kind === "bytes" ? extent.bytes.length : extent.size);

export function sizeOf(extents: readonly Extent[]): number {
  return extents.reduce((sum, extent) => sum + lengthOf(extent), 0);
}

/** Adds zeros up to a whole number of units. */
export function padded(extents: readonly Extent[], unit: number): Extent[] {
  const size = (unit - (sizeOf(extents) % unit)) % unit;
  return size > 0 ? [...extents, { kind: "zeros", size }] : [...extents];
}

/** The bytes from `start` to `end`, both included. Throws if a file is gone, or shorter than its extent says. */
export async function* readExtents(
  extents: readonly Extent[],
  { start, end }: { start: number; end: number },
): AsyncGenerator<Uint8Array> {
  let offset = 0;
  for (const extent of extents) {
    const [from, to] = [Math.max(start - offset, 0), Math.min(end + 1 - offset, lengthOf(extent))];
    offset += lengthOf(extent);
    if (from >= to) continue;
    if (extent.kind === "file") yield* readFile(extent.path, from, to);
    else yield extent.kind === "bytes" ? extent.bytes.subarray(from, to) : Buffer.alloc(to - from);
  }
}

async function* readFile(path: string, from: number, to: number): AsyncGenerator<Uint8Array> {
  const stream = createReadStream(path, { start: from, end: to - 1 });
  yield* stream as AsyncIterable<Buffer>;
  if (stream.bytesRead < to - from) throw new Error(`${path} has become shorter than the image that holds it says.`);
}
