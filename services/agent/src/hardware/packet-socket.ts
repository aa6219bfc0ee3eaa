import { getSystemErrorName } from "node:util";
import type { LldpFrame } from "@ingot/agent-core";
import koffi from "koffi";
import { addressOf, ioctl } from "./ioctl.ts";

// From <linux/if_packet.h>, <linux/sockios.h> and <linux/ethtool.h>, for a 64-bit little-endian machine.
const AF_PACKET = 17;
/** SOCK_RAW, SOCK_NONBLOCK and SOCK_CLOEXEC. */
const RAW_SOCKET = 3 | 0x800 | 0x80000;
/** 0x88cc in the network's byte order. */
const LLDP = 0xcc88;
const SOL_PACKET = 263;
const PACKET_ADD_MEMBERSHIP = 1;
const NEAREST_BRIDGE = Buffer.from("0180c200000e", "hex");
const MEMBERSHIP = { index: 0, addressLength: 6, address: 8, end: 16 };
const SENDER = { index: 4, end: 20 };
const SIOCETHTOOL = 0x8946;
const ETHTOOL_GDRVINFO = 3;
const REQUEST = { nameBytes: 15, data: 16, end: 40 };
const DRIVER_INFO = { firmware: 68, firmwareEnd: 100, end: 196 };

const MAX_FRAME_BYTES = 9216;
/** The kernel drops what is left unread, so a flood costs no more than this. */
const MAX_FRAMES_AT_ONCE = 256;

const libc = koffi.load("libc.so.6");
const socket = libc.func("int socket(int, int, int)") as (...args: number[]) => number;
const setsockopt = libc.func("int setsockopt(int, int, int, const void *, unsigned int)") as (
  ...args: [fd: number, level: number, name: number, value: Buffer, length: number]
) => number;
const recvfrom = libc.func("long recvfrom(int, void *, size_t, int, void *, void *)") as (
  ...args: [fd: number, into: Buffer, length: number, flags: number, sender: Buffer, senderLength: Buffer]
) => number;

function checked(action: string, result: number): number {
  if (result < 0) throw new Error(`could not ${action}: ${getSystemErrorName(-koffi.errno())}`);
  return result;
}

/** Receives the LLDP frames of every interface. It has no means to send. */
export class PacketSocket {
  readonly #fd = checked("open a packet socket", socket(AF_PACKET, RAW_SOCKET, LLDP));
  readonly #buffer = Buffer.alloc(MAX_FRAME_BYTES);

  /** A NIC drops multicast frames that nobody has asked for. Asking puts nothing on the wire. */
  join(index: number): void {
    const request = Buffer.alloc(MEMBERSHIP.end);
    request.writeInt32LE(index, MEMBERSHIP.index);
    request.writeUInt16LE(NEAREST_BRIDGE.length, MEMBERSHIP.addressLength);
    request.set(NEAREST_BRIDGE, MEMBERSHIP.address);
    checked("ask for LLDP frames", setsockopt(this.#fd, SOL_PACKET, PACKET_ADD_MEMBERSHIP, request, request.length));
  }

  /** Those that have arrived since the last call. */
  frames(): LldpFrame[] {
    const frames: LldpFrame[] = [];
    const sender = Buffer.alloc(SENDER.end);
    while (frames.length < MAX_FRAMES_AT_ONCE) {
      const senderLength = Buffer.from(Uint32Array.of(sender.length).buffer);
      const length = recvfrom(this.#fd, this.#buffer, this.#buffer.length, 0, sender, senderLength);
      if (length < 0) break;
      frames.push({
        index: sender.readInt32LE(SENDER.index),
        frame: Uint8Array.from(this.#buffer.subarray(0, length)),
      });
    }
    return frames;
  }

  /** What `ethtool -i` shows, which sysfs does not have. Empty if the driver does not say. */
  async firmwareOf(name: string): Promise<string> {
    const info = Buffer.alloc(DRIVER_INFO.end);
    info.writeUInt32LE(ETHTOOL_GDRVINFO);
    const request = Buffer.alloc(REQUEST.end);
    request.write(name, 0, REQUEST.nameBytes);
    request.writeBigUInt64LE(addressOf(info), REQUEST.data);
    await ioctl(this.#fd, SIOCETHTOOL, request).catch(() => undefined);
    const [version = ""] = info.toString("latin1", DRIVER_INFO.firmware, DRIVER_INFO.firmwareEnd).split("\0");
    return version === "N/A" ? "" : version;
  }
}
