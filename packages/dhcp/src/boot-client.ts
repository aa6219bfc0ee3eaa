import { cString, type DhcpMessage, DhcpOption, textOption } from "./message.ts";

/** The kinds of firmware that each need their own boot program. */
export type Platform = "bios" | "uefi-x64" | "uefi-arm64";

export interface BootClient {
  platform: Platform;
  /** What is asking: the firmware's PXE stack, its HTTP boot stack, or an iPXE that is already running. */
  loader: "pxe" | "http" | "ipxe";
}

// IANA's processor architecture types. 6 and 15 are left out on purpose: 32-bit UEFI cannot run an x64 program.
// RFC 4578 swapped the meanings of 7 and 9, so x64 firmware sends either.
const clientByArchitecture = new Map<number, BootClient>([
  [0, { platform: "bios", loader: "pxe" }],
  [7, { platform: "uefi-x64", loader: "pxe" }],
  [9, { platform: "uefi-x64", loader: "pxe" }],
  [11, { platform: "uefi-arm64", loader: "pxe" }],
  [16, { platform: "uefi-x64", loader: "http" }],
  [19, { platform: "uefi-arm64", loader: "http" }],
]);

/** The architecture types in option 93. */
export function architecturesOf(message: DhcpMessage): number[] {
  const value = message.options.get(DhcpOption.clientArchitecture);
  const types: number[] = [];
  for (let at = 0; value && at + 1 < value.length; at += 2) types.push(value.readUInt16BE(at));
  return types;
}

/** The architecture type in a vendor class such as `PXEClient:Arch:00007:UNDI:003016`. */
export function vendorClassArchitectures(message: DhcpMessage): number[] {
  const digits = /^(?:PXE|HTTP)Client:Arch:(\d{5})/.exec(textOption(message, DhcpOption.vendorClass) ?? "")?.[1];
  return digits === undefined ? [] : [Number(digits)];
}

/** Of several architectures, the last known one counts. */
export function bootClientOf(message: DhcpMessage, architectures: number[]): BootClient | undefined {
  const client = architectures.map((type) => clientByArchitecture.get(type)).findLast(Boolean);
  if (!client) return undefined;
  const isIpxe = userClassesOf(message).includes("iPXE") || message.options.has(DhcpOption.ipxeFeatures);
  return isIpxe ? { platform: client.platform, loader: "ipxe" } : client;
}

/** RFC 3004 wants a list of counted strings, but iPXE and others send one bare string. */
function userClassesOf(message: DhcpMessage): string[] {
  const value = message.options.get(DhcpOption.userClass);
  if (!value) return [];
  const classes: string[] = [];
  for (let at = 0; at < value.length;) {
    const end = at + 1 + value.readUInt8(at);
    if (end > value.length) return [cString(value)];
    classes.push(cString(value.subarray(at + 1, end)));
    at = end;
  }
  return classes;
}
