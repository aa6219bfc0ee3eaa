export * from "./bmc/index.ts";
export type { DiskOptions, DiskQuirks, SimulatedDisk } from "./disks/disk.ts";
export type { Firmware, HardwareOptions } from "./hardware.ts";
export { type Hall, type HallOptions, openHall } from "./hall.ts";
export { createMachine, type Machine } from "./machine.ts";
export { roomToRun } from "./open-files.ts";
export type { MachineOptions, MachineQuirks, MachineTiming, Network } from "./options.ts";
export { follow, type BootEvent, type MachineState, type PowerEvent } from "./records.ts";
