/** The most that agent-api accepts. */
export const LIMITS = {
  text: 256,
  /** Of a version, a driver's name or what a switch says. */
  fact: 64,
  failure: 512,
  pciDevices: 64,
  gpus: 32,
  speedMbps: 2 ** 24,
  disks: 256,
  interfaces: 64,
  addresses: 32,
  processors: 64,
  memoryModules: 256,
  memorySpeedMts: 2 ** 20,
} as const;

/** Text from firmware or the network as one printable line of at most `limit` characters. */
export function cut(text: string, limit: number = LIMITS.text): string {
  return text
    .replace(/\p{Cc}/gu, " ")
    .trim()
    .slice(0, limit)
    .toWellFormed();
}

/** Cuts every string field of a flat record. */
export function cutFields<T extends object>(record: T): T {
  const entries = Object.entries(record) as [string, unknown][];
  return Object.fromEntries(entries.map(([key, value]) => [key, typeof value === "string" ? cut(value) : value])) as T;
}

export function messageOf(error: unknown): string {
  return Error.isError(error) ? error.message : String(error);
}
