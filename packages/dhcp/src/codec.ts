import { isIPv4 } from "node:net";
import { dottedQuad, hardwareAddress, writeAddress, writeHardwareAddress } from "./address.ts";
import { cString, type DhcpMessage, DhcpOption, NO_ADDRESS } from "./message.ts";

const CHADDR = { start: 28, end: 44 };
const SNAME = { start: 44, end: 108 };
const FILE = { start: 108, end: 236 };
const COOKIE_AT = 236;
const OPTIONS_AT = 240;
const MAGIC_COOKIE = 0x63825363;
/** BOOTP's fixed size. Relays and old ROMs discard anything shorter. */
const MIN_SENT_BYTES = 300;
const MAX_MESSAGE_BYTES = 4096;
const MAX_OPTION_BYTES = 255;

/** The only error that the codec throws. */
export class DhcpError extends Error {
  override readonly name = "DhcpError";
}

export function decodeDhcp(datagram: Uint8Array): DhcpMessage {
  const bytes = Buffer.isBuffer(datagram)
    ? datagram
    : Buffer.from(datagram.buffer, datagram.byteOffset, datagram.byteLength);
  if (bytes.length < OPTIONS_AT || bytes.length > MAX_MESSAGE_BYTES) {
    throw new DhcpError(`A DHCP message has ${OPTIONS_AT} to ${MAX_MESSAGE_BYTES} bytes, not ${bytes.length}.`);
  }
  if (bytes.readUInt32BE(COOKIE_AT) !== MAGIC_COOKIE) throw new DhcpError("The DHCP magic cookie is missing.");
  const op = bytes.readUInt8(0);
  if (op !== 1 && op !== 2) throw new DhcpError(`Operation ${op} is neither a request nor a reply.`);
  const chaddrEnd = CHADDR.start + bytes.readUInt8(2);
  if (chaddrEnd > CHADDR.end) throw new DhcpError("The hardware address is longer than its 16-byte field.");

  const options = new Map<number, Buffer>();
  // A datagram cut between two options would otherwise pass for a whole one that says less.
  if (!readOptions(bytes, OPTIONS_AT, options)) throw new DhcpError("The options have no end mark.");

  // RFC 3396 fixes the order in which parts join: options, then file, then sname.
  const overload = options.get(DhcpOption.overload)?.[0] ?? 0;
  const textOrOptions = ({ start, end }: typeof FILE, overloadBit: number): string => {
    if ((overload & overloadBit) === 0) return bytes[start] === 0 ? "" : cString(bytes.subarray(start, end));
    readOptions(bytes.subarray(start, end), 0, options);
    return "";
  };
  const file = textOrOptions(FILE, 1);
  const sname = textOrOptions(SNAME, 2);
  options.delete(DhcpOption.overload);

  return {
    op: op === 1 ? "request" : "reply",
    htype: bytes.readUInt8(1),
    hops: bytes.readUInt8(3),
    xid: bytes.readUInt32BE(4),
    secs: bytes.readUInt16BE(8),
    flags: bytes.readUInt16BE(10),
    ciaddr: dottedQuad(bytes, 12),
    yiaddr: dottedQuad(bytes, 16),
    siaddr: dottedQuad(bytes, 20),
    giaddr: dottedQuad(bytes, 24),
    chaddr: hardwareAddress(bytes, CHADDR.start, chaddrEnd),
    sname,
    file,
    options,
  };
}

/** Adds a field's options to those found so far, and tells whether it met the end mark. */
function readOptions(field: Buffer, start: number, options: Map<number, Buffer>): boolean {
  for (let at = start; at < field.length;) {
    const code = field.readUInt8(at++);
    if (code === DhcpOption.end) return true;
    if (code === DhcpOption.pad) continue;
    const length = field[at++];
    if (length === undefined || at + length > field.length) throw new DhcpError(`Option ${code} is cut off.`);
    const part = field.subarray(at, at + length);
    const earlier = options.get(code);
    options.set(code, earlier ? Buffer.concat([earlier, part]) : part);
    at += length;
  }
  return false;
}

export function encodeDhcp(message: DhcpMessage): Buffer {
  if (!/^([0-9a-f]{2}(:[0-9a-f]{2}){0,15})?$/i.test(message.chaddr)) {
    throw new DhcpError(`${JSON.stringify(message.chaddr)} is not a hardware address such as 52:54:00:12:34:56.`);
  }
  let length = OPTIONS_AT + 1;
  for (const [code, value] of message.options) length += optionBytes(code, value);
  if (length > MAX_MESSAGE_BYTES) throw new DhcpError(`A DHCP message has at most ${MAX_MESSAGE_BYTES} bytes.`);

  // From Node's pool, which is many times cheaper than Buffer.alloc.
  const bytes = Buffer.allocUnsafe(Math.max(length, MIN_SENT_BYTES)).fill(0);
  bytes.writeUInt8(message.op === "request" ? 1 : 2, 0);
  bytes.writeUInt8(message.htype, 1);
  bytes.writeUInt8(writeHardwareAddress(bytes, CHADDR.start, message.chaddr), 2);
  bytes.writeUInt8(message.hops, 3);
  bytes.writeUInt32BE(message.xid, 4);
  bytes.writeUInt16BE(message.secs, 8);
  bytes.writeUInt16BE(message.flags, 10);
  [message.ciaddr, message.yiaddr, message.siaddr, message.giaddr].forEach((address, index) => {
    if (address !== NO_ADDRESS) writeAddress(bytes, 12 + 4 * index, checkedAddress(address));
  });
  writeText(bytes, SNAME, message.sname);
  writeText(bytes, FILE, message.file);
  bytes.writeUInt32BE(MAGIC_COOKIE, COOKIE_AT);

  let at = OPTIONS_AT;
  for (const [code, value] of message.options) {
    writeOption(bytes, at, code, value);
    at += optionBytes(code, value);
  }
  bytes.writeUInt8(DhcpOption.end, at);
  return bytes;
}

function optionBytes(code: number, value: Buffer): number {
  if (!(code > DhcpOption.pad && code < DhcpOption.end) || code === DhcpOption.overload) {
    throw new DhcpError(`Option ${code} cannot carry a value.`);
  }
  // Some ROMs read the name as a C string and run on into the next option, while others would take a counted NUL
  // for part of the name. Padding suits both. There are two bytes because some parsers skip padding in pairs.
  const padding = code === DhcpOption.bootFileName ? 2 : 0;
  return 2 * Math.max(Math.ceil(value.length / MAX_OPTION_BYTES), 1) + value.length + padding;
}

function writeOption(bytes: Buffer, at: number, code: number, value: Buffer): void {
  const isSplit = value.length > MAX_OPTION_BYTES;
  const part = isSplit ? value.subarray(0, MAX_OPTION_BYTES) : value;
  bytes[at] = code;
  bytes[at + 1] = part.length;
  bytes.set(part, at + 2);
  if (isSplit) writeOption(bytes, at + 2 + part.length, code, value.subarray(part.length));
}

function writeText(bytes: Buffer, { start, end }: typeof FILE, text: string): void {
  if (text.length > end - start) throw new DhcpError(`"${text}" does not fit a ${end - start}-byte header field.`);
  if (text !== "") bytes.write(text, start, "latin1");
}

function checkedAddress(address: string): string {
  if (!isIPv4(address)) throw new DhcpError(`${JSON.stringify(address)} is not an IPv4 address.`);
  return address;
}

export function addressBytes(address: string): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  writeAddress(bytes, 0, checkedAddress(address));
  return bytes;
}
