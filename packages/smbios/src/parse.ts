import { splitEntryPoint } from "./entry-point.ts";
import {
  BIOS,
  BOARD,
  COUNT_IS_EXTENDED,
  FIRMWARE_COMPONENT,
  MEMORY_DEVICE,
  MEMORY_TYPES,
  PROCESSOR,
  SIZE_IN_KB,
  SIZE_IS_EXTENDED,
  SIZE_UNKNOWN,
  SOCKET_POPULATED,
  SPEED_IS_EXTENDED,
  SYSTEM,
} from "./layout.ts";
import { readStructures, Structure } from "./structure.ts";
import type { MemoryDevice, Processor, Smbios } from "./types.ts";
import { decodeUuid } from "./uuid.ts";

const RESERVED_TOP_BIT = 2 ** 31;

/**
 * Parses a table, with or without its entry point before it. Never throws: a machine with broken firmware must
 * still register, so a damaged table yields what lies before the damage.
 */
export function parseSmbios(bytes: Uint8Array): Smbios {
  const { version, table } = splitEntryPoint(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const structures = readStructures(table);
  const all = ({ type }: { type: number }): Structure[] => structures.filter((structure) => structure.type === type);
  const first = (kind: { type: number }): Structure => all(kind)[0] ?? new Structure();

  const system = first(SYSTEM);
  const uuid = system.bytes(SYSTEM.uuid, 16);
  return {
    version,
    bios: first(BIOS).text(BIOS.text),
    system: { uuid: uuid ? decodeUuid(uuid, version) : "", ...system.text(SYSTEM.text) },
    board: first(BOARD).text(BOARD.text),
    processors: all(PROCESSOR).map(parseProcessor),
    memoryDevices: all(MEMORY_DEVICE).map(parseMemoryDevice),
    firmwareComponents: all(FIRMWARE_COMPONENT).map((structure) => structure.text(FIRMWARE_COMPONENT.text)),
  };
}

function parseProcessor(structure: Structure): Processor {
  const count = (offset: number, extended: number): number => {
    const value = structure.number(offset, 1);
    // Before version 3 there is no extended field, and 255 means 255.
    return value === COUNT_IS_EXTENDED ? structure.number(extended, 2) || value : value;
  };
  return {
    ...structure.text(PROCESSOR.text),
    populated: (structure.number(PROCESSOR.status, 1) & SOCKET_POPULATED) !== 0,
    maxSpeedMhz: structure.number(PROCESSOR.maxSpeed, 2),
    currentSpeedMhz: structure.number(PROCESSOR.currentSpeed, 2),
    coreCount: count(PROCESSOR.coreCount, PROCESSOR.extendedCoreCount),
    threadCount: count(PROCESSOR.threadCount, PROCESSOR.extendedThreadCount),
  };
}

function parseMemoryDevice(structure: Structure): MemoryDevice {
  const speed = (offset: number, extended: number): number => {
    const value = structure.number(offset, 2);
    return value === SPEED_IS_EXTENDED ? structure.number(extended, 4) % RESERVED_TOP_BIT : value;
  };
  return {
    ...structure.text(MEMORY_DEVICE.text),
    populated: structure.number(MEMORY_DEVICE.size, 2) !== 0,
    type: MEMORY_TYPES[structure.number(MEMORY_DEVICE.memoryType, 1)] ?? "",
    sizeMb: memorySizeMb(structure),
    speedMts: speed(MEMORY_DEVICE.speed, MEMORY_DEVICE.extendedSpeed),
    configuredSpeedMts: speed(MEMORY_DEVICE.configuredSpeed, MEMORY_DEVICE.extendedConfiguredSpeed),
  };
}

function memorySizeMb(structure: Structure): number {
  const size = structure.number(MEMORY_DEVICE.size, 2);
  if (size === SIZE_UNKNOWN) return 0;
  if (size === SIZE_IS_EXTENDED) return structure.number(MEMORY_DEVICE.extendedSize, 4) % RESERVED_TOP_BIT || size;
  return size & SIZE_IN_KB ? Math.floor((size - SIZE_IN_KB) / 1024) : size;
}
