import { closeSync, constants, fstatSync, ftruncateSync, lstatSync, openSync } from "node:fs";
import { open } from "node:fs/promises";
import { type BlockDevice, openBlockDevice } from "@ingot/agent-core";

const PIECE_BYTES = 1024 * 1024;
const ZEROS = Buffer.alloc(PIECE_BYTES);

/** A disk's bytes. `read` and `write` reach them from outside the machine, by other code than the agent's. */
export interface Image {
  /** Undefined if they are nowhere but in memory. */
  readonly path: string | undefined;
  read(offset: number, length: number): Promise<Buffer>;
  write(data: Uint8Array, offset: number): Promise<void>;
  /** As software on the machine does. */
  open(access: "read" | "write", sectorSize: number): Promise<BlockDevice>;
}

/** A sparse file, which the agent opens with the code that it has for real disks. */
export class FileImage implements Image {
  readonly path: string;
  readonly sizeBytes: number;

  constructor(path: string, sizeBytes: number) {
    this.path = path;
    this.sizeBytes = sizeBytes;
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new Error(`${path} is not a regular file. A simulated disk can be nothing else: remove it.`);
    }
    const fd = openSync(path, constants.O_RDWR | constants.O_CREAT | constants.O_NOFOLLOW, 0o600);
    try {
      if (fstatSync(fd).size !== sizeBytes) ftruncateSync(fd, sizeBytes);
    } finally {
      closeSync(fd);
    }
  }

  async read(offset: number, length: number): Promise<Buffer> {
    requireInside(this.sizeBytes, offset, length);
    await using file = await open(this.path, constants.O_RDONLY | constants.O_NOFOLLOW);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset);
    if (bytesRead !== length) throw new Error(`${this.path} is shorter than its disk.`);
    return buffer;
  }

  async write(data: Uint8Array, offset: number): Promise<void> {
    requireInside(this.sizeBytes, offset, data.length);
    await using file = await open(this.path, constants.O_WRONLY | constants.O_NOFOLLOW);
    const { bytesWritten } = await file.write(data, 0, data.length, offset);
    if (bytesWritten !== data.length) throw new Error(`The file system that holds ${this.path} is full.`);
  }

  open(access: "read" | "write", sectorSize: number): Promise<BlockDevice> {
    return openBlockDevice(this.path, { kind: "file", access, sizeBytes: this.sizeBytes, sectorSize });
  }
}

export function requireInside(sizeBytes: number, offset: number, length: number): void {
  if (offset < 0 || offset + length > sizeBytes) {
    throw new RangeError(`${length} bytes at ${offset} do not fit on a disk of ${sizeBytes} bytes`);
  }
}

/** Cuts a range into pieces that are small enough to hold in memory. */
export function* pieces(offset: number, length: number): Generator<[offset: number, length: number]> {
  for (let done = 0; done < length; done += PIECE_BYTES) yield [offset + done, Math.min(PIECE_BYTES, length - done)];
}

export function allZero(bytes: Uint8Array): boolean {
  return pieces(0, bytes.length).every(([at, length]) =>
    ZEROS.subarray(0, length).equals(bytes.subarray(at, at + length)),
  );
}
