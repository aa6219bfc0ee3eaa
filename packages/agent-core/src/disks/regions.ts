/** Bytes from `start` up to, but not including, `end`. */
export interface Region {
  start: number;
  end: number;
}

const KIB = 1024;
const MIB = 1024 * KIB;
const GIB = 1024 * MIB;

/**
 * How much of each end is cleared. Every known label fits in 1 MiB. The second MiB is where the first partition
 * usually starts, so a disk that has lost only its partition table does not look blank.
 */
const EDGE_BYTES = 2 * MIB;

// Btrfs keeps superblocks at 64 MiB and 256 GiB, and Ceph's BlueStore its label at 1, 10, 100 and 1,000 GiB.
const LABEL_COPIES = [64 * MIB, GIB, 10 * GIB, 100 * GIB, 256 * GIB, 1000 * GIB];
const LABEL_COPY_BYTES = 64 * KIB;

/** A disk cut in three. On a small one, the middle and then the tail are empty. */
export function zonesOf(sizeBytes: number): { head: Region; middle: Region; tail: Region } {
  const headEnd = Math.min(EDGE_BYTES, sizeBytes);
  const tailStart = Math.max(sizeBytes - EDGE_BYTES, headEnd);
  return {
    head: { start: 0, end: headEnd },
    middle: { start: headEnd, end: tailStart },
    tail: { start: tailStart, end: sizeBytes },
  };
}

/** Where labels may lie between a disk's head and tail: in order, and without overlaps. */
export function innerLabelRegions(sizeBytes: number, partitions: Region[]): Region[] {
  const { middle } = zonesOf(sizeBytes);
  const regions = [{ start: 0, end: sizeBytes }, ...partitions].flatMap((volume) =>
    [
      { start: volume.start, end: volume.start + EDGE_BYTES },
      { start: volume.end - EDGE_BYTES, end: volume.end },
      ...LABEL_COPIES.map((at) => ({ start: volume.start + at, end: volume.start + at + LABEL_COPY_BYTES })),
    ].map((region) => overlap(overlap(region, volume), middle)),
  );

  const merged: Region[] = [];
  for (const region of regions.filter((r) => lengthOf(r) > 0).sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && region.start <= last.end) last.end = Math.max(last.end, region.end);
    else merged.push(region);
  }
  return merged;
}

export function lengthOf({ start, end }: Region): number {
  return end - start;
}

export function* piecesOf({ start, end }: Region, pieceBytes: number): Generator<Region> {
  for (let at = start; at < end; at += pieceBytes) yield { start: at, end: Math.min(at + pieceBytes, end) };
}

function overlap(a: Region, b: Region): Region {
  return { start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) };
}
