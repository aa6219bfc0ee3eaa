// The encoding of the TPM 2.0 Library, part 2: big-endian numbers, and buffers that follow their size.

export const ALG = { rsa: 0x01, aes: 0x06, sha256: 0x0b, null: 0x10, ecdsa: 0x18, ecc: 0x23, cfb: 0x43 };

export class MalformedTpmData extends Error {
  override readonly name = "MalformedTpmData";
}

function number(value: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  bytes.writeUIntBE(value, 0, length);
  return bytes;
}

export const u8 = (value: number): Buffer => number(value, 1);
export const u16 = (value: number): Buffer => number(value, 2);
export const u32 = (value: number): Buffer => number(value, 4);
export const join = (...parts: Uint8Array[]): Buffer => Buffer.concat(parts);

/** A TPM2B. */
export function sized(...parts: Uint8Array[]): Buffer {
  const bytes = join(...parts);
  return join(u16(bytes.length), bytes);
}

/** A TPML_PCR_SELECTION of the SHA-256 bank. */
export function pcrSelection(registers: readonly number[]): Buffer {
  const bitmap = Buffer.alloc(3);
  bitmap.writeUIntLE(
    registers.reduce((bits, index) => bits | (1 << index), 0),
    0,
    3,
  );
  return join(u32(1), u16(ALG.sha256), u8(bitmap.length), bitmap);
}

export class Reader {
  #rest: Buffer;

  constructor(bytes: Uint8Array) {
    this.#rest = Buffer.from(bytes);
  }

  bytes(length: number): Buffer {
    if (length > this.#rest.length) throw new MalformedTpmData("it ends too soon");
    const taken = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return taken;
  }

  u16(): number {
    return this.bytes(2).readUInt16BE();
  }

  u32(): number {
    return this.bytes(4).readUInt32BE();
  }

  sized(): Buffer {
    return this.bytes(this.u16());
  }

  rest(): Buffer {
    return this.bytes(this.#rest.length);
  }

  expect(bytes: Buffer, otherwise: string): void {
    if (!this.bytes(bytes.length).equals(bytes)) throw new MalformedTpmData(otherwise);
  }

  /** The registers of the SHA-256 bank in a TPML_PCR_SELECTION that names no other bank. */
  pcrSelection(): number[] {
    if (this.u32() !== 1 || this.u16() !== ALG.sha256)
      throw new MalformedTpmData("it is not of the SHA-256 bank alone");
    const bitmap = this.bytes(this.bytes(1).readUInt8());
    return [...bitmap].flatMap((byte, at) =>
      [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bit) => ((byte >> bit) & 1 ? at * 8 + bit : [])),
    );
  }

  /** A coordinate or half of a signature on P-256. Some TPMs leave out its leading zeros. */
  scalar(): Buffer {
    const bytes = this.sized();
    if (bytes.length > 32) throw new MalformedTpmData("it is not on the curve P-256");
    return join(Buffer.alloc(32 - bytes.length), bytes);
  }
}
