import { createCipheriv, createDecipheriv, createHmac, timingSafeEqual } from "node:crypto";
import type { SessionKeys } from "./key-exchange.ts";
import { randomBlock } from "./random.ts";

export const payloadType = {
  message: 0x00,
  sol: 0x01,
  openSessionRequest: 0x10,
  openSessionResponse: 0x11,
  rakp1: 0x12,
  rakp2: 0x13,
  rakp3: 0x14,
  rakp4: 0x15,
} as const;

export interface Packet {
  type: number;
  /** The ID that the receiver chose for the session; 0 outside one. */
  sessionId: number;
  sequence: number;
  payload: Buffer;
}

const rmcpHeader = 0x0600ff07;
const ipmiClass = 0x07;
const rmcpPlus = 0x06;
const headerLength = 16;
const legacyHeaderLength = 14;
const encryptedAndSigned = 0xc0;
const blockSize = 16;

function isIpmi(datagram: Buffer, format: number, minLength: number): boolean {
  return datagram.length >= minLength && datagram[0] === 0x06 && datagram[3] === ipmiClass && datagram[4] === format;
}

/** IPMI 1.5 framing, outside a session. Every conversation starts with it, before the BMC's version is known. */
export function encodeLegacyPacket(message: Buffer): Buffer {
  const datagram = Buffer.allocUnsafe(legacyHeaderLength + message.length).fill(0);
  datagram.writeUInt32BE(rmcpHeader, 0);
  datagram[legacyHeaderLength - 1] = message.length;
  datagram.set(message, legacyHeaderLength);
  return datagram;
}

export function decodeLegacyPacket(datagram: Buffer): Buffer | undefined {
  if (!isIpmi(datagram, 0, legacyHeaderLength)) return undefined;
  const end = legacyHeaderLength + datagram.readUInt8(legacyHeaderLength - 1);
  return end <= datagram.length ? datagram.subarray(legacyHeaderLength, end) : undefined;
}

/** An RMCP+ packet: encrypted and signed if there are keys, in the clear if not. */
export function encodePacket({ type, sessionId, sequence, payload }: Packet, keys?: SessionKeys): Buffer {
  const body = keys ? encrypt(payload, keys) : payload;
  // An encrypted body is whole blocks, so two bytes of padding always align the signed part to four.
  const trailerLength = keys ? 4 + keys.suite.codeLength : 0;
  const end = headerLength + body.length;
  const datagram = Buffer.allocUnsafe(end + trailerLength);
  datagram.writeUInt32BE(rmcpHeader, 0);
  datagram[4] = rmcpPlus;
  datagram[5] = keys ? type | encryptedAndSigned : type;
  datagram.writeUInt32LE(sessionId, 6);
  datagram.writeUInt32LE(sequence, 10);
  datagram.writeUInt16LE(body.length, 14);
  datagram.set(body, headerLength);
  if (keys) {
    datagram.set([0xff, 0xff, 2, ipmiClass], end);
    datagram.set(integrityCode(datagram.subarray(4, end + 4), keys), end + 4);
  }
  return datagram;
}

/** Says which session's keys a datagram needs. */
export function sessionIdOf(datagram: Buffer): number | undefined {
  return isIpmi(datagram, rmcpPlus, headerLength) ? datagram.readUInt32LE(6) : undefined;
}

/** With keys, only a packet that was signed and encrypted with them decodes; without, only one in the clear. */
export function decodePacket(datagram: Buffer, keys?: SessionKeys): Packet | undefined {
  const sessionId = sessionIdOf(datagram);
  if (sessionId === undefined) return undefined;
  const type = datagram.readUInt8(5);
  if ((type & encryptedAndSigned) !== (keys ? encryptedAndSigned : 0)) return undefined;

  const end = headerLength + datagram.readUInt16LE(14);
  const codeStart = datagram.length - (keys?.suite.codeLength ?? 0);
  if (end > codeStart) return undefined;
  if (keys && !timingSafeEqual(datagram.subarray(codeStart), integrityCode(datagram.subarray(4, codeStart), keys))) {
    return undefined;
  }
  const body = datagram.subarray(headerLength, end);
  const payload = keys ? decrypt(body, keys) : body;
  return payload && { type: type & ~encryptedAndSigned, sessionId, sequence: datagram.readUInt32LE(10), payload };
}

function integrityCode(signed: Buffer, { suite, integrityKey }: SessionKeys): Buffer {
  return createHmac(suite.hash, integrityKey).update(signed).digest().subarray(0, suite.codeLength);
}

function encrypt(payload: Buffer, { cipherKey }: SessionKeys): Buffer {
  const padding = blockSize - 1 - (payload.length % blockSize);
  const body = Buffer.allocUnsafe(blockSize + payload.length + padding + 1);
  const iv = randomBlock();
  body.set(iv);
  const text = body.subarray(blockSize);
  text.set(payload);
  for (let count = 1; count <= padding; count++) text[payload.length + count - 1] = count;
  text[text.length - 1] = padding;
  text.set(createCipheriv("aes-128-cbc", cipherKey, iv).setAutoPadding(false).update(text));
  return body;
}

function decrypt(body: Buffer, { cipherKey }: SessionKeys): Buffer | undefined {
  if (body.length < 2 * blockSize || body.length % blockSize !== 0) return undefined;
  const decipher = createDecipheriv("aes-128-cbc", cipherKey, body.subarray(0, blockSize)).setAutoPadding(false);
  const text = decipher.update(body.subarray(blockSize));
  const length = text.length - 1 - text.readUInt8(text.length - 1);
  return length >= 0 ? text.subarray(0, length) : undefined;
}
