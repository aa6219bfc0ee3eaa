import { afterAll, describe, expect, test } from "@jest/globals";
import { tempDir } from "@ingot/local-cluster";
import * as fc from "fast-check";
import type { BlockDevice, HostDisk } from "../host.ts";
import { type FileDisk, fileDisk, mbr, MIB, putGpt } from "../testing/file-disk.ts";
import { inspectDisk } from "./inspect.ts";
import { findPartitions } from "./partitions.ts";
import { innerLabelRegions } from "./regions.ts";
import { wipeDisk } from "./wipe.ts";

const folder = tempDir();
afterAll(() => folder[Symbol.asyncDispose]());

const GIB = 1024 * MIB;
const SECTORS_PER_MIB = 2048;
const signal = new AbortController().signal;
const wipe = (disk: HostDisk, method: "quick" | "full", timeoutMs = 60_000) =>
  wipeDisk(disk, { method, timeoutMs, signal, onProgress: () => undefined });

function filledDisk(sizeBytes: number, sectorSize = 512): FileDisk {
  const disk = fileDisk(folder.path, { sizeBytes, sectorSize });
  disk.put(Buffer.alloc(sizeBytes, 0xa5), 0);
  return disk;
}

/** One character for each MiB: "." if it is all zeros. */
function map(disk: FileDisk): string {
  return Array.from({ length: disk.sizeBytes / MIB }, (_, n) => (disk.isZero(n * MIB, MIB) ? "." : "x")).join("");
}

describe("a full wipe", () => {
  test.each([
    [512, 512],
    [3 * MIB + 512, 512],
    [5 * MIB + 3 * 4096, 4096],
  ])("zeroes and reads back all %d bytes, in sectors of %d", async (sizeBytes, sectorSize) => {
    const disk = filledDisk(sizeBytes, sectorSize);
    expect(await wipe(disk, "full")).toBe(sizeBytes);
    expect(disk.isZero()).toBe(true);
  });

  test("notices one sector that keeps its data", async () => {
    const disk = filledDisk(8 * MIB);
    disk.tamper = (device) => ({ flush: () => device.write(Buffer.alloc(512, 1), 3 * MIB + 512) });
    await expect(wipe(disk, "full")).rejects.toThrow(`byte ${3 * MIB + 512} is not zero after being zeroed`);
  });

  test("flushes before it reads back", async () => {
    const disk = filledDisk(8 * MIB);
    let calls = "";
    disk.tamper = (device) => ({
      write: (data, offset) => ((calls += "w"), device.write(data, offset)),
      flush: () => ((calls += "f"), device.flush()),
      read: (target, offset) => ((calls += "r"), device.read(target, offset)),
    });
    await wipe(disk, "full");
    expect(calls).toMatch(/^wwfrr(w+f)+r{8}$/);
  });
});

