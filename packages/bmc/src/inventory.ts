interface Part {
  manufacturer?: string;
  productName?: string;
  serialNumber?: string;
}

/** What a BMC knows of its machine. Whatever it does not know is left out. Names and units follow a Server's hardware. */
export interface BmcInventory {
  /** In lower case. It may be a placeholder, and its first three fields may be the reverse of what the machine reports. */
  uuid?: string;
  hostname?: string;
  system: Part & { version?: string; skuNumber?: string };
  /** One for each populated CPU socket. `speed` is in MHz. */
  processors: (Part & { speed?: number; coreCount?: number; threadCount?: number })[];
  /** All memory, in MiB. Some BMCs know this and list no modules. */
  memorySize?: number;
  /** `size` is in MiB, and `speed` in MT/s. */
  memoryModules: (Part & { type?: string; size?: number; speed?: number })[];
  /** Physical drives. `size` is in bytes. */
  disks: (Part & { type?: "HDD" | "SSD" | "NVMe"; size?: number; firmwareVersion?: string })[];
  /** The host's own ports, each MAC once, in lower case with colons. The BMC may not know them all. */
  interfaces: { mac: string; name?: string; speedMbps?: number }[];
  firmware: { bios?: string; bmc?: string };
  bootMode?: "bios" | "uefi";
  secureBoot?: boolean;
  tpmVersion?: "1.2" | "2.0";
}

export function emptyInventory(): BmcInventory {
  return { system: {}, processors: [], memoryModules: [], disks: [], interfaces: [], firmware: {} };
}

/** A BMC's text, fit for a message or a status: one printable line, cut short. Undefined if nothing is left. */
export function plainText(value: unknown, maxLength = 128): string | undefined {
  if (typeof value !== "string") return undefined;
  const line = value.slice(0, 4 * maxLength).replaceAll(/[\p{C}\s]+/gu, " ");
  return line.trim().slice(0, maxLength).toWellFormed() || undefined;
}

/** Leaves out the fields that have no value. */
export function known<T extends object>(fields: T): { [K in keyof T]?: NonNullable<T[K]> } {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null)) as {
    [K in keyof T]?: NonNullable<T[K]>;
  };
}
