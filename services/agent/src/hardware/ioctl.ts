import { getSystemErrorName } from "node:util";
import koffi, { type KoffiFunc } from "koffi";

const BLKDISCARD = 0x1277;
const BLKZEROOUT = 0x127f;

// ioctl is variadic, which koffi cannot call off the main thread. On Linux a fixed third argument is passed alike.
const libcIoctl = koffi.load("libc.so.6").func("int ioctl(int fd, unsigned long request, void *argument)") as KoffiFunc<
  (fd: number, request: number, argument: Buffer) => number
>;

/** Runs in the thread pool, and gives what the call returned. Rejects with `code` set, as node:fs does. */
export function ioctl(fd: number, request: number, argument: Buffer): Promise<number> {
  return new Promise((resolve, reject) => {
    libcIoctl.async(fd, request, argument, (error: Error | null, result) => {
      if (error) reject(error);
      else if (result < 0) reject(systemError(request));
      else resolve(result);
    });
  });
}

/** koffi restores the call's errno only for as long as its callback runs. */
function systemError(request: number): Error {
  const code = getSystemErrorName(-koffi.errno());
  return Object.assign(new Error(`ioctl 0x${request.toString(16)} failed: ${code}`), { code });
}

/** Where a buffer is in memory, for a structure that points to it. The caller keeps the buffer alive. */
export function addressOf(buffer: Buffer): bigint {
  return koffi.address(buffer);
}

const onRange =
  (request: number) =>
  async (fd: number, offset: number, length: number): Promise<void> => {
    await ioctl(fd, request, Buffer.from(BigUint64Array.of(BigInt(offset), BigInt(length)).buffer));
  };

export const discard = onRange(BLKDISCARD);
export const zeroOut = onRange(BLKZEROOUT);