describe("a quick wipe", () => {
  const partitions: [number, number][] = [
    [MIB, 8 * MIB],
    [8 * MIB, 15 * MIB],
  ];

  test.each([
    ["primary", 512],
    ["backup", 512],
    ["primary", 4096],
  ] as const)("clears both ends of each partition in a %s GPT with %d-byte sectors", async (copy, sectorSize) => {
    const disk = filledDisk(20 * MIB, sectorSize);
    putGpt(disk, copy, partitions, sectorSize);
    expect(await wipe(disk, "quick")).toBe(11 * MIB);
    expect(map(disk)).toBe("...xxx....xxx..xxx..");
  });

  test("follows a chain of logical partitions, even one that loops", async () => {
    const at = (mib: number) => mib * SECTORS_PER_MIB;
    const disk = filledDisk(24 * MIB);
    disk.put(mbr([[0x0f, at(4), at(16)]]), 0);
    const link = (next: number) =>
      mbr([
        [0x83, at(1), at(7)],
        [0x05, at(next), at(8)],
      ]);
    disk.put(link(8), 4 * MIB);
    disk.put(link(0), 12 * MIB);
    await wipe(disk, "quick");
    expect(disk.isZero(12 * MIB, 512)).toBe(true);
    expect(map(disk)).toBe("..xx...xxx..x..xxx..xx..");
  });

  test("clears the labels that Ceph and Btrfs keep deep in a disk or a partition", async () => {
    const disk = fileDisk(folder.path, { sizeBytes: 1001 * GIB });
    putGpt(disk, "primary", [[5 * MIB, 11 * GIB]]);
    const copies = [64 * MIB, GIB, 10 * GIB, 100 * GIB, 256 * GIB, 1000 * GIB, GIB + 5 * MIB, 10 * GIB + 5 * MIB];
    for (const offset of copies) disk.put("label", offset);
    await wipe(disk, "quick");
    expect(copies.filter((offset) => !disk.isZero(offset, 4096))).toEqual([]);
  });

  describe.each<[string, (disk: FileDisk) => [start: number, end: number]]>([
    ["a whole disk", (disk) => [0, disk.sizeBytes]],
    ["a GPT partition", (disk) => (putGpt(disk, "primary", [[5 * MIB, 1002 * GIB]]), [5 * MIB, 1002 * GIB])],
    [
      "a primary partition",
      (disk) => (disk.put(mbr([[0xfd, 10_303, (1002 * GIB) / 512]]), 0), [10_303 * 512, 10_303 * 512 + 1002 * GIB]),
    ],
    [
      "a logical partition",
      (disk) => {
        disk.put(mbr([[0x05, 8 * SECTORS_PER_MIB, (1003 * GIB) / 512]]), 0);
        disk.put(mbr([[0x8e, 4 * SECTORS_PER_MIB, (1002 * GIB) / 512]]), 8 * MIB);
        return [12 * MIB, 12 * MIB + 1002 * GIB];
      },
    ],
  ])("of %s", (_, partition) => {
    test("clears every place where mdraid, LVM, ZFS and Ceph keep a label", async () => {
      const disk = fileDisk(folder.path, { sizeBytes: 1004 * GIB });
      const [start, end] = partition(disk);
      const KIB = 1024;
      const beforeEnd = (bytes: number, unit: number) => Math.floor((end - start) / unit) * unit - bytes;
      const labels = Object.entries({
        "mdraid 1.1, 1.2, 1.0 and 0.90": [0, 4 * KIB, beforeEnd(8 * KIB, 4 * KIB), beforeEnd(64 * KIB, 64 * KIB)],
        "LVM's label and both ends of its metadata": [512, 4 * KIB, MIB - 512, end - start - MIB],
        "ZFS's four labels": [0, 256 * KIB, beforeEnd(512 * KIB, 256 * KIB), beforeEnd(256 * KIB, 256 * KIB)].flatMap(
          (label) => [label + 16 * KIB, label + 255 * KIB],
        ),
        Ceph: [0, GIB, 10 * GIB, 100 * GIB, 1000 * GIB],
      }).flatMap(([name, offsets]) => offsets.map((offset) => ({ name, at: start + offset })));
      for (const { at } of labels) disk.put("label", at);
      disk.put("a file", start + 500 * GIB);

      await wipe(disk, "quick");
      expect(labels.filter(({ at }) => !disk.isZero(at, 512))).toEqual([]);
      expect(disk.isZero(start + 500 * GIB, 512)).toBe(false);
    });
  });

  test("discards the middle first, and relies on nothing about it", async () => {
    const disk = filledDisk(20 * MIB);
    putGpt(disk, "primary", partitions);
    const discarded: number[][] = [];
    disk.tamper = (device) => ({
      async discard(offset, length) {
        discarded.push([offset, length]);
        await device.write(Buffer.alloc(length, 0xff), offset);
        throw new Error("EOPNOTSUPP");
      },
    });
    await wipe(disk, "quick");
    expect(discarded).toEqual([[2 * MIB, 16 * MIB]]);
    expect(map(disk)).toBe("...xxx....xxx..xxx..");
  });

  test("that is cut short leaves a disk that is not blank, and that the next one finishes", async () => {
    for (const failingWrite of [3, 6, 10, 13]) {
      const disk = filledDisk(20 * MIB);
      putGpt(disk, "primary", partitions);
      let writes = 0;
      disk.tamper = (device) => ({
        write: (data, offset) => (++writes === failingWrite ? Promise.reject(new Error()) : device.write(data, offset)),
      });
      await expect(wipe(disk, "quick")).rejects.toThrow("cannot write");
      expect(await inspectDisk(disk, 60_000, signal)).toBe("GPT");
      await wipe(disk, "quick");
      expect(map(disk)).toBe("...xxx....xxx..xxx..");
    }
  });

  test("stays within the disk, in whole sectors, whatever its partition tables say", async () => {
    const sizeBytes = 6 * MIB;
    const bytes = Buffer.alloc(sizeBytes);
    const device = {
      sizeBytes,
      sectorSize: 512,
      async read(target: Uint8Array, offset: number) {
        expect(offset % 512 === 0 && offset >= 0 && offset + target.length <= sizeBytes).toBe(true);
        target.set(bytes.subarray(offset, offset + target.length));
      },
    } as BlockDevice;
    const word = fc.oneof(fc.nat(sizeBytes / 512), fc.constantFrom(0, 2, 128, 2 ** 32 - 1), fc.nat());
    const entries = fc.array(fc.tuple(fc.constantFrom(0x05, 0x83, 0xee), word, word), { maxLength: 4 });

    await fc.assert(
      fc.asyncProperty(entries, fc.array(word, { minLength: 300, maxLength: 300 }), async (primary, words) => {
        bytes.set(mbr(primary));
        words.forEach((value, n) =>
          bytes.writeUInt32LE(n % 2 === 1 && n !== 21 && value > 128 ? 0 : value, 512 + 4 * n),
        );
        bytes.write("EFI PART", 512);
        let previousEnd = 2 * MIB - 1;
        for (const { start, end } of innerLabelRegions(sizeBytes, await findPartitions(device))) {
          expect(start > previousEnd && start < end && end <= sizeBytes - 2 * MIB).toBe(true);
          expect([start % 512, end % 512]).toEqual([0, 0]);
          previousEnd = end;
        }
      }),
      { seed: 20261225, numRuns: 200 },
    );
  });
});

