import koffi from "koffi";
import { dottedQuad, writeAddress } from "../address.ts";
import { AF_INET, IP_PKTINFO, IPPROTO_IP, IPPROTO_UDP, UDP_SEGMENT } from "./libc.ts";
import type { Peer } from "./listener.ts";

// One block of memory holds an array of struct mmsghdr, then what each points to, and then the payloads.
const HEADER_BYTES = 64;
const [NAME, NAME_LENGTH, IOV, IOV_COUNT, CONTROL, CONTROL_LENGTH, RECEIVED_LENGTH] = [0, 8, 16, 24, 32, 40, 56];

const DETAILS_BYTES = 88;
const [IOVEC, IOVEC_LENGTH, SOCKADDR, PKTINFO, SEGMENT] = [0, 8, 16, 32, 64];
const SOCKADDR_BYTES = 16;
const [PORT, ADDRESS] = [2, 4];
const [CMSG_LEVEL, CMSG_TYPE, CMSG_DATA] = [8, 12, 16];
const PKTINFO_LOCAL = PKTINFO + CMSG_DATA + 4;
const PKTINFO_DESTINATION = PKTINFO + CMSG_DATA + 8;

/** The kernel gives memory only to the pages that are used, and a datagram is usually much smaller. */
const PAYLOAD_BYTES = 65_536;
/** At a power of two apart, the payloads would all compete for the same few lines of the CPU's cache. */
const PAYLOAD_STRIDE = PAYLOAD_BYTES + 1472;

/** The argument of recvmmsg or sendmmsg, with IP_PKTINFO and UDP_SEGMENT. It is made once and reused. */
export class MessageBatch {
  readonly capacity: number;
  /** Of each message's header. */
  readonly #pointers: bigint[];
  readonly #memory: Buffer;

  constructor(capacity: number) {
    this.capacity = capacity;
    const memory = (this.#memory = Buffer.alloc(this.#payloadAt(capacity)));
    const base = koffi.address(memory);
    const point = (field: number, target: number): number => memory.writeBigUInt64LE(base + BigInt(target), field);
    const describeControl = (at: number, level: number, type: number, dataBytes: number): void => {
      memory.writeUInt32LE(CMSG_DATA + dataBytes, at);
      memory.writeUInt32LE(level, at + CMSG_LEVEL);
      memory.writeUInt32LE(type, at + CMSG_TYPE);
    };
    this.#pointers = Array.from({ length: capacity }, (_, index) => {
      const [header, details] = [index * HEADER_BYTES, this.#detailsAt(index)];
      point(header + NAME, details + SOCKADDR);
      memory.writeUInt32LE(SOCKADDR_BYTES, header + NAME_LENGTH);
      point(header + IOV, details + IOVEC);
      memory.writeUInt32LE(1, header + IOV_COUNT);
      point(header + CONTROL, details + PKTINFO);
      memory.writeUInt32LE(SEGMENT - PKTINFO, header + CONTROL_LENGTH);
      point(details + IOVEC, this.#payloadAt(index));
      memory.writeUInt32LE(PAYLOAD_BYTES, details + IOVEC_LENGTH);
      memory.writeUInt16LE(AF_INET, details + SOCKADDR);
      describeControl(details + PKTINFO, IPPROTO_IP, IP_PKTINFO, 12);
      describeControl(details + SEGMENT, IPPROTO_UDP, UDP_SEGMENT, 2);
      return base + BigInt(header);
    });
  }

  pointerTo(index: number): bigint {
    return this.#pointers[index] ?? 0n;
  }

  /** Makes a message to send. If `data` is longer than `datagramBytes`, the kernel is to cut it up. */
  fill(index: number, data: Buffer, to: Peer, datagramBytes: number): void {
    const memory = this.#memory;
    const details = this.#detailsAt(index);
    memory.writeUInt16BE(to.port, details + SOCKADDR + PORT);
    writeAddress(memory, details + SOCKADDR + ADDRESS, to.address);
    writeAddress(memory, details + PKTINFO_LOCAL, to.local);
    // What does not fit is too long for UDP, and so is what is kept of it: the kernel refuses that.
    const kept = data.length > PAYLOAD_BYTES ? data.subarray(0, PAYLOAD_BYTES) : data;
    memory.set(kept, this.#payloadAt(index));
    memory.writeUInt32LE(kept.length, details + IOVEC_LENGTH);
    const isRun = data.length > datagramBytes;
    if (isRun) memory.writeUInt16LE(datagramBytes, details + SEGMENT + CMSG_DATA);
    memory.writeUInt32LE((isRun ? DETAILS_BYTES : SEGMENT) - PKTINFO, index * HEADER_BYTES + CONTROL_LENGTH);
  }

  /** What `fill` was given, until it is called again. */
  filled(index: number): Buffer {
    const start = this.#payloadAt(index);
    return this.#memory.subarray(start, start + this.#memory.readUInt32LE(this.#detailsAt(index) + IOVEC_LENGTH));
  }

  /** A copy of a message that was received. */
  received(index: number): Buffer {
    const start = this.#payloadAt(index);
    const data = Buffer.allocUnsafe(this.#memory.readUInt32LE(index * HEADER_BYTES + RECEIVED_LENGTH));
    this.#memory.copy(data, 0, start, start + data.length);
    return data;
  }

  sender(index: number, device: string | undefined): Peer {
    const details = this.#detailsAt(index);
    return {
      address: dottedQuad(this.#memory, details + SOCKADDR + ADDRESS),
      port: this.#memory.readUInt16BE(details + SOCKADDR + PORT),
      local: dottedQuad(this.#memory, details + PKTINFO_LOCAL),
      device,
    };
  }

  wasBroadcast(index: number): boolean {
    return this.#memory.readInt32BE(this.#detailsAt(index) + PKTINFO_DESTINATION) === -1;
  }

  #detailsAt(index: number): number {
    return this.capacity * HEADER_BYTES + index * DETAILS_BYTES;
  }

  #payloadAt(index: number): number {
    return this.#detailsAt(this.capacity) + index * PAYLOAD_STRIDE;
  }
}

/** A struct sockaddr_in. */
export function socketAddress(address: string, port: number): Buffer {
  const bytes = Buffer.alloc(SOCKADDR_BYTES);
  bytes.writeUInt16LE(AF_INET, 0);
  bytes.writeUInt16BE(port, PORT);
  writeAddress(bytes, ADDRESS, address);
  return bytes;
}
