// Both directions of the protocol, for code that plays the BMC's side.
export * from "./cipher-suites.ts";
export * from "./commands.ts";
export * from "./handshake.ts";
export * from "./key-exchange.ts";
export * from "./message.ts";
export * from "./packet.ts";
export * from "./sol/packet.ts";
