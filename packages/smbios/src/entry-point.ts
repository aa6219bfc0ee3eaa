import type { SmbiosVersion } from "./types.ts";

// A dump made by dmidecode pads the entry point to this length and rewrites the table's address to match.
const DUMP_TABLE_OFFSET = 0x20;
// With no entry point to say otherwise, a table is taken to come from this decade.
const ASSUMED_VERSION: SmbiosVersion = { major: 3, minor: 0 };

/** Separates the table from the entry point before it, if there is one. */
export function splitEntryPoint(bytes: Buffer): { version: SmbiosVersion; table: Buffer } {
  const byte = (offset: number): number => bytes[offset] ?? 0;
  const split = (major: number, minor: number, length: number, address: number): ReturnType<typeof splitEntryPoint> => {
    const dumped = address + 4 <= bytes.length && bytes.readUInt32LE(address) === DUMP_TABLE_OFFSET;
    return { version: { major, minor }, table: bytes.subarray(dumped ? DUMP_TABLE_OFFSET : length) };
  };
  const anchor = bytes.toString("latin1", 0, 5);
  if (anchor === "_SM3_") return split(byte(0x07), byte(0x08), byte(0x06), 0x10);
  if (anchor.startsWith("_SM_")) return split(byte(0x06), correctMinor(byte(0x06), byte(0x07)), byte(0x05), 0x18);
  if (anchor === "_DMI_") return split(byte(0x0e) >> 4, byte(0x0e) & 0x0f, 0x0f, 0x08);
  return { version: ASSUMED_VERSION, table: bytes };
}

// Some firmware writes 2.3.1 and 2.3.3 as 2.31 and 2.33, which would pass for later than 2.6.
function correctMinor(major: number, minor: number): number {
  return major === 2 && (minor === 31 || minor === 33) ? 3 : minor;
}

/** The 64-bit entry point from version 3 on, and the 32-bit one before. The table's address is left 0. */
export function buildEntryPoint({ major, minor }: SmbiosVersion, tableLength: number, structures: number): Buffer {
  if (major >= 3) {
    const entry = Buffer.alloc(0x18);
    entry.write("_SM3_");
    entry.set([entry.length, major, minor, 0, 1], 0x06);
    entry.writeUInt32LE(tableLength, 0x0c);
    entry[0x05] = checksum(entry);
    return entry;
  }
  const entry = Buffer.alloc(0x1f);
  entry.write("_SM_");
  entry.set([entry.length, major, minor], 0x05);
  entry.write("_DMI_", 0x10);
  entry.writeUInt16LE(tableLength, 0x16);
  entry.writeUInt16LE(structures, 0x1c);
  entry[0x15] = checksum(entry.subarray(0x10));
  entry[0x04] = checksum(entry);
  return entry;
}

function checksum(bytes: Buffer): number {
  return -bytes.reduce((sum, byte) => sum + byte, 0) & 0xff;
}
