export type { SerialConsole } from "@ingot/bmc";
export { resolveAccess, type Access } from "./access.ts";
export { AccessError } from "./error.ts";
export { openSerialConsole } from "./serial-console.ts";
