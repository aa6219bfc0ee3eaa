import { known, plainText, type BmcInventory } from "../inventory.ts";

/** Fewer bytes than asked for mean that the device ends there, or refuses. */
export type ReadFru = (offset: number, length: number) => Promise<Buffer>;

/** Offsets and lengths count in these. */
const block = 8;
const productOffsetAt = 4;
const endOfFields = 0xc1;
const encoding = { sixBit: 2, text: 3 } as const;

const addsUp = (bytes: Buffer): boolean => bytes.reduce((sum, byte) => sum + byte, 0) % 256 === 0;

/** The Product Info Area of a FRU device. Empty if there is none, or if it is damaged. */
export async function readProduct(read: ReadFru): Promise<BmcInventory["system"]> {
  const header = await read(0, block);
  const start = block * (header[productOffsetAt] ?? 0);
  if (header.length < block || header[0] !== 1 || !addsUp(header) || start === 0) return {};
  const length = block * ((await read(start, 2))[1] ?? 0);
  const area = await read(start, length);
  if (area.length < length || !addsUp(area)) return {};
  // The area starts with its version, length and language, and ends with its checksum.
  const [manufacturer, name, partNumber, version, serialNumber] = fieldsOf(area.subarray(3, -1));
  return known({ manufacturer, productName: name ?? partNumber, version, serialNumber });
}

function fieldsOf(bytes: Buffer): (string | undefined)[] {
  const fields: (string | undefined)[] = [];
  for (let at = 0; at < bytes.length && bytes[at] !== endOfFields;) {
    const head = bytes.readUInt8(at++);
    const data = bytes.subarray(at, (at += head & 0x3f));
    if (head >> 6 === encoding.text) fields.push(plainText(data.toString("latin1")));
    else fields.push(head >> 6 === encoding.sixBit ? plainText(unpack(data)) : undefined);
  }
  return fields;
}

/** Four characters in three bytes, lowest bits first, counted from the space. */
function unpack(data: Buffer): string {
  const padded = Buffer.concat([data, Buffer.alloc(1)]);
  const codes = Array.from(
    { length: Math.floor((data.length * 8) / 6) },
    (_, index) => 0x20 + ((padded.readUInt16LE((index * 6) >> 3) >> ((index * 6) % 8)) & 0x3f),
  );
  return String.fromCharCode(...codes);
}
