export type { Chassis } from "./chassis.ts";
export { startManagementApi, type SimulatedManagementApi } from "./management-api.ts";
export type { BmcQuirks } from "./quirks.ts";
export { startSimulatedBmc, type SimulatedBmc, type SimulatedBmcOptions } from "./simulated-bmc.ts";
export type { BmcUser } from "./users.ts";
