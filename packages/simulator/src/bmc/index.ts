export type { BootDevice, Chassis, SerialPort } from "./chassis.ts";
export { emptyChassis } from "./chassis.fixture.ts";
export { startManagementApi, type SimulatedManagementApi } from "./management-api.ts";
export type { BmcQuirks } from "./quirks.ts";
export type { RedfishQuirks } from "./redfish/quirks.ts";
export { startRedfishBmc, type SimulatedRedfish, type SimulatedRedfishOptions } from "./redfish/redfish-bmc.ts";
export { startSimulatedBmc, type SimulatedBmc, type SimulatedBmcOptions } from "./simulated-bmc.ts";
export type { BmcUser } from "./users.ts";
