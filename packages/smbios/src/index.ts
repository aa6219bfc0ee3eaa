export { buildSmbios } from "./build.ts";
export { parseSmbios } from "./parse.ts";
export type { MemoryDevice, Processor, Smbios, SmbiosVersion, System } from "./types.ts";
export { decodeUuid, encodeUuid } from "./uuid.ts";
