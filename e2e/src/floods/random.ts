import { createCipheriv, createHash, type Cipheriv } from "node:crypto";

const zeros = Buffer.alloc(64 * 1024);

/** The key stream of a cipher, so the same seed gives the same draws everywhere. */
export class Random {
  readonly #cipher: Cipheriv;
  #pool = Buffer.alloc(0);
  #at = 0;

  constructor(seed: string) {
    this.#cipher = createCipheriv("aes-256-ctr", createHash("sha256").update(seed).digest(), zeros.subarray(0, 16));
  }

  /** Up to 64 KiB. */
  bytes(length: number): Buffer {
    const start = this.#take(length);
    return this.#pool.subarray(start, start + length);
  }

  below(limit: number): number {
    const start = this.#take(4);
    return this.#pool.readUInt32LE(start) % Math.max(limit, 1);
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  mac(): string {
    return `06${this.bytes(5).toString("hex")}`.replace(/..(?!$)/g, "$&:");
  }

  uuid(): string {
    return this.bytes(16)
      .toString("hex")
      .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  }

  #take(length: number): number {
    if (this.#at + length > this.#pool.length) [this.#pool, this.#at] = [this.#cipher.update(zeros), 0];
    return (this.#at += length) - length;
  }
}
