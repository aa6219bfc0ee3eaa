import { crc32 } from "node:zlib";
import { headBytes, type Piece } from "@ingot/disk-image";
import { isZero, readRegion, ZEROS } from "../disks/bytes.ts";
import { lengthOf, piecesOf, type Region } from "../disks/regions.ts";
import type { BlockDevice } from "../host.ts";

const BLOCK_BYTES = ZEROS.length;
/** Small enough that a hard disk, which has to write them all, answers in time. */
const MAX_ZERO_RUN_BYTES = 256 * BLOCK_BYTES;
/** The start of one block in this many is read back. */
const SAMPLE_EVERY = 32;
const SAMPLE_BYTES = 4096;

/** Puts an image on a disk, all but its head, without which the disk cannot boot. One write runs while the next fills. */
export class ImageWriter {
  readonly head = Buffer.alloc(headBytes);
  /** Where the image ends, as far as is known. */
  sizeBytes = 0;
  doneBytes = 0;
  readonly #device: BlockDevice;
  readonly #samples: (Region & { crc: number })[] = [];
  #block = Buffer.alloc(BLOCK_BYTES);
  #spare = Buffer.alloc(BLOCK_BYTES);
  #filled: Region = { start: 0, end: 0 };
  #zeros: Region = { start: 0, end: 0 };
  #writing = Promise.resolve();
  #blocks = 0;

  constructor(device: BlockDevice) {
    this.#device = device;
  }

  async put(piece: Piece): Promise<void> {
    const end = piece.offset + ("data" in piece ? piece.data.length : piece.zeros);
    this.sizeBytes = Math.max(this.sizeBytes, end);
    const start = Math.max(piece.offset, Math.min(headBytes, end));
    if ("data" in piece) {
      if (start > piece.offset) this.head.set(piece.data.subarray(0, start - piece.offset), piece.offset);
      await this.#gather(piece.data.subarray(start - piece.offset), start);
    } else {
      for (const run of piecesOf({ start, end: this.#wholeSectors(end) }, MAX_ZERO_RUN_BYTES))
        await this.#addZeros(run);
    }
    this.doneBytes += end - piece.offset;
  }

  /** Resolves once all that was put is on the disk, and samples of it have read back right. */
  async finish(): Promise<void> {
    await this.#endBlock();
    await this.#endZeros();
    await this.#writing;
    await this.#device.flush();
    for (const sample of this.#samples) {
      if (crc32(await readRegion(this.#device, sample)) !== sample.crc) {
        throw new Error(`what was written at byte ${sample.start} did not read back`);
      }
    }
  }

  #wholeSectors(bytes: number): number {
    return Math.ceil(bytes / this.#device.sectorSize) * this.#device.sectorSize;
  }

  async #gather(data: Uint8Array, offset: number): Promise<void> {
    for (let done = 0; done < data.length;) {
      if (offset + done !== this.#filled.end || lengthOf(this.#filled) === BLOCK_BYTES) {
        await this.#endBlock();
        this.#filled = { start: offset + done, end: offset + done };
      }
      const part = data.subarray(done, done + BLOCK_BYTES - lengthOf(this.#filled));
      this.#block.set(part, lengthOf(this.#filled));
      this.#filled.end += part.length;
      done += part.length;
    }
  }

  async #endBlock(): Promise<void> {
    const { start } = this.#filled;
    const length = lengthOf(this.#filled);
    if (length === 0) return;
    const bytes = this.#block.subarray(0, this.#wholeSectors(length)).fill(0, length);
    if (isZero(bytes)) return this.#addZeros({ start, end: start + bytes.length });
    if (this.#blocks++ % SAMPLE_EVERY === 0) {
      const sample = bytes.subarray(0, SAMPLE_BYTES);
      this.#samples.push({ start, end: start + sample.length, crc: crc32(sample) });
    }
    await this.#inTurn(() => this.#device.write(bytes, start));
    [this.#block, this.#spare] = [this.#spare, this.#block];
  }

  async #addZeros(run: Region): Promise<void> {
    if (run.start === this.#zeros.end && run.end - this.#zeros.start <= MAX_ZERO_RUN_BYTES) {
      this.#zeros.end = run.end;
      return;
    }
    await this.#endZeros();
    this.#zeros = run;
  }

  /** They cannot be left out: a quick wipe leaves most of a disk as it was. */
  async #endZeros(): Promise<void> {
    const [run, device] = [this.#zeros, this.#device];
    if (lengthOf(run) === 0) return;
    await this.#inTurn(async () => {
      if (device.zeroOut) return device.zeroOut(run.start, lengthOf(run));
      for (const piece of piecesOf(run, BLOCK_BYTES))
        await device.write(ZEROS.subarray(0, lengthOf(piece)), piece.start);
    });
  }

  /** Resolves once the write before it has ended, and so its buffer is free. */
  async #inTurn(write: () => Promise<void>): Promise<void> {
    await this.#writing;
    this.#writing = write();
    // Its failure is met by whatever comes next.
    this.#writing.catch(() => undefined);
  }
}
