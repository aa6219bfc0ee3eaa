import * as c from "./libc.ts";
import { SOCKET_BUFFER_BYTES } from "./listener.ts";
import { socketAddress } from "./message-batch.ts";

export interface Binding {
  address: string;
  port: number;
  /** Without one, broadcasts are not heard. */
  device?: string;
  /** Lets other sockets, ours or another program's, bind the same port. */
  shared: boolean;
}

/** Returns the port, which the kernel chooses if asked for 0. */
export function bind(fd: number, { address, port, device, shared }: Binding): number {
  const set = (level: number, name: number, value: Buffer): number =>
    c.checked("setsockopt", c.libc.setsockopt(fd, level, name, value, value.length));
  set(c.IPPROTO_IP, c.IP_PKTINFO, integer(1));
  set(c.SOL_SOCKET, c.SO_RCVBUF, integer(SOCKET_BUFFER_BYTES));
  // With the capability NET_ADMIN this goes beyond net.core.rmem_max. Without it, it fails and changes nothing.
  c.libc.setsockopt(fd, c.SOL_SOCKET, c.SO_RCVBUFFORCE, integer(SOCKET_BUFFER_BYTES), 4);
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

/** Whether the kernel can cut a run into datagrams. One before 4.18 would send it as a single one, without an error. */
export function canSegment(fd: number): boolean {
  return c.libc.setsockopt(fd, c.IPPROTO_UDP, c.UDP_SEGMENT, integer(0), 4) === 0;
}

const MEMINFO_DROPS = 32;

/** How many datagrams the kernel has dropped since the socket was opened. It rolls over at 32 bits. */
export function dropsOf(fd: number): number {
  const info = Buffer.alloc(MEMINFO_DROPS + 4);
  c.libc.getsockopt(fd, c.SOL_SOCKET, c.SO_MEMINFO, info, integer(info.length));
  return info.readUInt32LE(MEMINFO_DROPS);
}

function integer(value: number): Buffer {
  return Buffer.from(Int32Array.of(value).buffer);
}
