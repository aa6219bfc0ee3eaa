// Node has WebAssembly, but TypeScript declares it only with the browser's types.
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer } };

export const ALIGNED_BUFFER_BYTES = 1024 * 1024;
const WASM_PAGE_BYTES = 64 * 1024;
// Each WebAssembly memory reserves gigabytes of address space, so one is cut into several buffers.
const BUFFERS_PER_MEMORY = 8;

const idle: Uint8Array[] = [];

/**
 * Lends a buffer that starts on a page boundary, as O_DIRECT demands. A Buffer promises no alignment;
 * a WebAssembly memory is mapped straight from the kernel.
 */
export async function withAlignedBuffer<T>(use: (buffer: Uint8Array) => Promise<T>): Promise<T> {
  const buffer = idle.pop() ?? grow();
  try {
    return await use(buffer);
  } finally {
    idle.push(buffer);
  }
}

function grow(): Uint8Array {
  const pages = (BUFFERS_PER_MEMORY * ALIGNED_BUFFER_BYTES) / WASM_PAGE_BYTES;
  const { buffer } = new WebAssembly.Memory({ initial: pages, maximum: pages });
  for (let i = 1; i < BUFFERS_PER_MEMORY; i++) {
    idle.push(new Uint8Array(buffer, i * ALIGNED_BUFFER_BYTES, ALIGNED_BUFFER_BYTES));
  }
  return new Uint8Array(buffer, 0, ALIGNED_BUFFER_BYTES);
}
