import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { BlockCache } from "./block-cache.ts";
import { limitUnsent, writeNow } from "./direct-write.ts";
import { type OpenFile, openFile } from "./open-file.ts";
import { writeHead } from "./send.ts";

/** All of a file that a transfer holds while it waits for its client. */
const queuedBytes = 2048;
/** Node cuts a connection that it has not written to for a while, so this many direct writes are followed by its own. */
const directRun = 16;

/** Sends a file, or the range that is asked for. Returns false, having sent nothing, if it is gone. */
export async function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
  cache: BlockCache,
): Promise<boolean> {
  await using file = await openFile(path);
  if (!file) return false;
  const range = writeHead(request, response, { size: file.size, tag: file.tag, type: "application/octet-stream" });
  if (range) await sendRange(request.socket, response, file, range, cache);
  response.end();
  return true;
}

/**
 * Node holds on to whatever it is given until the client has taken it, which for slow clients adds up. So the bulk goes
 * from the shared cache straight to the socket, as far as that takes it without waiting. Only a small piece is queued
 * with Node: to send the head, and to learn when a full socket has room again.
 */
async function sendRange(
  socket: Socket,
  response: ServerResponse,
  file: OpenFile,
  { start, end }: { start: number; end: number },
  cache: BlockCache,
): Promise<void> {
  await limitUnsent(socket);
  let directWritesLeft = 0;
  for (let position = start; position <= end && !socket.destroyed;) {
    const bytes = cache.peek(file, position)?.subarray(0, end + 1 - position);
    if (!bytes) {
      await cache.load(file, position);
    } else if (directWritesLeft > 0) {
      const written = writeNow(socket, bytes);
      position += written;
      directWritesLeft = written === bytes.length ? directWritesLeft - 1 : 0;
      // One block a turn, so that fast clients hold up neither each other nor DHCP.
      if (directWritesLeft > 0) await nextTurn();
    } else {
      const piece = Buffer.from(bytes.subarray(0, queuedBytes));
      position += piece.length;
      await writeQueued(socket, response, piece);
      directWritesLeft = directRun;
    }
  }
}

/** Resolves once the socket has taken the piece, and so everything before it, or has closed. */
function writeQueued(socket: Socket, response: ServerResponse, piece: Buffer): Promise<void> {
  return new Promise((resolve) => {
    const closed = (): void => resolve();
    socket.once("close", closed);
    response.write(piece, (error) => {
      socket.off("close", closed);
      if (error) socket.destroy();
      resolve();
    });
  });
}
