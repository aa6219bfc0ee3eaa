import type { IpmiRequest, IpmiResponse } from "./transport.ts";

export interface RequestMessage extends IpmiRequest {
  /** Six bits that pair a response with its request. */
  sequence: number;
}

/** `netFn` is the request's: the odd number on the wire stays inside this file. */
export interface ResponseMessage extends RequestMessage, IpmiResponse {}

const bmcAddress = 0x20;
const consoleAddress = 0x81;

function checksum(bytes: Buffer, start: number, end: number): number {
  let sum = 0;
  for (let index = start; index < end; index++) sum += bytes[index] ?? 0;
  return -sum & 0xff;
}

function encode(to: number, from: number, netFn: number, message: RequestMessage, completionCode?: number): Buffer {
  const start = completionCode === undefined ? 6 : 7;
  const bytes = Buffer.allocUnsafe(start + message.data.length + 1);
  bytes[0] = to;
  bytes[1] = netFn << 2;
  bytes[2] = checksum(bytes, 0, 2);
  bytes[3] = from;
  bytes[4] = message.sequence << 2;
  bytes[5] = message.command;
  if (completionCode !== undefined) bytes[6] = completionCode;
  bytes.set(message.data, start);
  bytes[bytes.length - 1] = checksum(bytes, 3, bytes.length - 1);
  return bytes;
}

function decode(bytes: Buffer, isResponse: boolean): RequestMessage | undefined {
  const start = isResponse ? 7 : 6;
  if (bytes.length <= start || checksum(bytes, 0, 3) !== 0 || checksum(bytes, 3, bytes.length) !== 0) return undefined;
  const netFn = bytes.readUInt8(1) >> 2;
  if ((netFn & 1) !== Number(isResponse)) return undefined;
  return {
    netFn: netFn & ~1,
    sequence: bytes.readUInt8(4) >> 2,
    command: bytes.readUInt8(5),
    data: bytes.subarray(start, -1),
  };
}

export function encodeRequest(request: RequestMessage): Buffer {
  return encode(bmcAddress, consoleAddress, request.netFn, request);
}

export function encodeResponse(response: ResponseMessage): Buffer {
  return encode(consoleAddress, bmcAddress, response.netFn | 1, response, response.completionCode);
}

export function decodeRequest(bytes: Buffer): RequestMessage | undefined {
  return decode(bytes, false);
}

export function decodeResponse(bytes: Buffer): ResponseMessage | undefined {
  const message = decode(bytes, true);
  return message && { ...message, completionCode: bytes.readUInt8(6) };
}
