const KIB = 1024;
const MD_MAGIC = "\xfc\x4e\x2b\xa9";
const ZFS_UBERBLOCK = "\x0c\xb1\xba\x00\x00\x00\x00\x00";

/** Both ends of a disk. On a small one they may be the same bytes. */
interface DiskEnds {
  head: Buffer;
  tail: Buffer;
  sizeBytes: number;
  sectorSize: number;
}

/** Names what a disk holds, for people. Whether it is blank never depends on this. */
export function recognise({ head, tail, sizeBytes, sectorSize }: DiskEnds): string[] {
  const has = (magic: string, ...offsets: number[]): boolean =>
    offsets.some((offset) => {
      const [bytes, at] = offset < head.length ? [head, offset] : [tail, offset - (sizeBytes - tail.length)];
      return at >= 0 && bytes.toString("latin1", at, at + magic.length) === magic;
    });
  const beforeEnd = (bytes: number, alignment: number): number =>
    Math.floor((sizeBytes - bytes) / alignment) * alignment;

  const found = {
    GPT: has("EFI PART", sectorSize, sizeBytes - sectorSize),
    // Metadata 1.1, 1.2, 1.0 and 0.90.
    mdraid: has(MD_MAGIC, 0, 4 * KIB, beforeEnd(8 * KIB, 4 * KIB), beforeEnd(64 * KIB, 64 * KIB)),
    LVM: has("LABELONE", 0, 512, 1024, 1536),
    LUKS: has("LUKS\xba\xbe", 0),
    Ceph: has("bluestore block device", 0),
    // A label's ring of uberblocks starts 128 KiB in, and any of its slots may be the one in use.
    ZFS: has(ZFS_UBERBLOCK, ...Array.from({ length: 128 }, (_, slot) => (128 + slot) * KIB)),
    // ext2 and ext3 have the same magic number.
    ext4: has("\x53\xef", 1080),
    XFS: has("XFSB", 0),
    Btrfs: has("_BHRfS_M", 64 * KIB + 64),
    swap: has("SWAPSPACE2", 4 * KIB - 10, 64 * KIB - 10),
    NTFS: has("NTFS    ", 3),
    FAT: has("FAT1", 54) || has("FAT32", 82) || has("EXFAT", 3),
    "ISO 9660": has("CD001", 32 * KIB + 1),
  };
  const names = Object.entries(found).flatMap(([name, present]) => (present ? [name] : []));
  // GPT, FAT and NTFS end their first sector the same way.
  return has("\x55\xaa", 510) && !found.GPT && !found.FAT && !found.NTFS ? ["MBR", ...names] : names;
}
