import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import type { BlockDevice } from "@ingot/agent-core";
import { allZero, type Image, pieces, requireInside } from "./image.ts";

const BLOCK_BYTES = 512;
const ZERO_BLOCK = Buffer.alloc(BLOCK_BYTES);

const isBlank = (bytes: Uint8Array, at: number): boolean => ZERO_BLOCK.compare(bytes, at, at + BLOCK_BYTES) === 0;

/**
 * Holds only the blocks that are not zero, so an installed system takes a few kilobytes on a disk of any size.
 * With a file, it reads that at the first use and writes each change through to it.
 */
export class MemoryImage implements Image {
  readonly path: string | undefined;
  #sizeBytes = 0;
  /** By offset. */
  #loaded: Map<number, Uint8Array> | undefined;

  constructor(path: string | undefined) {
    this.path = path;
  }

  resize(sizeBytes: number): void {
    this.#sizeBytes = sizeBytes;
    for (const at of this.#loaded?.keys() ?? []) if (at >= sizeBytes) this.#loaded?.delete(at);
  }

  read(offset: number, length: number): Promise<Buffer> {
    return Promise.try(() => {
      requireInside(this.#sizeBytes, offset, length);
      return this.#copyTo(Buffer.alloc(length), offset);
    });
  }

  write(data: Uint8Array, offset: number): Promise<void> {
    return Promise.try(() => {
      requireInside(this.#sizeBytes, offset, data.length);
      const lead = offset % BLOCK_BYTES;
      const whole = Buffer.alloc(Math.ceil((lead + data.length) / BLOCK_BYTES) * BLOCK_BYTES);
      this.#copyTo(whole, offset - lead).set(data, lead);
      this.#store(whole, offset - lead);
    });
  }

  open(access: "read" | "write", sectorSize: number): Promise<BlockDevice> {
    const sizeBytes = this.#sizeBytes;
    // As strict as direct I/O is on a real disk.
    const transfer = ({ length }: Uint8Array, offset: number, move: () => unknown): Promise<void> =>
      Promise.try(() => {
        requireInside(sizeBytes, offset, length);
        if (offset % sectorSize !== 0 || length % sectorSize !== 0) {
          throw new RangeError(`${length} bytes at ${offset} are not whole sectors`);
        }
        move();
      });
    return Promise.resolve({
      sizeBytes,
      sectorSize,
      read: (target, offset) => transfer(target, offset, () => this.#copyTo(target.fill(0), offset)),
      write: (data, offset) =>
        access === "write"
          ? transfer(data, offset, () => this.#store(data, offset))
          : Promise.reject(new Error("EBADF: the disk is open for reading")),
      flush: () => Promise.resolve(),
      close: () => Promise.resolve(),
    });
  }

  get #blocks(): Map<number, Uint8Array> {
    return (this.#loaded ??=
      this.path === undefined ? new Map<number, Uint8Array>() : load(this.path, this.#sizeBytes));
  }

  /** The offsets of the blocks that it holds in a range, by whichever walk is shorter. */
  #heldIn(offset: number, length: number): number[] {
    const first = offset - (offset % BLOCK_BYTES);
    const end = offset + length;
    const count = Math.ceil((end - first) / BLOCK_BYTES);
    const blocks = this.#blocks;
    if (blocks.size <= count) return [...blocks.keys()].filter((at) => at >= first && at < end);
    return Array.from({ length: count }, (_, i) => first + i * BLOCK_BYTES).filter((at) => blocks.has(at));
  }

  /** `target` is all zeros. */
  #copyTo<T extends Uint8Array>(target: T, offset: number): T {
    for (const at of this.#heldIn(offset, target.length)) {
      const from = Math.max(at, offset);
      const block = this.#blocks.get(at) ?? ZERO_BLOCK;
      target.set(block.subarray(from - at, offset + target.length - at), from - offset);
    }
    return target;
  }

  /** `data` is whole blocks. */
  #store(data: Uint8Array, offset: number): void {
    const changes = new Map<number, Uint8Array>(this.#heldIn(offset, data.length).map((at) => [at, ZERO_BLOCK]));
    for (const [at, block] of blocksOf(data, offset)) changes.set(at, block);
    if (this.path !== undefined && changes.size > 0) save(this.path, changes);
    for (const [at, block] of changes) {
      if (block === ZERO_BLOCK) this.#blocks.delete(at);
      else this.#blocks.set(at, block);
    }
  }
}

/** Copies of those that are not zero. */
function* blocksOf(data: Uint8Array, offset: number): Generator<[offset: number, block: Uint8Array]> {
  if (allZero(data)) return;
  for (let at = 0; at < data.length; at += BLOCK_BYTES) {
    if (!isBlank(data, at)) yield [offset + at, new Uint8Array(data.subarray(at, at + BLOCK_BYTES))];
  }
}

function load(path: string, sizeBytes: number): Map<number, Uint8Array> {
  const blocks = new Map<number, Uint8Array>();
  const fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW);
  try {
    for (const [offset, length] of pieces(0, sizeBytes)) {
      const piece = Buffer.allocUnsafe(length);
      if (readSync(fd, piece, 0, length, offset) !== length) throw new Error(`${path} is shorter than its disk.`);
      for (const [at, block] of blocksOf(piece, offset)) blocks.set(at, block);
    }
  } finally {
    closeSync(fd);
  }
  return blocks;
}

function save(path: string, blocks: Map<number, Uint8Array>): void {
  const fd = openSync(path, constants.O_WRONLY | constants.O_NOFOLLOW);
  try {
    for (const [at, block] of blocks) writeSync(fd, block, 0, BLOCK_BYTES, at);
  } finally {
    closeSync(fd);
  }
}
