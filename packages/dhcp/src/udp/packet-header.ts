import koffi from "koffi";
import { AF_INET, IP_PKTINFO, IPPROTO_IP } from "./libc.ts";
import type { Peer } from "./listener.ts";

// One block of native memory holds a struct msghdr and all that it points to.
const IOVEC = 56;
const SOCKADDR = 72;
const SOCKADDR_BYTES = 16;
const CMSG = 88;
const CMSG_LENGTH = 28;
const CMSG_SPACE = 32;
const PKTINFO_LOCAL = CMSG + 20;
const PKTINFO_DESTINATION = CMSG + 24;
const PAYLOAD = 128;
const MAX_PAYLOAD_BYTES = 65_536;

/** The argument of recvmsg or sendmsg, with IP_PKTINFO. It is allocated once and reused for every datagram. */
export class PacketHeader {
  readonly pointer = koffi.alloc("uint8_t", PAYLOAD + MAX_PAYLOAD_BYTES) as bigint;
  readonly #memory = Buffer.from(koffi.view(this.pointer, PAYLOAD + MAX_PAYLOAD_BYTES));

  constructor() {
    const memory = this.#memory.fill(0);
    const point = (field: number, target: number): number =>
      memory.writeBigUInt64LE(this.pointer + BigInt(target), field);
    point(0, SOCKADDR);
    memory.writeUInt32LE(SOCKADDR_BYTES, 8);
    point(16, IOVEC);
    memory.writeUInt32LE(1, 24);
    point(32, CMSG);
    memory.writeUInt32LE(CMSG_SPACE, 40);
    point(IOVEC, PAYLOAD);
    memory.writeUInt32LE(MAX_PAYLOAD_BYTES, IOVEC + 8);
    memory.writeUInt16LE(AF_INET, SOCKADDR);
    memory.writeUInt32LE(CMSG_LENGTH, CMSG);
    memory.writeUInt32LE(IPPROTO_IP, CMSG + 8);
    memory.writeUInt32LE(IP_PKTINFO, CMSG + 12);
  }

  fill(data: Buffer, to: Peer): void {
    const memory = this.#memory;
    memory.writeUInt16BE(to.port, SOCKADDR + 2);
    writeAddress(memory, SOCKADDR + 4, to.address);
    writeAddress(memory, PKTINFO_LOCAL, to.local);
    memory.writeUInt32LE(data.copy(memory, PAYLOAD), IOVEC + 8);
  }

  payload(length: number): Buffer {
    const data = Buffer.allocUnsafe(length);
    this.#memory.copy(data, 0, PAYLOAD, PAYLOAD + length);
    return data;
  }

  sender(): Peer {
    const memory = this.#memory;
    return {
      address: readAddress(memory, SOCKADDR + 4),
      port: memory.readUInt16BE(SOCKADDR + 2),
      local: readAddress(memory, PKTINFO_LOCAL),
    };
  }

  wasBroadcast(): boolean {
    return this.#memory.readInt32BE(PKTINFO_DESTINATION) === -1;
  }
}

/** A struct sockaddr_in. */
export function socketAddress(address: string, port: number): Buffer {
  const bytes = Buffer.alloc(SOCKADDR_BYTES);
  bytes.writeUInt16LE(AF_INET, 0);
  bytes.writeUInt16BE(port, 2);
  writeAddress(bytes, 4, address);
  return bytes;
}

function readAddress(memory: Buffer, at: number): string {
  const word = memory.readInt32BE(at);
  return `${word >>> 24}.${(word >>> 16) & 255}.${(word >>> 8) & 255}.${word & 255}`;
}

const DOT = 46;
const ZERO = 48;

/** Runs twice for each datagram sent, so it allocates nothing. */
function writeAddress(memory: Buffer, start: number, address: string): void {
  let at = start;
  let octet = 0;
  for (let index = 0; index < address.length; index++) {
    const character = address.charCodeAt(index);
    if (character === DOT) {
      memory[at++] = octet;
      octet = 0;
    } else {
      octet = octet * 10 + character - ZERO;
    }
  }
  memory[at] = octet;
}
