import { randomBytes } from "node:crypto";

const blockSize = 16;
let pool = Buffer.alloc(0);

/** Sixteen random bytes that nobody else gets. They are drawn in bulk, since each draw costs as much as a packet's cipher. */
export function randomBlock(): Buffer {
  if (pool.length === 0) pool = randomBytes(256 * blockSize);
  const block = pool.subarray(0, blockSize);
  pool = pool.subarray(blockSize);
  return block;
}
