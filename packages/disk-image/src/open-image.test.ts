import { constants, gzipSync, zstdCompressSync } from "node:zlib";
import { tempDir } from "@ingot/local-cluster";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { formatFault } from "./formats.ts";
import { ImageError, type ImageFormat, imageFormats, openImage, type Source } from "./index.ts";
import { asQcow2, mib, packers, rawImage, runProgram, sha256 } from "./testing/images.ts";

const dir = tempDir();
let raw: Buffer;
beforeAll(async () => void (raw = await rawImage(dir.path)));
afterAll(() => dir[Symbol.asyncDispose]());

const sourceOf = (file: Buffer, chunkBytes = 50_001): Source =>
  async function* (start, end = file.length) {
    for (let at = start; at < Math.min(end, file.length); at += chunkBytes) {
      yield await Promise.resolve(file.subarray(at, Math.min(at + chunkBytes, end)));
    }
  };

/** The digest of the disk, which starts out dirty, so that a stretch which is left out shows. */
async function unpacked(file: Buffer, format: ImageFormat, checksum = sha256(file), source = sourceOf(file)) {
  const disk = Buffer.alloc(raw.length, 0xee);
  await using image = await openImage(source, format, checksum);
  for await (const piece of image.pieces) {
    if (piece.offset >= disk.length) continue;
    if ("data" in piece) disk.set(piece.data.subarray(0, disk.length - piece.offset), piece.offset);
    else disk.fill(0, piece.offset, Math.min(disk.length, piece.offset + piece.zeros));
  }
  return sha256(disk);
}

describe.each(imageFormats)("%s", (format) => {
  let file: Buffer;
  beforeAll(async () => void (file = await packers[format](dir.path, raw)));

  test("unpacks to the disk that was packed", async () => {
    expect(await unpacked(file, format)).toBe(sha256(raw));
    await using image = await openImage(sourceOf(file), format, sha256(file));
    expect(sha256(image.head)).toBe(sha256(raw.subarray(0, mib)));
  });

  test("is told from the other formats by its start", () => {
    expect(imageFormats.filter((each) => formatFault(file.subarray(0, mib), each) === undefined)).toEqual([format]);
  });

  test("fails for a wrong checksum, and for damage on the way", async () => {
    await expect(unpacked(file, format, sha256(Buffer.of()))).rejects.toMatchObject({ reason: "ChecksumMismatch" });
    const damaged = Buffer.from(file).fill(0x5a, file.length >> 1, (file.length >> 1) + 100);
    await expect(unpacked(damaged, format, sha256(file))).rejects.toMatchObject({ reason: "ChecksumMismatch" });
  });

  test("passes on the source's own failure", async () => {
    const breaking: Source = async function* (start, end) {
      yield* sourceOf(file)(start, end ?? file.length - 9);
      if (end === undefined) throw new Error("cut off");
    };
    await expect(unpacked(file, format, sha256(file), breaking)).rejects.toThrow(/^cut off$/);
  });
});

test.each([
  ["uncompressed", []],
  ["version 2", ["-c", "-o", "compat=0.10"]],
  ["zstd clusters", ["-c", "-o", "compression_type=zstd"]],
  ["the smallest clusters", ["-c", "-o", "cluster_size=512"]],
  ["the largest clusters", ["-c", "-o", "cluster_size=2M"]],
  ["preallocated", ["-o", "preallocation=metadata"]],
])("qcow2: %s", async (_, options) => {
  expect(await unpacked(await asQcow2(dir.path, raw, ...options), "qcow2")).toBe(sha256(raw));
});

test("qcow2: tables that differ from those in the checked pass are refused", async () => {
  const file = await asQcow2(dir.path, raw);
  const forged = Buffer.from(file);
  const table = Number(file.readBigUInt64BE(Number(file.readBigUInt64BE(40))) & 0xffffffffffn);
  file.copy(forged, table + 33 * 8, table + 32 * 8, table + 33 * 8);
  const twoFaced: Source = (start, end) => sourceOf(end === undefined ? file : forged)(start, end);
  await expect(unpacked(file, "qcow2", sha256(file), twoFaced)).rejects.toThrow("tables differ");
});

