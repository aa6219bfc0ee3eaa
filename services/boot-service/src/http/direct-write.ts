import { writeSync } from "node:fs";
import type { Socket } from "node:net";

const IPPROTO_TCP = 6;
const TCP_NOTSENT_LOWAT = 25;
const maxUnsentBytes = 256 * 1024;

type SetOption = (descriptor: number, level: number, name: number, value: Int32Array, length: number) => number;

let loading: Promise<SetOption | undefined> | undefined;

/** Looked up for every use: the number of a closed socket is soon another's. */
function descriptorOf(socket: Socket): number | undefined {
  const descriptor = (socket as { _handle?: { fd?: number } | null })._handle?.fd ?? -1;
  return descriptor < 0 ? undefined : descriptor;
}

/** Writes what the socket takes without waiting, and gives its length. That is 0 if Node has hidden the descriptor. */
export function writeNow(socket: Socket, bytes: Buffer): number {
  const descriptor = descriptorOf(socket);
  if (descriptor === undefined || socket.writableLength > 0) return 0;
  try {
    return writeSync(descriptor, bytes);
  } catch {
    // It is full, or the client has gone, which Node finds out at its own next write.
    return 0;
  }
}

/**
 * Linux would take megabytes for a client that is slow to read them, and charge them to this container. This bounds
 * only what has not been sent, so a long line stays full. Without the native library, files are sent all the same.
 */
export async function limitUnsent(socket: Socket): Promise<void> {
  loading ??= import("koffi")
    .then(({ default: koffi }) => koffi.load(null).func("int setsockopt(int, int, int, const void *, unsigned int)"))
    .catch(() => undefined);
  const setOption = await loading;
  const descriptor = descriptorOf(socket);
  if (descriptor !== undefined)
    setOption?.(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, Int32Array.of(maxUnsentBytes), 4);
}
