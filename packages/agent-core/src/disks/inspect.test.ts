import { afterAll, expect, test } from "@jest/globals";
import { tempDir } from "@ingot/local-cluster";
import { type FileDisk, fileDisk, mbr, MIB, putGpt } from "../testing/file-disk.ts";
import { inspectDisk } from "./inspect.ts";

const folder = tempDir();
afterAll(() => folder[Symbol.asyncDispose]());

const SIZE = 8 * MIB;
const MD = "\xfc\x4e\x2b\xa9";
const inspect = (disk: FileDisk, timeoutMs = 60_000) => inspectDisk(disk, timeoutMs, new AbortController().signal);

test.each([
  ["MBR", mbr([[0x83, 2048, 2048]]), 0],
  ["GPT", "EFI PART", SIZE - 512],
  ["ext4", "\x53\xef", 1080],
  ["XFS", "XFSB", 0],
  ["Btrfs", "_BHRfS_M", 0x10040],
  ["LVM", "LABELONE", 512],
  ["LUKS", "LUKS\xba\xbe", 0],
  ["mdraid", MD, 4096],
  ["mdraid", MD, SIZE - 8192],
  ["mdraid", MD, SIZE - 65536],
  ["ZFS", "\x0c\xb1\xba", 135 * 1024],
  ["Ceph", "bluestore block device", 0],
  ["swap", "SWAPSPACE2", 4086],
  ["NTFS", "NTFS    ".padEnd(507, "\0") + "\x55\xaa", 3],
  ["ISO 9660", "CD001", 0x8001],
  ["unrecognised data", "\x01", 0],
  ["unrecognised data", "\x01", 2 * MIB - 1],
  ["unrecognised data", "\x01", SIZE - 1],
] as const)("finds %s (case %#)", async (content, data, offset) => {
  const disk = fileDisk(folder.path);
  disk.put(data, offset);
  expect(await inspect(disk)).toBe(content);
  expect(disk.opened).toEqual(["read"]);
});

test.each([512, 4096])("calls a GPT with %d-byte sectors a GPT, and not also an MBR", async (sectorSize) => {
  const disk = fileDisk(folder.path, { sectorSize });
  disk.put(mbr([[0xee, 1, 2047]]), 0);
  putGpt(disk, "primary", [], sectorSize);
  expect(await inspect(disk)).toBe("GPT");
});

test.each([512, 3 * MIB + 512, 2 ** 31])("finds nothing on a blank disk of %d bytes", async (sizeBytes) => {
  expect(await inspect(fileDisk(folder.path, { sizeBytes }))).toBe("");
});

test("notices a label's copy deep in a disk whose ends are blank", async () => {
  const disk = fileDisk(folder.path, { sizeBytes: 2 ** 31 });
  disk.put("bluestore block device", 2 ** 30);
  expect(await inspect(disk)).toBe("unrecognised data");
});

test("never calls a disk blank that it could not read", async () => {
  const disk = fileDisk(folder.path);
  disk.tamper = (device) => ({
    read: (target, offset) => (offset === 0 ? device.read(target, offset) : Promise.reject(new Error("EIO"))),
  });
  expect(await inspect(disk)).toBe("unreadable: cannot read at byte 6291456: EIO");

  disk.open = () => Promise.reject(new Error("ENXIO"));
  expect(await inspect(disk)).toBe("unreadable: cannot open it: ENXIO");

  disk.open = () => new Promise(() => undefined);
  expect(await inspect(disk, 20)).toBe("unreadable: cannot open it: no answer within 0.02 s");
});