test("qcow2: subclusters and a backing file are refused with the way to convert", async () => {
  const extended = await asQcow2(dir.path, raw, "-o", "extended_l2=on");
  const backed = Buffer.from(await asQcow2(dir.path, raw)).fill(1, 15, 16);
  expect(formatFault(extended, "qcow2")).toMatch(/subclusters.*qemu-img convert/);
  expect(formatFault(backed, "qcow2")).toMatch(/backing file.*qemu-img convert/);
});

test("qcow2: a file with any bytes of its header or tables changed unpacks, or fails as an image", async () => {
  const file = await asQcow2(dir.path, raw, "-c", "-o", "cluster_size=4096");
  const place = fc.oneof(fc.nat(111), fc.integer({ min: 3 * 4096, max: 3 * 4096 + 40 }), fc.nat(6 * 4096));
  const property = fc.asyncProperty(fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 4 }), async (edits) => {
    const changed = Buffer.from(file);
    for (const [at, value] of edits) changed[at] = value;
    const outcome = await unpacked(changed, "qcow2").catch((error: unknown) => error);
    expect(typeof outcome === "string" || outcome instanceof ImageError).toBe(true);
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

test("gzip and zstd files of several parts are read to the end", async () => {
  const halves = [raw.subarray(0, 3 * mib + 4096), raw.subarray(3 * mib + 4096)];
  const frames = await Promise.all(halves.map((half) => runProgram("zstd", ["-c"], half)));
  expect(await unpacked(Buffer.concat(halves.map((half) => gzipSync(half))), "gzip")).toBe(sha256(raw));
  expect(await unpacked(Buffer.concat(frames), "zstd")).toBe(sha256(raw));
});

test("zstd frames of any size, with skippable ones between, are read however the chunks fall", async () => {
  const cuts = [0, 1, 300, 70_000, 3 * mib + 1, raw.length];
  const skippable = Buffer.from("502a4d180400000001020304", "hex");
  const frames = cuts.slice(1).flatMap((end, at) => {
    const params = { [constants.ZSTD_c_checksumFlag]: at % 2 };
    return [skippable, zstdCompressSync(raw.subarray(cuts[at], end), { params })];
  });
  const file = Buffer.concat(frames);
  const property = fc.asyncProperty(
    fc.integer({ min: 1000, max: 2 * mib }),
    fc.integer({ min: 1, max: 9 }),
    async (chunk, tiny) => {
      const source: Source = async function* () {
        yield* sourceOf(file, tiny)(0, 400);
        yield* sourceOf(file, chunk)(400);
      };
      expect(await unpacked(file, "zstd", sha256(file), source)).toBe(sha256(raw));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 10 });
});

test("a compressed qcow2, and an xz file with a rare check, say what to publish", async () => {
  await expect(unpacked(gzipSync(await asQcow2(dir.path, raw)), "gzip")).rejects.toThrow("a qcow2 inside gzip");
  await expect(unpacked(await runProgram("xz", ["-C", "sha256", "-0", "-c"], raw), "xz")).rejects.toThrow(
    "--check=crc64",
  );
});

test("xz: several blocks and the largest preset are read", async () => {
  const file = await runProgram("xz", ["-9", "-T2", "--block-size=2MiB", "-c"], raw);
  expect(await unpacked(file, "xz")).toBe(sha256(raw));
});

test.each(["gzip", "xz", "zstd"] as const)("%s of something that is no disk says so", async (format) => {
  const file = await packers[format](dir.path, Buffer.from("a tar archive, perhaps"));
  await expect(unpacked(file, format)).rejects.toThrow("no partition table");
});