describe.each(["quick", "full"] as const)("a %s wipe fails on a disk", (method) => {
  const fail = () => Promise.reject(new Error("EIO"));

  test.each<[string, FileDisk["tamper"], RegExp]>([
    ["that drops writes, though it reads as zeros", () => ({ write: async () => undefined }), /drops writes/],
    [
      "that drops only zeros",
      (device) => ({ write: async (data, offset) => (data.some(Boolean) ? device.write(data, offset) : undefined) }),
      /is not zero after being zeroed/,
    ],
    [
      "whose far end takes no writes",
      (device) => ({ write: async (data, offset) => (offset < 4 * MIB ? device.write(data, offset) : undefined) }),
      /drops writes: a marker written at byte 6291456/,
    ],
    ["that cannot be written", () => ({ write: fail }), /^cannot write at byte \d+: EIO/],
    ["that cannot be flushed", () => ({ flush: fail }), /^cannot flush it: EIO/],
    ["that cannot be read", () => ({ read: fail }), /^cannot read at byte \d+: EIO/],
  ])("%s", async (_, tamper, message) => {
    const disk = fileDisk(folder.path);
    disk.tamper = tamper;
    await expect(wipe(disk, method)).rejects.toThrow(message);
  });

  test("that stops answering", async () => {
    const disk = fileDisk(folder.path);
    disk.tamper = () => ({ write: () => new Promise(() => undefined) });
    await expect(wipe(disk, method, 100)).rejects.toThrow("no answer within 0.1 s");
  });
});
