/** What a table says about a machine. Absent text is empty and an unknown number is 0. */
export interface Smbios {
  version: SmbiosVersion;
  bios: Bios;
  system: System;
  board: Board;
  /** Every socket, empty ones included. */
  processors: Processor[];
  /** Every slot, empty ones included. */
  memoryDevices: MemoryDevice[];
  /** Such as the BMC's. Only tables since version 3.5 may list these. */
  firmwareComponents: { name: string; version: string }[];
}

export interface SmbiosVersion {
  major: number;
  minor: number;
}

interface Bios {
  vendor: string;
  version: string;
  releaseDate: string;
}

export interface System {
  /** In lower case. Placeholders such as all zeros are given as they are. */
  uuid: string;
  manufacturer: string;
  productName: string;
  version: string;
  serialNumber: string;
  skuNumber: string;
  family: string;
}

interface Board {
  manufacturer: string;
  productName: string;
  version: string;
  serialNumber: string;
}

export interface Processor {
  socket: string;
  populated: boolean;
  manufacturer: string;
  /** The model, such as "Intel(R) N100". */
  version: string;
  serialNumber: string;
  maxSpeedMhz: number;
  currentSpeedMhz: number;
  coreCount: number;
  threadCount: number;
}

export interface MemoryDevice {
  locator: string;
  populated: boolean;
  manufacturer: string;
  partNumber: string;
  serialNumber: string;
  /** Such as "DDR4". */
  type: string;
  sizeMb: number;
  speedMts: number;
  configuredSpeedMts: number;
}
