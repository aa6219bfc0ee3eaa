export { observeOnlyFlag, serverRebootTimeoutFlag } from "./flags.ts";
export { Fleet, readMachine, writeRecords } from "./fleet.ts";
export { keySecrets, parseBootKeys, pinsIn, tokenLifetimes, watchBootKeys, watchSecret } from "./keys.ts";
export type { BootKeys, WatchedSecret } from "./keys.ts";
export * from "./link.ts";
export * from "./media-content.ts";
export * from "./media-ticket.ts";
export { Networks } from "./networks.ts";
export { timelineOf } from "./timeline.ts";
