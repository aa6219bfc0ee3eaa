import { createSocket } from "node:dgram";
import { DEFAULT_BLOCK_BYTES, decodeTftp, encodeTftp, ErrorCode, TftpError, type TftpPacket } from "./codec.ts";

export interface TftpFetch {
  /** An IPv4 address. */
  host: string;
  port: number;
  file: string;
  /** The address to send from. */
  localAddress?: string;
  /** Options to ask for, by their names on the wire. */
  options?: { blksize?: number; tsize?: 0; timeout?: number; windowsize?: number };
  /** How long to wait before asking again. Default 1,000. */
  retryMs?: number;
  /** Default 10. */
  retries?: number;
  /** Default 256 MiB. */
  maxBytes?: number;
  signal?: AbortSignal;
}

interface Conversation<T> {
  send(packet: TftpPacket): void;
  /** Reports progress, and names the packet to send if the server then falls silent. */
  onSilence(packet: TftpPacket): void;
  /** Sends a last packet and ends. */
  finish(packet: TftpPacket, result: T): void;
}

/** Downloads a file. Rejects with a TftpError if the server refuses or falls silent. */
export function fetchTftp(fetch: TftpFetch): Promise<Buffer> {
  const { maxBytes = 256 << 20 } = fetch;
  const blocks: Buffer[] = [];
  let blockBytes = DEFAULT_BLOCK_BYTES;
  let windowBlocks = 1;
  let acknowledged = 0;
  let gapReported = false;

  return converse<Buffer>(fetch, (packet, conversation) => {
    const ack = (): TftpPacket => ({ kind: "ack", block: blocks.length & 0xffff });
    const acknowledge = (): void => {
      acknowledged = blocks.length;
      conversation.send(ack());
    };
    if (packet.kind === "optionAck" && blocks.length === 0) {
      blockBytes = Number(packet.options.get("blksize") ?? DEFAULT_BLOCK_BYTES);
      windowBlocks = Number(packet.options.get("windowsize") ?? 1);
      if (!(blockBytes >= 8 && windowBlocks >= 1)) throw new TftpError("The server answered with unusable options.");
      conversation.onSilence(ack());
      acknowledge();
    }
    if (packet.kind !== "data") return;

    const ahead = (packet.block - blocks.length - 1) & 0xffff;
    if (ahead !== 0) {
      if (ahead >= windowBlocks || gapReported) return;
      gapReported = true;
      acknowledge();
      return;
    }
    if (blocks.length * blockBytes + packet.data.length > maxBytes) {
      throw new TftpError(`${fetch.file} is larger than ${maxBytes} bytes.`);
    }
    gapReported = false;
    blocks.push(packet.data);
    conversation.onSilence(ack());
    if (packet.data.length < blockBytes) conversation.finish(ack(), Buffer.concat(blocks));
    else if (blocks.length - acknowledged >= windowBlocks) acknowledge();
  });
}

/** Asks for a file's size and cancels, as UEFI firmware does before it downloads. */
export function probeTftpSize(fetch: TftpFetch): Promise<number> {
  return converse<number>({ ...fetch, options: { ...fetch.options, tsize: 0 } }, (packet, conversation) => {
    const size = packet.kind === "optionAck" ? packet.options.get("tsize") : undefined;
    if (size === undefined) throw new TftpError(`The server did not tell the size of ${fetch.file}.`);
    conversation.finish({ kind: "error", code: ErrorCode.optionsRefused, message: "Size only" }, Number(size));
  });
}

async function converse<T>(
  { host, port, file, localAddress, options = {}, retryMs = 1000, retries = 10, signal }: TftpFetch,
  onPacket: (packet: TftpPacket, conversation: Conversation<T>) => void,
): Promise<T> {
  signal?.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const socket = createSocket("udp4");
  const asked = new Map(Object.entries(options).map(([name, value]) => [name, String(value)]));
  let reminder: TftpPacket = { kind: "read", file, mode: "octet", options: asked };
  // Other servers answer from a fresh port; the first answer settles it.
  let serverPort: number | undefined;
  let silences = 0;

  const conversation: Conversation<T> = {
    send: (packet) => socket.send(encodeTftp(packet), serverPort ?? port, host),
    onSilence(packet) {
      reminder = packet;
      silences = 0;
      timer.refresh();
    },
    finish: (packet, result) => socket.send(encodeTftp(packet), serverPort ?? port, host, () => resolve(result)),
  };
  const timer = setInterval(() => {
    if (silences++ < retries) conversation.send(reminder);
    else reject(new TftpError(`The TFTP server at ${host}:${port} does not answer.`));
  }, retryMs);
  const abort = (): void => reject(signal?.reason);

  signal?.addEventListener("abort", abort);
  socket.on("error", reject);
  socket.on("message", (datagram, from) => {
    if (from.address !== host || from.port !== (serverPort ??= from.port)) return;
    try {
      const packet = decodeTftp(datagram);
      if (packet.kind !== "error") onPacket(packet, conversation);
      else reject(new TftpError(`The server refused ${file}: ${JSON.stringify(packet.message)}`, packet.code));
    } catch (error) {
      reject(error);
    }
  });
  try {
    socket.bind(0, localAddress);
    conversation.send(reminder);
    return await promise;
  } finally {
    clearInterval(timer);
    signal?.removeEventListener("abort", abort);
    socket.close();
  }
}
