// A qcow2 file keeps its tables anywhere and its clusters in any order. So the tables are read first, by ranges, and
// each cluster is then written where it belongs as one pass over the file goes by it.
import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { constants, inflateRawSync, zstdDecompressSync } from "node:zlib";
import { ImageError } from "./errors.ts";
import { headBytes } from "./partition-table.ts";
import { type Qcow2Header, qcow2HeaderBytes, readQcow2Header, unsupportedQcow2 } from "./qcow2-header.ts";
import type { Piece, Source } from "./source.ts";

/** 64 GiB of data at the usual cluster size, for which the index takes about 80 MiB. */
const maxClusters = 2 ** 20;
const offsetMask = 0x00ff_ffff_ffff_fe00n;
const flags = { compressed: 1n << 62n, zero: 1n };

/** A stretch of the file: a cluster of the disk, or a table that was read beforehand and must not have changed. */
type Stretch = { at: number; length: number } & ({ offset: number; compressed: boolean } | { digest: string });

export interface Qcow2Index {
  header: Qcow2Header;
  stretches: Stretch[];
  holes: { offset: number; zeros: number }[];
}

const digestOf = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("base64");

function clusterAt(entry: bigint, offset: number, clusterBits: number): Stretch | undefined {
  if (entry & flags.compressed) {
    const offsetBits = 70 - clusterBits;
    const at = Number(BigInt.asUintN(offsetBits, entry));
    const sectors = Number(BigInt.asUintN(clusterBits - 8, entry >> BigInt(offsetBits))) + 1;
    return { at, length: sectors * 512 - (at % 512), offset, compressed: true };
  }
  const at = Number(entry & offsetMask);
  return at === 0 || entry & flags.zero ? undefined : { at, length: 2 ** clusterBits, offset, compressed: false };
}

export async function indexQcow2(source: Source): Promise<Qcow2Index> {
  const stretches: Stretch[] = [];
  async function readTable(at: number, length: number): Promise<Buffer> {
    const bytes = await buffer(source(at, at + length));
    if (bytes.length < length) throw unsupportedQcow2("is cut short");
    stretches.push({ at, length, digest: digestOf(bytes) });
    return bytes;
  }

  const header = readQcow2Header(await readTable(0, qcow2HeaderBytes));
  const { clusterBits, sizeBytes, l1 } = header;
  const clusterBytes = 2 ** clusterBits;
  const holes: Qcow2Index["holes"] = [];
  let mapped = 0;
  function skipTo(offset: number): void {
    if (offset > mapped) holes.push({ offset: mapped, zeros: offset - mapped });
  }

  const tables = await readTable(l1.offset, l1.entries * 8);
  for (let table = 0; table < l1.entries; table++) {
    const at = Number(tables.readBigUInt64BE(table * 8) & offsetMask);
    if (at === 0) continue;
    const entries = await readTable(at, clusterBytes);
    for (let slot = 0; slot < clusterBytes / 8; slot++) {
      const offset = ((table * clusterBytes) / 8 + slot) * clusterBytes;
      const cluster = offset < sizeBytes && clusterAt(entries.readBigUInt64BE(slot * 8), offset, clusterBits);
      if (!cluster) continue;
      if (stretches.push(cluster) > maxClusters) throw unsupportedQcow2(`has over ${maxClusters} clusters in use`);
      skipTo(offset);
      mapped = offset + clusterBytes;
    }
  }
  skipTo(sizeBytes);
  return { header, stretches: stretches.sort((a, b) => a.at - b.at), holes };
}

function unpack(packed: Buffer, { compression, clusterBits }: Qcow2Header): Buffer {
  const size = 2 ** clusterBits;
  const limits = { maxOutputLength: size, chunkSize: size + 1 };
  try {
    const cluster =
      compression === "zstd"
        ? zstdDecompressSync(packed, limits)
        : inflateRawSync(packed, { ...limits, finishFlush: constants.Z_SYNC_FLUSH });
    if (cluster.length === size) return cluster;
  } catch {
    // zlib's own words would say no more.
  }
  throw unsupportedQcow2("has a compressed cluster that is damaged");
}

/** The disk's first MiB, by ranges. */
export async function qcow2Head({ header, stretches }: Qcow2Index, source: Source): Promise<Buffer> {
  const head = Buffer.alloc(headBytes);
  for (const stretch of stretches) {
    if ("digest" in stretch || stretch.offset >= headBytes) continue;
    const bytes = await buffer(source(stretch.at, stretch.at + stretch.length));
    (stretch.compressed ? unpack(bytes, header) : bytes).copy(head, stretch.offset);
  }
  return head;
}

export async function* qcow2Pieces(index: Qcow2Index, file: AsyncIterable<Uint8Array>): AsyncGenerator<Piece> {
  const { header, stretches, holes } = index;
  const chunks = file[Symbol.asyncIterator]();
  let window: Buffer = Buffer.alloc(0);
  let windowAt = 0;

  /** Shorter than asked for at the end of the file. No call may start before the last one did. */
  async function take(at: number, length: number): Promise<Buffer> {
    const parts: Uint8Array[] = [window];
    for (let end = windowAt + window.length; end < at + length;) {
      const next = await chunks.next();
      if (next.done) break;
      if (end <= at) [parts.length, windowAt] = [0, end];
      parts.push(next.value);
      end += next.value.length;
    }
    window = (parts.length === 1 && parts[0] === window ? window : Buffer.concat(parts)).subarray(at - windowAt);
    windowAt = at;
    return window.subarray(0, length);
  }

  for (const stretch of stretches) {
    const bytes = await take(stretch.at, stretch.length);
    if ("digest" in stretch) {
      if (digestOf(bytes) === stretch.digest) continue;
      throw new ImageError("ChecksumMismatch", "The qcow2 file's tables differ between two reads. Check the network.");
    }
    const wanted = Math.min(2 ** header.clusterBits, header.sizeBytes - stretch.offset);
    const data = (stretch.compressed ? unpack(bytes, header) : bytes).subarray(0, wanted);
    if (data.length < wanted) throw unsupportedQcow2("is cut short");
    yield { offset: stretch.offset, data };
  }
  yield* holes;
}
