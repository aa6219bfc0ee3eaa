import { existsSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { IpmiTransport } from "@ingot/bmc";
import { addressOf, ioctl } from "./ioctl.ts";

// From <linux/ipmi.h>, laid out for a 64-bit little-endian machine.
const IPMICTL_SEND_COMMAND = 0x8028690d;
const IPMICTL_RECEIVE_MSG_TRUNC = 0xc030690b;
const SYSTEM_INTERFACE_ADDR_TYPE = 0x0c;
const BMC_CHANNEL = 0x0f;
const RESPONSE_RECV_TYPE = 1;
const ADDRESS_BYTES = 40;
const MAX_DATA_BYTES = 272;
/** struct ipmi_req. A struct ipmi_recv is the same behind a type of RECV_TYPE_BYTES. */
const FIELD = { address: 0, addressLength: 8, id: 16, netFn: 24, command: 25, dataLength: 26, data: 32, end: 40 };
const RECV_TYPE_BYTES = 8;

const POLL_MS = 10;
// The driver answers for a silent BMC after a few seconds, so this is a last resort.
const TIMEOUT_MS = 30_000;

type Response = Awaited<ReturnType<IpmiTransport>>;

/** Talks to the machine's own BMC through the kernel's driver, or is undefined if that found none. */
export function openIpmi(path: string): IpmiTransport | undefined {
  if (!existsSync(path)) return undefined;
  const fd = openSync(path, "r+");
  const address = Buffer.alloc(ADDRESS_BYTES);
  const data = Buffer.alloc(MAX_DATA_BYTES);
  let lastId = 0n;
  let queue: Promise<unknown> = Promise.resolve();

  function pointAtBuffers(message: Buffer, dataLength: number): Buffer {
    message.writeBigUInt64LE(addressOf(address), FIELD.address);
    message.writeUInt32LE(ADDRESS_BYTES, FIELD.addressLength);
    message.writeBigUInt64LE(addressOf(data), FIELD.data);
    message.writeUInt16LE(dataLength, FIELD.dataLength);
    return message;
  }

  async function send(id: bigint, request: Parameters<IpmiTransport>[0]): Promise<void> {
    address.fill(0).writeInt32LE(SYSTEM_INTERFACE_ADDR_TYPE, 0);
    address.writeInt16LE(BMC_CHANNEL, 4);
    data.set(request.data);
    const message = pointAtBuffers(Buffer.alloc(FIELD.end), request.data.length);
    message.writeBigInt64LE(id, FIELD.id);
    message.writeUInt8(request.netFn, FIELD.netFn);
    message.writeUInt8(request.command, FIELD.command);
    await ioctl(fd, IPMICTL_SEND_COMMAND, message);
  }

  /** Undefined if nothing has arrived, or only the late answer to an earlier request. */
  async function receive(id: bigint): Promise<Response | undefined> {
    const received = Buffer.alloc(RECV_TYPE_BYTES + FIELD.end);
    const message = pointAtBuffers(received.subarray(RECV_TYPE_BYTES), MAX_DATA_BYTES);
    try {
      await ioctl(fd, IPMICTL_RECEIVE_MSG_TRUNC, received);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") return undefined;
      throw error;
    }
    if (received.readInt32LE(0) !== RESPONSE_RECV_TYPE || message.readBigInt64LE(FIELD.id) !== id) return undefined;
    const length = message.readUInt16LE(FIELD.dataLength);
    if (length === 0) throw new Error("the BMC answered without a completion code");
    return { completionCode: data.readUInt8(0), data: Uint8Array.from(data.subarray(1, length)) };
  }

  const exchange: IpmiTransport = async (request) => {
    const id = ++lastId;
    await send(id, request);
    const deadline = performance.now() + TIMEOUT_MS;
    while (performance.now() < deadline) {
      await sleep(POLL_MS);
      const response = await receive(id);
      if (response) return response;
    }
    throw new Error(`the BMC did not answer on ${path}`);
  };

  // One request at a time, since they share the buffers.
  return (request) => {
    const response = queue.then(() => exchange(request));
    queue = response.catch(() => undefined);
    return response;
  };
}
