import type { SmbiosVersion } from "./types.ts";

export function decodeUuid(bytes: Uint8Array, version: SmbiosVersion): string {
  return reorder(Buffer.from(bytes), version)
    .toString("hex")
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** The 16 bytes as firmware of that version stores them, and sends them in a PXE request. */
export function encodeUuid(uuid: string, version: SmbiosVersion): Uint8Array {
  if (!/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(uuid)) {
    throw new RangeError(`${JSON.stringify(uuid)} is not a UUID: write it as 8-4-4-4-12 hexadecimal digits`);
  }
  return reorder(Buffer.from(uuid.replaceAll("-", ""), "hex"), version);
}

// Version 2.6 settled that the first three fields are little-endian. Like Linux, we read older tables as big-endian.
function reorder(bytes: Buffer, { major, minor }: SmbiosVersion): Buffer {
  if (major > 2 || (major === 2 && minor >= 6)) {
    bytes.subarray(0, 4).reverse();
    bytes.subarray(4, 6).reverse();
    bytes.subarray(6, 8).reverse();
  }
  return bytes;
}
