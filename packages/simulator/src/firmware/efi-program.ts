import type { BootContext } from "../boot-context.ts";

const PE_HEADER_POINTER = 0x3c;
/** From the PE header to the size of the certificate table. */
const SIGNATURE_SIZE = 24 + 148;

/** Whoever signed a program is trusted. */
export function checkSignature({ quirks }: BootContext, name: string, program: Buffer): void {
  const at = program.length > PE_HEADER_POINTER + 4 ? program.readUInt32LE(PE_HEADER_POINTER) + SIGNATURE_SIZE : 0;
  const isSigned = at > 0 && at + 4 <= program.length && program.readUInt32LE(at) > 0;
  if (quirks.secureBoot && !isSigned) throw new Error(`Secure Boot refused ${name}: Access Denied`);
}

export const isShim = (program: Buffer): boolean => program.includes("UEFI SHIM");

export const isNetworkGrub = (program: Buffer): boolean => program.includes("net/tftp.c");

/** Only the full build of iPXE has NIC drivers of its own. */
export const driverOf = (program: Buffer): "snp" | "ipxe" => (program.includes("virtio-net") ? "ipxe" : "snp");
