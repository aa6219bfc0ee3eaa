import type { BlockDevice, HostDisk } from "../host.ts";
import { messageOf } from "../text.ts";
import { within } from "../timing.ts";

// Closing waits for a transfer under way, which on a dead disk never ends.
const CLOSE_WAIT_MS = 5_000;

/**
 * Opens a disk for the length of `use`. No call starts after `signal` aborts, none is awaited for longer than
 * `timeoutMs`, and a failure says what was being done and where.
 */
export async function withDisk<T>(
  disk: HostDisk,
  { access, timeoutMs, signal }: { access: "read" | "write"; timeoutMs: number; signal: AbortSignal },
  use: (device: BlockDevice) => Promise<T>,
): Promise<T> {
  async function guard<R>(action: string, start: () => Promise<R>): Promise<R> {
    signal.throwIfAborted();
    try {
      return await within(start(), timeoutMs, signal);
    } catch (cause) {
      signal.throwIfAborted();
      throw new Error(`cannot ${action}: ${messageOf(cause)}`, { cause });
    }
  }

  signal.throwIfAborted();
  const opening = disk.open(access);
  // If the open is given up on and succeeds later, the device still has to be closed.
  const close = (): Promise<void> => opening.then((device) => device.close());
  try {
    const device = await guard("open it", () => opening);
    const discard = device.discard?.bind(device);
    const zeroOut = device.zeroOut?.bind(device);
    return await use({
      sizeBytes: device.sizeBytes,
      sectorSize: device.sectorSize,
      read: (target, offset) => guard(`read at byte ${offset}`, () => device.read(target, offset)),
      write: (data, offset) => guard(`write at byte ${offset}`, () => device.write(data, offset)),
      discard: discard && ((offset, length) => guard(`discard at byte ${offset}`, () => discard(offset, length))),
      zeroOut: zeroOut && ((offset, length) => guard(`write zeros at byte ${offset}`, () => zeroOut(offset, length))),
      flush: () => guard("flush it", () => device.flush()),
      close,
    });
  } finally {
    // Whatever mattered has been flushed and read back by now, so a failure to close changes no verdict.
    await within(close(), Math.min(timeoutMs, CLOSE_WAIT_MS)).catch(() => undefined);
  }
}
