import { getSystemErrorName } from "node:util";
import koffi from "koffi";

// The constants and structure layouts here and in message-batch.ts are those of 64-bit little-endian Linux.
if (process.platform !== "linux" || (process.arch !== "x64" && process.arch !== "arm64")) {
  throw new Error("listening on all addresses needs Linux on x64 or arm64; name one address instead");
}

export const AF_INET = 2;
/** SOCK_DGRAM, SOCK_NONBLOCK and SOCK_CLOEXEC. */
export const DATAGRAM_SOCKET = 2 | 0x800 | 0x80000;
export const SOL_SOCKET = 1;
export const SO_REUSEADDR = 2;
export const SO_BROADCAST = 6;
export const SO_SNDBUF = 7;
export const SO_RCVBUF = 8;
export const SO_BINDTODEVICE = 25;
export const SO_RCVBUFFORCE = 33;
export const SO_MEMINFO = 55;
export const IPPROTO_IP = 0;
export const IP_PKTINFO = 8;
export const IPPROTO_UDP = 17;
export const UDP_SEGMENT = 103;
export const EAGAIN = 11;

// The running process already has a C library, whichever one it is.
const library = koffi.load(null);
const declare = library.func.bind(library);

export const libc = {
  socket: declare("int socket(int, int, int)") as (domain: number, type: number, protocol: number) => number,
  setsockopt: declare("int setsockopt(int, int, int, const void *, unsigned int)") as (
    fd: number,
    level: number,
    name: number,
    value: Buffer,
    length: number,
  ) => number,
  bind: declare("int bind(int, const void *, unsigned int)") as (fd: number, address: Buffer, length: number) => number,
  getsockname: declare("int getsockname(int, void *, void *)") as (fd: number, to: Buffer, length: Buffer) => number,
  getsockopt: declare("int getsockopt(int, int, int, void *, void *)") as (
    fd: number,
    level: number,
    name: number,
    to: Buffer,
    length: Buffer,
  ) => number,
  recvmmsg: declare("int recvmmsg(int, void *, unsigned int, int, void *)") as (
    fd: number,
    headers: bigint,
    count: number,
    flags: number,
    timeout: null,
  ) => number,
  sendmmsg: declare("int sendmmsg(int, void *, unsigned int, int)") as (
    fd: number,
    headers: bigint,
    count: number,
    flags: number,
  ) => number,
  close: declare("int close(int)") as (fd: number) => number,
  interfaceIndex: declare("unsigned int if_nametoindex(const char *)") as (name: string) => number,
};

/** The error that the last call left in errno. */
export function systemError(action: string): NodeJS.ErrnoException {
  const code = getSystemErrorName(-koffi.errno());
  return Object.assign(new Error(`${action} ${code}`), { code });
}

export function checked(action: string, result: number): number {
  if (result < 0) throw systemError(action);
  return result;
}
