import { randomBytes } from "node:crypto";
import { constants, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, afterEach, expect, jest, test } from "@jest/globals";
import { tempDir } from "@ingot/local-cluster";
import { fileDisk, MIB } from "../testing/file-disk.ts";
import { openBlockDevice } from "./block-device.ts";

const folder = tempDir();
afterAll(() => folder[Symbol.asyncDispose]());
afterEach(() => void jest.restoreAllMocks());

type Transfer = (this: FileHandle, buffer: Uint8Array, at: number, length: number, position: number) => Promise<never>;

/** Stands between the device and the kernel, to play file systems and drivers that this machine does not have. */
async function intercept(method: "read" | "write", replace: (real: Transfer) => Transfer) {
  const handle = await open(fileDisk(folder.path).file);
  const prototype = Object.getPrototypeOf(handle);
  await handle.close();
  const replacement = replace(prototype[method]);
  jest.spyOn(prototype, method).mockImplementation(replacement as never);
}

function isDirect(fd: number): boolean {
  const flags = /flags:\s*(\d+)/.exec(readFileSync(`/proc/self/fdinfo/${fd}`, "utf8"))?.[1] ?? "";
  return (parseInt(flags, 8) & constants.O_DIRECT) !== 0;
}

async function roundTrip(sizeBytes: number, sectorSize: number): Promise<boolean> {
  const disk = fileDisk(folder.path, { sizeBytes, sectorSize });
  const device = await disk.open("write");
  // One byte in, so that the caller's memory is certainly not aligned.
  const data = randomBytes(sizeBytes - sectorSize + 1).subarray(1);
  const back = Buffer.alloc(data.length);
  await device.write(data, sectorSize);
  await device.flush();
  await device.read(back, sectorSize);
  await device.close();
  return back.equals(data) && disk.get(sectorSize).equals(data) && disk.isZero(0, sectorSize);
}

test.each([512, 4096])("moves more than a buffer's worth, up to the last %d-byte sector", async (sectorSize) => {
  expect(await roundTrip(2 * MIB + 3 * sectorSize, sectorSize)).toBe(true);
});

test("bypasses the page cache wherever the file system can", async () => {
  const { file: path, sizeBytes } = fileDisk(folder.path);
  const supported = await open(path, constants.O_DIRECT).then(
    (handle) => handle.close().then(() => true),
    () => false,
  );
  let direct: boolean | undefined;
  const discard = async (fd: number) => void (direct = isDirect(fd));
  const device = await openBlockDevice(path, { kind: "file", access: "write", sizeBytes, sectorSize: 4096, discard });
  await device.discard?.(0, 4096);
  await device.close();
  expect(direct).toBe(supported);
});

test("works on a file system that refuses direct reads", async () => {
  await intercept(
    "read",
    (real) =>
      function (...args) {
        return isDirect(this.fd)
          ? Promise.reject(Object.assign(new Error(), { code: "EINVAL" }))
          : real.apply(this, args);
      },
  );
  expect(await roundTrip(MIB, 512)).toBe(true);
});

test("carries on after short reads and writes", async () => {
  for (const method of ["read", "write"] as const) {
    await intercept(
      method,
      (real) =>
        function (buffer, at, length, position) {
          return real.call(this, buffer, at, Math.min(length, 28 * 4096), position);
        },
    );
  }
  expect(await roundTrip(MIB + 4096, 4096)).toBe(true);
});

test("does not take the end of a device that has shrunk for zeros", async () => {
  const disk = fileDisk(folder.path);
  const device = await disk.open("read");
  truncateSync(disk.file, MIB);
  await expect(device.read(Buffer.alloc(2 * MIB), 0)).rejects.toThrow("ends at byte 1048576 of 8388608");
  await device.close();
});

test("refuses a write when opened to read, and anything but whole sectors of the disk", async () => {
  const disk = fileDisk(folder.path);
  const device = await disk.open("read");
  await expect(device.write(Buffer.alloc(512, 1), 0)).rejects.toThrow("EBADF");
  await expect(device.read(Buffer.alloc(100), 0)).rejects.toThrow("not whole sectors");
  await expect(device.read(Buffer.alloc(512), disk.sizeBytes)).rejects.toThrow("not whole sectors");
  await device.close();
  expect(disk.isZero()).toBe(true);
});

test("refuses a path that is not what it was said to be", async () => {
  const { file: path, sizeBytes } = fileDisk(folder.path);
  const link = join(folder.path, "link");
  symlinkSync(path, link);
  const file = { kind: "file", access: "write", sizeBytes } as const;

  await expect(openBlockDevice(link, file)).rejects.toThrow("is not a regular file");
  await expect(openBlockDevice(folder.path, file)).rejects.toThrow("is not a regular file");
  await expect(openBlockDevice(path, { ...file, kind: "block-device" })).rejects.toThrow("is not a block device");
  await expect(openBlockDevice(path, { ...file, sizeBytes: MIB })).rejects.toThrow("is larger than");
  await expect(openBlockDevice(path, { ...file, sizeBytes: 9 * MIB })).rejects.toThrow("is smaller than");
  await expect(openBlockDevice(path, { ...file, sizeBytes: 1000 })).rejects.toThrow("not a whole number");
});
