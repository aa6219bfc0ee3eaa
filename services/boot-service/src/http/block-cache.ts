import type { OpenFile } from "./open-file.ts";

export const blockCacheLimits = {
  blockBytes: 256 * 1024,
  blocks: 256,
  /** Reads share Node's four threads with name look-ups, and each holds a block. */
  readsAtOnce: 3,
  /** The memory is given back between one and two of these after its last use. */
  idleMs: 5000,
};

interface Block {
  slot: number;
  bytes: Buffer;
}

/**
 * The parts of files that were sent last, in a fixed amount of memory that all transfers share.
 * Nobody holds a block: what `peek` gives is good only until the caller next waits.
 */
export class BlockCache {
  readonly #limits: typeof blockCacheLimits;
  /** By version and place. The one used longest ago is first. */
  readonly #blocks = new Map<string, Block>();
  readonly #loading = new Map<string, Promise<void>>();
  readonly #waitingToRead: (() => void)[] = [];
  /** One allocation, which the system backs only as it is touched, and takes back whole. */
  #memory: ArrayBuffer | undefined;
  #freeSlots: number[] = [];
  #reads = 0;
  #used = false;
  #bytesRead = 0;

  constructor(limits = blockCacheLimits) {
    this.#limits = limits;
  }

  get bytesHeld(): number {
    return this.#blocks.size * this.#limits.blockBytes;
  }

  /** From files, since the start. */
  get bytesRead(): number {
    return this.#bytesRead;
  }

  /** The file from `position` to the end of that block. Undefined if it must be loaded first. */
  peek(file: OpenFile, position: number): Buffer | undefined {
    const key = this.#keyOf(file, position);
    const block = this.#blocks.get(key);
    if (!block) return undefined;
    this.#used = true;
    this.#blocks.delete(key);
    this.#blocks.set(key, block);
    return block.bytes.subarray(position % this.#limits.blockBytes);
  }

  /** Reads the block at `position`, once however many ask. */
  load(file: OpenFile, position: number): Promise<void> {
    const key = this.#keyOf(file, position);
    const loading =
      this.#loading.get(key) ?? this.#readInTurn(file, position, key).finally(() => this.#loading.delete(key));
    this.#loading.set(key, loading);
    return loading;
  }

  #keyOf({ version }: OpenFile, position: number): string {
    return `${version} ${Math.floor(position / this.#limits.blockBytes)}`;
  }

  async #readInTurn(file: OpenFile, position: number, key: string): Promise<void> {
    const { blockBytes, readsAtOnce } = this.#limits;
    if (this.#reads < readsAtOnce) this.#reads++;
    else await new Promise<void>((resolve) => this.#waitingToRead.push(resolve));
    const memory = (this.#memory ??= this.#allocate());
    const slot = this.#freeSlots.pop() ?? this.#evict();
    try {
      const start = position - (position % blockBytes);
      const bytes = Buffer.from(memory, slot * blockBytes, Math.min(blockBytes, file.size - start));
      await file.fill(bytes, start);
      this.#bytesRead += bytes.length;
      this.#blocks.set(key, { slot, bytes });
    } catch (error) {
      this.#freeSlots.push(slot);
      throw error;
    } finally {
      const next = this.#waitingToRead.shift();
      if (next) next();
      else this.#reads--;
    }
  }

  #evict(): number {
    for (const [key, { slot }] of this.#blocks) {
      this.#blocks.delete(key);
      return slot;
    }
    throw new Error("A block cache needs more blocks than reads at once.");
  }

  #allocate(): ArrayBuffer {
    const { blocks, blockBytes, idleMs } = this.#limits;
    this.#freeSlots = Array.from({ length: blocks }, (_, slot) => slot);
    const memory = new ArrayBuffer(blocks * blockBytes);
    const check = setInterval(() => {
      const isIdle = !this.#used && this.#reads === 0;
      this.#used = false;
      if (!isIdle) return;
      clearInterval(check);
      this.#blocks.clear();
      this.#memory = undefined;
      // This frees it now. An idle process may not collect its garbage for hours.
      memory.transfer(0);
    }, idleMs).unref();
    return memory;
  }
}
