import { randomBytes } from "node:crypto";
import { crc32 } from "node:zlib";

const MIB = 1024 * 1024;
const MIN_DISK_BYTES = 128 * 1024;
const MAGIC = "INGOT SIMULATED SYSTEM\n";
const HEADER_BYTES = MAGIC.length + 4;
const GPT_SIGNATURE = "EFI PART";
const GPT_HEADER_BYTES = 92;
const GPT_ENTRIES = 128;
const GPT_ENTRY_BYTES = 128;
const LINUX_DATA_TYPE = Buffer.from("af3dc60f838472478e793d69d8477de4", "hex");

interface Geometry {
  sizeBytes: number;
  sectorSize: number;
}

function partitionStart({ sizeBytes }: Geometry): number {
  return sizeBytes >= 4 * MIB ? MIB : 32 * 1024;
}

/** What to write, in whole sectors, for a valid GPT with one partition that holds a system and its config. */
export function systemWrites(geometry: Geometry, config: string): [data: Buffer, offset: number][] {
  const { sizeBytes, sectorSize } = geometry;
  const lastSector = sizeBytes / sectorSize - 1;
  const tableSectors = (GPT_ENTRIES * GPT_ENTRY_BYTES) / sectorSize;
  const lastUsable = lastSector - tableSectors - 1;
  const start = partitionStart(geometry);

  const configBytes = Buffer.byteLength(config);
  const system = Buffer.alloc(Math.ceil((HEADER_BYTES + configBytes) / sectorSize) * sectorSize);
  if (sizeBytes < MIN_DISK_BYTES || start + system.length > lastUsable * sectorSize) {
    throw new RangeError(`A system with a config of ${configBytes} bytes does not fit on a disk of ${sizeBytes} bytes`);
  }
  system.write(MAGIC);
  system.writeUInt32LE(configBytes, MAGIC.length);
  system.write(config, HEADER_BYTES);

  const table = Buffer.alloc(GPT_ENTRIES * GPT_ENTRY_BYTES);
  table.set(Buffer.concat([LINUX_DATA_TYPE, randomBytes(16)]));
  table.writeBigUInt64LE(BigInt(start / sectorSize), 32);
  table.writeBigUInt64LE(BigInt(lastUsable), 40);

  const diskGuid = randomBytes(16);
  function header(own: number, other: number, tableSector: number): Buffer {
    const bytes = Buffer.alloc(sectorSize);
    bytes.write(GPT_SIGNATURE);
    bytes.writeUInt32LE(0x10000, 8);
    bytes.writeUInt32LE(GPT_HEADER_BYTES, 12);
    [own, other, 2 + tableSectors, lastUsable].forEach((sector, i) =>
      bytes.writeBigUInt64LE(BigInt(sector), 24 + 8 * i),
    );
    bytes.set(diskGuid, 56);
    bytes.writeBigUInt64LE(BigInt(tableSector), 72);
    [GPT_ENTRIES, GPT_ENTRY_BYTES, crc32(table)].forEach((value, i) => bytes.writeUInt32LE(value, 80 + 4 * i));
    bytes.writeUInt32LE(crc32(bytes.subarray(0, GPT_HEADER_BYTES)), 16);
    return bytes;
  }

  // The front goes last, since it is what makes the disk bootable.
  return [
    [system, start],
    [Buffer.concat([table, header(lastSector, 1, lastUsable + 1)]), (lastUsable + 1) * sectorSize],
    [Buffer.concat([protectiveMbr(sectorSize, lastSector), header(1, lastSector, 2), table]), 0],
  ];
}

function protectiveMbr(sectorSize: number, lastSector: number): Buffer {
  const bytes = Buffer.alloc(sectorSize);
  bytes.set([0x00, 0x00, 0x02, 0x00, 0xee, 0xff, 0xff, 0xff, 0x01], 446);
  bytes.writeUInt32LE(Math.min(lastSector, 0xffffffff), 458);
  bytes.writeUInt16LE(0xaa55, 510);
  return bytes;
}

/** The system that firmware would find, if there is one. */
export async function readSystem(
  disk: Geometry & { read(offset: number, length: number): Promise<Buffer> },
): Promise<{ config: string } | undefined> {
  if (disk.sizeBytes < MIN_DISK_BYTES) return undefined;
  if ((await disk.read(disk.sectorSize, GPT_SIGNATURE.length)).toString() !== GPT_SIGNATURE) return undefined;
  const start = partitionStart(disk);
  const header = await disk.read(start, HEADER_BYTES);
  const configBytes = header.readUInt32LE(MAGIC.length);
  if (!header.toString().startsWith(MAGIC) || start + HEADER_BYTES + configBytes > disk.sizeBytes) return undefined;
  return { config: (await disk.read(start + HEADER_BYTES, configBytes)).toString() };
}
