// These run several times for each datagram, so they allocate as little as they can.

export function dottedQuad(bytes: Buffer, at: number): string {
  const word = bytes.readInt32BE(at);
  return word === 0 ? "0.0.0.0" : `${word >>> 24}.${(word >>> 16) & 255}.${(word >>> 8) & 255}.${word & 255}`;
}

const DOT = 46;
const ZERO = 48;

/** `address` must be a dotted quad. */
export function writeAddress(bytes: Buffer, start: number, address: string): void {
  let at = start;
  let octet = 0;
  for (let index = 0; index < address.length; index++) {
    const character = address.charCodeAt(index);
    if (character === DOT) {
      bytes[at++] = octet;
      octet = 0;
    } else {
      octet = octet * 10 + character - ZERO;
    }
  }
  bytes[at] = octet;
}

const hexPairs = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** Lower-case hex pairs joined by colons. */
export function hardwareAddress(bytes: Buffer, start: number, end: number): string {
  const pairs: (string | undefined)[] = [];
  for (let at = start; at < end; at++) pairs.push(hexPairs[bytes.readUInt8(at)]);
  return pairs.join(":");
}

/** The low four bits of "a" and "A" are 1, and only letters have bit 6. */
const digitOf = (character: number): number => (character & 15) + 9 * (character >> 6);

/** `address` must be hex pairs joined by colons. Gives the number of bytes. */
export function writeHardwareAddress(bytes: Buffer, start: number, address: string): number {
  let count = 0;
  for (let index = 0; index < address.length; index += 3) {
    bytes[start + count++] = 16 * digitOf(address.charCodeAt(index)) + digitOf(address.charCodeAt(index + 1));
  }
  return count;
}
