import koffi from "koffi";
import * as c from "./libc.ts";
import { MAX_QUEUED_DATAGRAMS, type Peer, queueFull, SOCKET_BUFFER_BYTES } from "./listener.ts";
import { PacketHeader, socketAddress } from "./packet-header.ts";

/** Datagrams read in one turn of the event loop, so that a flood starves nothing else. */
const READS_PER_TURN = 64;

const incoming = new PacketHeader();
const outgoing = new PacketHeader();

interface NativeSocketOptions {
  address: string;
  port: number;
  device?: string;
  /** Lets other sockets, ours or another program's, bind the same port. */
  shared: boolean;
  onDatagram(data: Buffer, from: Peer, wasBroadcast: boolean): void;
  onError(error: Error): void;
}

/**
 * A UDP socket that does the two things node:dgram cannot: bind to a device, and learn and choose the local address
 * of each datagram.
 */
export class NativeSocket {
  readonly port: number;
  readonly #options: NativeSocketOptions;
  readonly #fd: number;
  readonly #poll: ReturnType<typeof koffi.node.poll>;
  #waiting: { data: Buffer; to: Peer }[] = [];
  #closed = false;

  constructor(options: NativeSocketOptions) {
    this.#options = options;
    this.#fd = c.checked("socket", c.libc.socket(c.AF_INET, c.DATAGRAM_SOCKET, 0));
    try {
      this.port = bind(this.#fd, options);
      this.#poll = koffi.node.poll(this.#fd, { readable: true }, this.#onReady);
    } catch (error) {
      c.libc.close(this.#fd);
      throw error;
    }
  }

  send(data: Buffer, to: Peer): void {
    if (this.#closed || (this.#waiting.length === 0 && this.#trySend(data, to))) return;
    if (this.#waiting.length >= MAX_QUEUED_DATAGRAMS) this.#options.onError(queueFull());
    else if (this.#waiting.push({ data, to }) === 1) this.#watch();
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#poll.close();
    c.libc.close(this.#fd);
  }

  #watch(): void {
    this.#poll.start({ readable: true, writable: this.#waiting.length > 0 }, this.#onReady);
  }

  // koffi calls back outside Node's own machinery, where promises that the handlers settle would be left waiting.
  readonly #onReady = (status: unknown): void => {
    setImmediate(() => {
      if (this.#waiting.length > 0 && !this.#closed) this.#flush();
      this.#read();
      // libuv stops watching a socket that reported an error; the read above has cleared it.
      if (status !== 0 && !this.#closed) this.#watch();
    });
  };

  #read(): void {
    for (let count = 0; count < READS_PER_TURN && !this.#closed; count++) {
      const length = c.libc.recvmsg(this.#fd, incoming.pointer, 0);
      if (length < 0) {
        if (koffi.errno() !== c.EAGAIN) this.#options.onError(c.systemError("recvmsg"));
        return;
      }
      this.#options.onDatagram(incoming.payload(length), incoming.sender(), incoming.wasBroadcast());
    }
  }

  #flush(): void {
    const stuck = this.#waiting.findIndex(({ data, to }) => !this.#trySend(data, to));
    this.#waiting = stuck === -1 ? [] : this.#waiting.slice(stuck);
    if (stuck === -1) this.#watch();
  }

  /** False if the kernel has no room yet. A datagram that can never be sent is reported and counts as done. */
  #trySend(data: Buffer, to: Peer): boolean {
    outgoing.fill(data, to);
    if (c.libc.sendmsg(this.#fd, outgoing.pointer, 0) >= 0) return true;
    if (koffi.errno() === c.EAGAIN) return false;
    this.#options.onError(c.systemError(`send to ${to.address}:${to.port}`));
    return true;
  }
}

/** Returns the port, which the kernel chooses if asked for 0. */
function bind(fd: number, { address, port, device, shared }: NativeSocketOptions): number {
  const set = (level: number, name: number, value: Buffer): number =>
    c.checked("setsockopt", c.libc.setsockopt(fd, level, name, value, value.length));
  set(c.IPPROTO_IP, c.IP_PKTINFO, integer(1));
  set(c.SOL_SOCKET, c.SO_RCVBUF, integer(SOCKET_BUFFER_BYTES));
  set(c.SOL_SOCKET, c.SO_SNDBUF, integer(SOCKET_BUFFER_BYTES));
  if (shared) set(c.SOL_SOCKET, c.SO_REUSEADDR, integer(1));
  if (device !== undefined) {
    set(c.SOL_SOCKET, c.SO_BINDTODEVICE, Buffer.from(`${device}\0`));
    set(c.SOL_SOCKET, c.SO_BROADCAST, integer(1));
  }
  const name = socketAddress(address, port);
  c.checked("bind", c.libc.bind(fd, name, name.length));
  c.checked("getsockname", c.libc.getsockname(fd, name, integer(name.length)));
  return name.readUInt16BE(2);
}

function integer(value: number): Buffer {
  return Buffer.from(Int32Array.of(value).buffer);
}
