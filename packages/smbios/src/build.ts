import { buildEntryPoint } from "./entry-point.ts";
import {
  BIOS,
  BOARD,
  COUNT_IS_EXTENDED,
  END_OF_TABLE,
  FIRMWARE_COMPONENT,
  HEADER_LENGTH,
  MEMORY_DEVICE,
  MEMORY_TYPES,
  PROCESSOR,
  SIZE_IS_EXTENDED,
  SIZE_UNKNOWN,
  SOCKET_POPULATED,
  SPEED_IS_EXTENDED,
  SYSTEM,
} from "./layout.ts";
import type { MemoryDevice, Processor, Smbios } from "./types.ts";
import { encodeUuid } from "./uuid.ts";

const PROCESSOR_ENABLED = 0x01;

/** Makes an entry point followed by its table, which `parseSmbios` reads back. */
export function buildSmbios(smbios: Smbios): Uint8Array {
  const { version, bios, system, board, processors, memoryDevices, firmwareComponents } = smbios;
  const systemRecord = record(SYSTEM, system);
  systemRecord.set(encodeUuid(system.uuid, version), SYSTEM.uuid);
  const records = [
    record(BIOS, bios),
    systemRecord,
    record(BOARD, board),
    ...processors.map(processorRecord),
    ...memoryDevices.map(memoryRecord),
    ...firmwareComponents.map((component) => record(FIRMWARE_COMPONENT, component)),
    record({ type: END_OF_TABLE, length: HEADER_LENGTH, text: {} }, {}),
  ];
  records.forEach((bytes, handle) => bytes.writeUInt16LE(handle, 2));
  const table = Buffer.concat(records);
  return Buffer.concat([buildEntryPoint(version, table.length, records.length), table]);
}

/** A record with its header and strings in place, and its other fields 0. */
function record<Name extends string>(
  layout: { type: number; length: number; text: Record<Name, number> },
  values: Record<NoInfer<Name>, string>,
): Buffer {
  const fields = Buffer.alloc(layout.length);
  fields.set([layout.type, layout.length]);
  const strings: string[] = [];
  for (const [name, offset] of Object.entries<number>(layout.text)) {
    const value = values[name as Name];
    if (value.includes("\0")) throw new RangeError(`The SMBIOS string ${name} cannot contain a NUL`);
    if (value !== "") fields[offset] = strings.push(value);
  }
  return Buffer.concat([fields, Buffer.from(`${strings.join("\0")}\0\0`)]);
}

function processorRecord(processor: Processor): Buffer {
  const bytes = record(PROCESSOR, processor);
  bytes[PROCESSOR.status] = processor.populated ? SOCKET_POPULATED | PROCESSOR_ENABLED : 0;
  bytes.writeUInt16LE(processor.maxSpeedMhz, PROCESSOR.maxSpeed);
  bytes.writeUInt16LE(processor.currentSpeedMhz, PROCESSOR.currentSpeed);
  bytes[PROCESSOR.coreCount] = Math.min(processor.coreCount, COUNT_IS_EXTENDED);
  bytes[PROCESSOR.threadCount] = Math.min(processor.threadCount, COUNT_IS_EXTENDED);
  bytes.writeUInt16LE(processor.coreCount, PROCESSOR.extendedCoreCount);
  bytes.writeUInt16LE(processor.threadCount, PROCESSOR.extendedThreadCount);
  return bytes;
}

function memoryRecord(device: MemoryDevice): Buffer {
  const bytes = record(MEMORY_DEVICE, device);
  const extensible = (value: number, offset: number, escape: number, extendedOffset: number): void => {
    bytes.writeUInt16LE(Math.min(value, escape), offset);
    if (value >= escape) bytes.writeUInt32LE(value, extendedOffset);
  };
  const type = MEMORY_TYPES.indexOf(device.type);
  if (type < 0) throw new RangeError(`SMBIOS has no memory type ${JSON.stringify(device.type)}: use one such as DDR4`);
  bytes[MEMORY_DEVICE.memoryType] = type;

  const { size, extendedSize, speed, extendedSpeed, configuredSpeed, extendedConfiguredSpeed } = MEMORY_DEVICE;
  if (device.populated && device.sizeMb === 0) bytes.writeUInt16LE(SIZE_UNKNOWN, size);
  else if (device.populated) extensible(device.sizeMb, size, SIZE_IS_EXTENDED, extendedSize);
  extensible(device.speedMts, speed, SPEED_IS_EXTENDED, extendedSpeed);
  extensible(device.configuredSpeedMts, configuredSpeed, SPEED_IS_EXTENDED, extendedConfiguredSpeed);
  return bytes;
}
