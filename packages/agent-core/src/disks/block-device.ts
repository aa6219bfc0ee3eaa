import { constants, type Stats } from "node:fs";
import { type FileHandle, lstat, open } from "node:fs/promises";
import type { BlockDevice } from "../host.ts";
import { ALIGNED_BUFFER_BYTES, withAlignedBuffer } from "./aligned-buffers.ts";

export interface BlockDeviceOptions {
  /** What the path must be. Anything else, a symbolic link included, is refused before it is opened. */
  kind: "block-device" | "file";
  access: "read" | "write";
  /** Checked against the device, so that a disk that has grown or been swapped is not wiped in part. */
  sizeBytes: number;
  /** The logical sector size: 512 unless given. */
  sectorSize?: number;
  /** BLKDISCARD, which Node cannot issue by itself. */
  discard?: (fd: number, offset: number, length: number) => Promise<void>;
  /** BLKZEROOUT, likewise. */
  zeroOut?: BlockDeviceOptions["discard"];
}

/** Opens a disk, or a file that stands for one, for I/O that bypasses the page cache. */
export async function openBlockDevice(path: string, options: BlockDeviceOptions): Promise<BlockDevice> {
  const { kind, sizeBytes, sectorSize = 512, discard, zeroOut } = options;
  if (sizeBytes % sectorSize !== 0) {
    throw new Error(`${path} has ${sizeBytes} bytes, which is not a whole number of ${sectorSize}-byte sectors`);
  }
  requireKind(path, await lstat(path), kind);
  const handle = await openUncached(path, options, sectorSize);

  async function transfer(
    length: number,
    offset: number,
    step: (bounce: Uint8Array, done: number, wanted: number) => Promise<number>,
  ): Promise<void> {
    if (offset % sectorSize !== 0 || length % sectorSize !== 0 || offset < 0 || offset + length > sizeBytes) {
      throw new RangeError(`${length} bytes at ${offset} are not whole sectors of ${path}`);
    }
    await withAlignedBuffer(async (bounce) => {
      for (let done = 0; done < length;) {
        const moved = await step(bounce, done, Math.min(length - done, ALIGNED_BUFFER_BYTES));
        // A short transfer goes on from its last whole sector, since O_DIRECT takes no other offset.
        if (moved < sectorSize) throw new Error(`${path} ends at byte ${offset + done + moved} of ${sizeBytes}`);
        done += moved - (moved % sectorSize);
      }
    });
  }

  // Node closes a file once its own calls have ended, but knows nothing of an ioctl.
  let lastIoctl: Promise<unknown> = Promise.resolve();
  const onRange = (call: BlockDeviceOptions["discard"]): BlockDevice["discard"] =>
    call && ((offset, length) => (lastIoctl = call(handle.fd, offset, length)));

  return {
    sizeBytes,
    sectorSize,
    read: (target, offset) =>
      transfer(target.length, offset, async (bounce, done, wanted) => {
        const { bytesRead } = await handle.read(bounce, 0, wanted, offset + done);
        target.set(bounce.subarray(0, bytesRead), done);
        return bytesRead;
      }),
    write: (data, offset) =>
      transfer(data.length, offset, async (bounce, done, wanted) => {
        bounce.set(data.subarray(done, done + wanted));
        return (await handle.write(bounce, 0, wanted, offset + done)).bytesWritten;
      }),
    discard: onRange(discard),
    zeroOut: onRange(zeroOut),
    flush: () => handle.datasync(),
    close: () => Promise.allSettled([lastIoctl]).then(() => handle.close()),
  };
}

async function openUncached(path: string, options: BlockDeviceOptions, sectorSize: number): Promise<FileHandle> {
  const { kind, access, sizeBytes } = options;
  // On a block device O_EXCL fails while it is mounted or part of an assembled array.
  const exclusive = kind === "block-device" ? constants.O_EXCL : 0;
  const flags = constants.O_NOFOLLOW | (access === "write" ? constants.O_RDWR | exclusive : constants.O_RDONLY);

  async function openChecked(extraFlags: number): Promise<FileHandle> {
    const handle = await open(path, flags | extraFlags);
    try {
      requireKind(path, await handle.stat(), kind);
      await requireSize(path, handle, sizeBytes, sectorSize);
      return handle;
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  try {
    return await openChecked(constants.O_DIRECT);
  } catch (error) {
    // Some file systems lack O_DIRECT or want larger blocks than the sector size. A file's cached pages are its
    // true content, so it can do without. A real disk never falls back.
    if (kind === "file" && (error as NodeJS.ErrnoException).code === "EINVAL") return openChecked(0);
    throw error;
  }
}

function requireKind(path: string, stats: Stats, kind: BlockDeviceOptions["kind"]): void {
  if (kind === "file" ? !stats.isFile() : !stats.isBlockDevice()) {
    throw new Error(`${path} is not a ${kind === "file" ? "regular file" : "block device"}`);
  }
}

/** Reading across the end gives exactly the last sector. It also shows whether direct I/O takes this sector size. */
async function requireSize(path: string, handle: FileHandle, sizeBytes: number, sectorSize: number): Promise<void> {
  if (sizeBytes === 0) return;
  const { bytesRead } = await withAlignedBuffer((bounce) =>
    handle.read(bounce, 0, 2 * sectorSize, sizeBytes - sectorSize),
  );
  if (bytesRead !== sectorSize) {
    throw new Error(`${path} is ${bytesRead > sectorSize ? "larger" : "smaller"} than the ${sizeBytes} bytes expected`);
  }
}
