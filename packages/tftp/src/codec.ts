const Opcode = { read: 1, write: 2, data: 3, ack: 4, error: 5, optionAck: 6 } as const;

/** RFC 1350's error codes, and RFC 2347's number 8. */
export const ErrorCode = {
  other: 0,
  notFound: 1,
  accessViolation: 2,
  illegalOperation: 4,
  optionsRefused: 8,
} as const;

/** Option values by lower-case name. */
export type TftpOptions = Map<string, string>;

export interface TftpRequest {
  kind: "read" | "write";
  file: string;
  /** In lower case. */
  mode: string;
  options: TftpOptions;
}

export type TftpPacket =
  | TftpRequest
  | { kind: "data"; block: number; data: Buffer }
  | { kind: "ack"; block: number }
  | { kind: "error"; code: number; message: string }
  | { kind: "optionAck"; options: TftpOptions };

export const HEADER_BYTES = 4;
export const DEFAULT_BLOCK_BYTES = 512;
/** RFC 2347's limit for a request with its options. */
const MAX_REQUEST_BYTES = 512;

/** The only error that the codec throws. The client also throws it, with the `code` that a server sent. */
export class TftpError extends Error {
  override readonly name = "TftpError";
  readonly code: number | undefined;

  constructor(message: string, code?: number) {
    super(message);
    this.code = code;
  }
}

export function decodeTftp(bytes: Buffer): TftpPacket {
  if (bytes.length < 2) throw new TftpError("The packet is too short to have an opcode.");
  const opcode = bytes.readUInt16BE(0);
  switch (opcode) {
    case Opcode.ack:
      return { kind: "ack", block: secondWord(bytes) };
    case Opcode.data:
      return { kind: "data", block: secondWord(bytes), data: bytes.subarray(HEADER_BYTES) };
    case Opcode.read:
    case Opcode.write:
      return decodeRequest(opcode === Opcode.read ? "read" : "write", bytes);
    case Opcode.error:
      return { kind: "error", code: secondWord(bytes), message: closedStrings(bytes, HEADER_BYTES)[0] ?? "" };
    case Opcode.optionAck:
      return { kind: "optionAck", options: pairUp(closedStrings(bytes, 2)) };
    default:
      throw new TftpError(`${opcode} is not a TFTP opcode.`);
  }
}

function secondWord(bytes: Buffer): number {
  if (bytes.length < HEADER_BYTES) throw new TftpError("The packet is cut off in its header.");
  return bytes.readUInt16BE(2);
}

function decodeRequest(kind: TftpRequest["kind"], bytes: Buffer): TftpRequest {
  if (bytes.length > MAX_REQUEST_BYTES) throw new TftpError(`A request has at most ${MAX_REQUEST_BYTES} bytes.`);
  const [file, mode, ...rest] = closedStrings(bytes, 2);
  if (file === undefined || mode === undefined) throw new TftpError("The request is cut off before its mode ends.");
  return { kind, file, mode: mode.toLowerCase(), options: pairUp(rest) };
}

/** The strings that end in NUL. Boot ROMs leave rubbish after the last one, so that is not an error. */
function closedStrings(bytes: Buffer, start: number): string[] {
  return bytes.toString("latin1", start).split("\0").slice(0, -1);
}

function pairUp(strings: string[]): TftpOptions {
  const options: TftpOptions = new Map();
  for (let at = 0; ; at += 2) {
    const [name, value] = strings.slice(at, at + 2);
    // An empty name is the start of padding.
    if (!name || value === undefined) return options;
    options.set(name.toLowerCase(), value);
  }
}

export function encodeTftp(packet: TftpPacket): Buffer {
  switch (packet.kind) {
    case "read":
    case "write":
      return join([Opcode[packet.kind]], [packet.file, packet.mode, ...[...packet.options].flat()]);
    case "data":
      return Buffer.concat([join([Opcode.data, packet.block], []), packet.data]);
    case "ack":
      return join([Opcode.ack, packet.block], []);
    case "error":
      return join([Opcode.error, packet.code], [packet.message]);
    case "optionAck":
      return join([Opcode.optionAck], [...packet.options].flat());
  }
}

/** Writes a DATA packet into `target`, and gives its length. Block numbers roll over from 65,535 to 0. */
export function writeDataPacket(target: Buffer, at: number, block: number, data: Uint8Array): number {
  target.writeUInt16BE(Opcode.data, at);
  target.writeUInt16BE(block & 0xffff, at + 2);
  target.set(data, at + HEADER_BYTES);
  return HEADER_BYTES + data.length;
}

function join(words: number[], strings: string[]): Buffer {
  if (strings.some((text) => text.includes("\0"))) throw new TftpError("TFTP text cannot contain NUL.");
  const header = Buffer.from(words.flatMap((word) => [word >> 8, word]));
  return Buffer.concat([header, Buffer.from(strings.map((text) => `${text}\0`).join(""), "latin1")]);
}
