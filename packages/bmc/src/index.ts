export type { Bmc, Power, PxeMode } from "./bmc.ts";
export { ipmi } from "./drivers/ipmi.ts";
export { managementApi } from "./drivers/management-api.ts";
export { BmcError } from "./error.ts";
export type { CipherSuiteId } from "./ipmi/cipher-suites.ts";
export { openLan } from "./ipmi/lan.ts";
export { setUpBmc } from "./ipmi/set-up.ts";
export type { IpmiRequest, IpmiResponse, IpmiTransport } from "./ipmi/transport.ts";
export { withSimulatedFailures, type FailureRates } from "./simulated-failures.ts";
