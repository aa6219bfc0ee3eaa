import type { Hardware } from "./schemas/hardware.ts";

/** What labels and expressions both say of a machine, worked out in one way. */
interface HardwareTotals {
  cores: number;
  threads: number;
  sockets: number;
  memoryMiB: number;
  /** Those that a system could be installed on. */
  disks: NonNullable<NonNullable<Hardware["storage"]>["devices"]>;
  fastestLinkMbps: number;
}

const sum = (values: (number | undefined)[]): number => values.reduce<number>((all, each = 0) => all + each, 0);

/** Hardware that was written by hand, or read from a BMC, may have the totals without the parts, or the reverse. */
export function totalsOf({ compute, memory, storage, network }: Hardware = {}): HardwareTotals {
  const processors = compute?.processors ?? [];
  const statedGiB = Number(/^(\d{1,9}) GB$/.exec(memory?.totalSize ?? "")?.[1] ?? 0);
  return {
    cores: compute?.totalCoreCount ?? sum(processors.map(({ coreCount }) => coreCount)),
    threads: compute?.totalThreadCount ?? sum(processors.map(({ threadCount }) => threadCount)),
    sockets: compute?.processorCount ?? processors.length,
    memoryMiB: Math.max(sum((memory?.modules ?? []).map(({ size }) => size)), statedGiB * 1024),
    disks: (storage?.devices ?? []).filter(({ size = 0, unusable }) => size > 0 && !unusable),
    fastestLinkMbps: (network?.interfaces ?? []).reduce((fastest, { speed = 0 }) => Math.max(fastest, speed), 0),
  };
}
