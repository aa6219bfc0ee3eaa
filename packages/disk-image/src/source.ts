import { createHash, type Hash } from "node:crypto";
import { ImageError } from "./errors.ts";

/** A file's bytes from `start` up to `end`, or to its own end. */
export type Source = (start: number, end?: number) => AsyncIterable<Uint8Array>;

/** A stretch of the disk that an image stands for. */
export type Piece = { offset: number; data: Uint8Array } | { offset: number; zeros: number };

/** One pass over a whole file. A reader that stops early leaves it open, so that the rest can still be checked. */
export class CheckedPass implements AsyncIterable<Uint8Array>, AsyncDisposable {
  readonly #chunks: AsyncIterator<Uint8Array>;
  readonly #checksum: string;
  readonly #algorithm: string;
  readonly #hash: Hash;
  #broken: { cause: unknown } | undefined;

  /** `checksum` is ALGORITHM:HEX. */
  constructor(source: Source, checksum: string) {
    this.#checksum = checksum.toLowerCase();
    this.#algorithm = this.#checksum.replace(/:.*/, "");
    this.#hash = createHash(this.#algorithm);
    this.#chunks = this.#hashed(source);
  }

  async *#hashed(source: Source): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of source(0)) {
        this.#hash.update(chunk);
        yield chunk;
      }
    } catch (cause) {
      this.#broken = { cause };
      throw cause;
    }
  }

  [Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    return { next: () => this.#chunks.next() };
  }

  /** Reads what is left, and rejects unless the file is the one that the checksum names. */
  async verify(): Promise<void> {
    while (!(await this.#chunks.next()).done);
    if (this.#broken) throw this.#broken.cause;
    const actual = `${this.#algorithm}:${this.#hash.digest("hex")}`;
    if (actual === this.#checksum) return;
    const remedy = "Check the boot network, the machine's memory, and boot-service's cache.";
    throw new ImageError("ChecksumMismatch", `What arrived has the checksum ${actual}, not the Image's. ${remedy}`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#chunks.return?.();
  }
}
