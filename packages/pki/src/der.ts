// As much of DER as it takes to write a certificate. The X.509 library takes 4 ms for one, which was half of what
// it cost to set up a tenant.

export const tags = {
  ...{ boolean: 0x01, integer: 0x02, bitString: 0x03, octetString: 0x04, oid: 0x06, null: 0x05, utf8String: 0x0c },
  ...{ utcTime: 0x17, generalizedTime: 0x18, sequence: 0x30, set: 0x31 },
};

export function element(tag: number, ...parts: Uint8Array[]): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const digits: number[] = [];
  for (let rest = length; rest > 0; rest >>= 8) digits.unshift(rest & 0xff);
  return Buffer.concat([Buffer.of(tag, ...(length < 0x80 ? [length] : [0x80 + digits.length, ...digits])), ...parts]);
}

export const sequence = (...parts: Uint8Array[]): Buffer => element(tags.sequence, ...parts);

export function oid(dotted: string): Buffer {
  const [first = 0, second = 0, ...others] = dotted.split(".").map(Number);
  const bytes = [40 * first + second, ...others].flatMap((arc) => {
    const digits = [arc & 0x7f];
    for (let rest = arc >> 7; rest > 0; rest >>= 7) digits.unshift(0x80 | (rest & 0x7f));
    return digits;
  });
  return element(tags.oid, Buffer.from(bytes));
}

/** A certificate has two digits for the year until 2049, and four from then on. */
export function time(date: Date): Buffer {
  const text = date.toISOString().replace(/[-:T]|\.\d+/g, "");
  return date.getUTCFullYear() < 2050
    ? element(tags.utcTime, Buffer.from(text.slice(2)))
    : element(tags.generalizedTime, Buffer.from(text));
}

function headerOf(der: Buffer): { start: number; end: number } {
  const first = der.readUInt8(1);
  const digits = first < 0x80 ? 0 : first - 0x80;
  return { start: 2 + digits, end: 2 + digits + (digits === 0 ? first : der.readUIntBE(2, digits)) };
}

export const contentOf = (der: Buffer): Buffer => der.subarray(headerOf(der).start, headerOf(der).end);

/** The whole elements inside this one. Only for what OpenSSL has already accepted. */
export function childrenOf(der: Buffer | undefined): Buffer[] {
  const children: Buffer[] = [];
  for (let rest = der ? contentOf(der) : Buffer.alloc(0); rest.length > 0; rest = rest.subarray(headerOf(rest).end)) {
    children.push(rest.subarray(0, headerOf(rest).end));
  }
  return children;
}
