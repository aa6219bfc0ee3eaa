import { invalid, type ImageError } from "./errors.ts";

export interface Qcow2Header {
  clusterBits: number;
  /** Of the disk that it stands for. */
  sizeBytes: number;
  l1: { offset: number; entries: number };
  compression: "deflate" | "zstd";
}

export const qcow2HeaderBytes = 112;
const maxL1Entries = 65_536;
/** A dirty image has stale reference counts, which a reader does not need. */
const harmless = { dirty: 1n, compressionType: 8n };

export const unsupportedQcow2 = (what: string): ImageError =>
  invalid(`The qcow2 file ${what}. Convert it with: qemu-img convert -c -O qcow2 IN OUT`);

export function readQcow2Header(start: Buffer): Qcow2Header {
  if (start.length < qcow2HeaderBytes || start.toString("latin1", 0, 4) !== "QFI\xfb") {
    throw invalid("The file is not qcow2. Correct the Image's format.");
  }
  const version = start.readUInt32BE(4);
  if (version !== 2 && version !== 3) throw unsupportedQcow2(`has version ${version}`);
  if (start.readBigUInt64BE(8) !== 0n) throw unsupportedQcow2("needs a backing file");
  if (start.readUInt32BE(32) !== 0) throw unsupportedQcow2("is encrypted");
  const features = version === 3 ? start.readBigUInt64BE(72) : 0n;
  if (features & ~(harmless.dirty | harmless.compressionType)) {
    throw unsupportedQcow2("is marked corrupt, or has a data file, subclusters or an unknown feature");
  }
  const compression = (["deflate", "zstd"] as const)[features & harmless.compressionType ? start.readUInt8(104) : 0];
  if (!compression) throw unsupportedQcow2("has an unknown compression");

  const clusterBits = start.readUInt32BE(20);
  if (clusterBits < 9 || clusterBits > 21) throw unsupportedQcow2("has clusters of an impossible size");
  const sizeBytes = Number(start.readBigUInt64BE(24));
  const entries = Math.ceil(sizeBytes / 2 ** (2 * clusterBits - 3));
  const offset = Number(start.readBigUInt64BE(40));
  if (entries === 0 || entries > Math.min(start.readUInt32BE(36), maxL1Entries) || !Number.isSafeInteger(offset)) {
    throw unsupportedQcow2("has a size that its tables do not cover");
  }
  return { clusterBits, sizeBytes, l1: { offset, entries }, compression };
}
