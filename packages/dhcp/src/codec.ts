import { isIPv4 } from "node:net";
import { cString, type DhcpMessage, DhcpOption } from "./message.ts";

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
  const bytes = Buffer.from(datagram.buffer, datagram.byteOffset, datagram.byteLength);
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
  if (!readOptions(bytes.subarray(OPTIONS_AT), options)) throw new DhcpError("The options have no end mark.");

  // RFC 3396 fixes the order in which parts join: options, then file, then sname.
  const overload = options.get(DhcpOption.overload)?.[0] ?? 0;
  const textOrOptions = ({ start, end }: typeof FILE, overloadBit: number): string => {
    if ((overload & overloadBit) === 0) return cString(bytes.subarray(start, end));
    readOptions(bytes.subarray(start, end), options);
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
    ciaddr: bytes.subarray(12, 16).join("."),
    yiaddr: bytes.subarray(16, 20).join("."),
    siaddr: bytes.subarray(20, 24).join("."),
    giaddr: bytes.subarray(24, 28).join("."),
    chaddr: bytes.toString("hex", CHADDR.start, chaddrEnd).replace(/..(?!$)/g, "$&:"),
    sname,
    file,
    options,
  };
}

/** Adds a field's options to those found so far, and tells whether it met the end mark. */
function readOptions(field: Buffer, options: Map<number, Buffer>): boolean {
  for (let at = 0; at < field.length;) {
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
  const header = Buffer.alloc(OPTIONS_AT);
  header.writeUInt8(message.op === "request" ? 1 : 2, 0);
  header.writeUInt8(message.htype, 1);
  header.writeUInt8(header.write(message.chaddr.replaceAll(":", ""), CHADDR.start, "hex"), 2);
  header.writeUInt8(message.hops, 3);
  header.writeUInt32BE(message.xid, 4);
  header.writeUInt16BE(message.secs, 8);
  header.writeUInt16BE(message.flags, 10);
  [message.ciaddr, message.yiaddr, message.siaddr, message.giaddr].forEach((address, index) =>
    header.set(addressBytes(address), 12 + 4 * index),
  );
  writeText(header, SNAME, message.sname);
  writeText(header, FILE, message.file);
  header.writeUInt32BE(MAGIC_COOKIE, COOKIE_AT);

  const parts = [header, ...[...message.options].flatMap(encodeOption), Buffer.of(DhcpOption.end)];
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  if (length > MAX_MESSAGE_BYTES) throw new DhcpError(`A DHCP message has at most ${MAX_MESSAGE_BYTES} bytes.`);
  return Buffer.concat(parts, Math.max(length, MIN_SENT_BYTES));
}

function encodeOption([code, value]: [number, Buffer]): Buffer[] {
  if (!(code > DhcpOption.pad && code < DhcpOption.end) || code === DhcpOption.overload) {
    throw new DhcpError(`Option ${code} cannot carry a value.`);
  }
  const parts: Buffer[] = [];
  for (let at = 0; at === 0 || at < value.length; at += MAX_OPTION_BYTES) {
    const part = value.subarray(at, at + MAX_OPTION_BYTES);
    parts.push(Buffer.of(code, part.length), part);
  }
  // Some ROMs read the name as a C string and run on into the next option, while others would take a counted NUL
  // for part of the name. Padding suits both. There are two bytes because some parsers skip padding in pairs.
  if (code === DhcpOption.bootFileName) parts.push(Buffer.of(DhcpOption.pad, DhcpOption.pad));
  return parts;
}

function writeText(header: Buffer, { start, end }: typeof FILE, text: string): void {
  if (text.length > end - start) throw new DhcpError(`"${text}" does not fit a ${end - start}-byte header field.`);
  header.write(text, start, "latin1");
}

export function addressBytes(address: string): Buffer {
  if (!isIPv4(address)) throw new DhcpError(`${JSON.stringify(address)} is not an IPv4 address.`);
  return Buffer.from(address.split(".").map(Number));
}
