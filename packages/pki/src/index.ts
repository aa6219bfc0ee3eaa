export * from "./pin.ts";
export * from "./tls-identity.ts";
export * from "./tokens.ts";
