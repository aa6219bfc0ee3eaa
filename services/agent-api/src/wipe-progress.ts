export interface DiskProgress {
  deviceName: string;
  doneBytes: number;
  totalBytes: number;
}

const disksNamed = 8;

/** Such as "/dev/sdb 12%, /dev/sda 100%": the slowest first. Undefined before any disk has begun. */
export function describeProgress(disks: DiskProgress[]): string | undefined {
  const percents = disks
    .map(({ deviceName, doneBytes, totalBytes }) => ({
      deviceName,
      percent: totalBytes ? Math.floor(Math.min(100, (100 * doneBytes) / totalBytes)) : 100,
    }))
    .toSorted((a, b) => a.percent - b.percent);
  const named = percents.slice(0, disksNamed).map(({ deviceName, percent }) => `${deviceName} ${percent}%`);
  const more = percents.length > disksNamed ? ` and ${percents.length - disksNamed} more that are no slower` : "";
  return named.length > 0 ? named.join(", ") + more : undefined;
}
