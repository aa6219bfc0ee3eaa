// Where fields lie in each structure, by DMTF DSP0134. The parser and the builder share these.

export const BIOS = { type: 0, length: 0x18, text: { vendor: 0x04, version: 0x05, releaseDate: 0x08 } } as const;

export const SYSTEM = {
  type: 1,
  length: 0x1b,
  text: { manufacturer: 0x04, productName: 0x05, version: 0x06, serialNumber: 0x07, skuNumber: 0x19, family: 0x1a },
  uuid: 0x08,
} as const;

export const BOARD = {
  type: 2,
  length: 0x08,
  text: { manufacturer: 0x04, productName: 0x05, version: 0x06, serialNumber: 0x07 },
} as const;

export const PROCESSOR = {
  type: 4,
  length: 0x30,
  text: { socket: 0x04, manufacturer: 0x07, version: 0x10, serialNumber: 0x20 },
  maxSpeed: 0x14,
  currentSpeed: 0x16,
  status: 0x18,
  coreCount: 0x23,
  threadCount: 0x25,
  extendedCoreCount: 0x2a,
  extendedThreadCount: 0x2e,
} as const;

export const MEMORY_DEVICE = {
  type: 17,
  length: 0x5c,
  text: { locator: 0x10, manufacturer: 0x17, serialNumber: 0x18, partNumber: 0x1a },
  size: 0x0c,
  memoryType: 0x12,
  speed: 0x15,
  extendedSize: 0x1c,
  configuredSpeed: 0x20,
  extendedSpeed: 0x54,
  extendedConfiguredSpeed: 0x58,
} as const;

export const FIRMWARE_COMPONENT = { type: 45, length: 0x18, text: { name: 0x04, version: 0x05 } } as const;

export const END_OF_TABLE = 127;
export const HEADER_LENGTH = 4;
export const SOCKET_POPULATED = 0x40;

/** Values that stand for something else: "see the extended field", or "unknown". */
export const COUNT_IS_EXTENDED = 0xff;
export const SPEED_IS_EXTENDED = 0xffff;
export const SIZE_IS_EXTENDED = 0x7fff;
export const SIZE_UNKNOWN = 0xffff;
export const SIZE_IN_KB = 0x8000;

/** Indexed by code. The gaps are reserved. */
// prettier-ignore
export const MEMORY_TYPES: readonly string[] = [
  "", "Other", "Unknown", "DRAM", "EDRAM", "VRAM", "SRAM", "RAM", "ROM", "FLASH", "EEPROM", "FEPROM", "EPROM",
  "CDRAM", "3DRAM", "SDRAM", "SGRAM", "RDRAM", "DDR", "DDR2", "DDR2 FB-DIMM", "", "", "", "DDR3", "FBD2", "DDR4",
  "LPDDR", "LPDDR2", "LPDDR3", "LPDDR4", "Logical non-volatile device", "HBM", "HBM2", "DDR5", "LPDDR5", "HBM3",
  "MRDIMM",
];
