import { truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { bootableIso, type Extent, fatVolume, findBootImage, findFile, type Iso } from "./index.ts";
import { type ReadAt, readExtents, sizeOf } from "./index.ts";

// The lab holds a served image against xorriso, fsck.fat, mtools and real firmware.

const seed = 9660;
const bytes = (content: Uint8Array | string): Extent => ({ kind: "bytes", bytes: Buffer.from(content) });
const bootImage = fatVolume({ "efi/boot/bootx64.efi": bytes("program") });
const discOf = (files: Record<string, Extent>): Iso => bootableIso({ label: "TEST", bootImage, files });

function readerOf(extents: Extent[]): ReadAt {
  return ({ offset, size }) => buffer(readExtents(extents, { start: offset, end: offset + size - 1 }));
}

test("every file is found where the layout says, with its bytes", async () => {
  const path = fc.stringMatching(/^(d[a-c]\/){0,2}f[a-z]{1,8}(\.[a-z]{1,3})?$/);
  const contents = fc.dictionary(path, fc.uint8Array({ maxLength: 5000, size: "max" }), { maxKeys: 6 });
  const property = fc.asyncProperty(contents, async (files) => {
    const disc = discOf(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytes(content)])));
    const read = readerOf(disc.extents);
    expect(sizeOf(disc.extents)).toBe(disc.size);
    for (const [name, content] of Object.entries(files)) {
      const place = { offset: disc.offsets.get(name) ?? 0, size: content.length };
      expect(await findFile(read, name)).toEqual(place);
      expect((await read(place)).equals(content)).toBe(true);
    }
    expect(await findFile(read, "absent")).toBeUndefined();
    expect(await findBootImage(read)).toMatchObject({ size: sizeOf(bootImage) });
  });
  await fc.assert(property, { seed, numRuns: 25 });
});

test("any range is that part of the whole, across bytes, files and padding", async () => {
  await using dir = tempDir();
  const path = join(dir.path, "kernel");
  const kernel = Buffer.from(Array.from({ length: 5000 }, (_, index) => index % 251));
  await writeFile(path, kernel);
  const extents: Extent[] = [bytes("head"), { kind: "file", path, size: 5000 }, { kind: "zeros", size: 9 }, bytes("x")];
  const whole = Buffer.concat([Buffer.from("head"), kernel, Buffer.alloc(9), Buffer.from("x")]);

  const property = fc.asyncProperty(fc.nat(whole.length), fc.nat(whole.length), async (offset, size) => {
    expect((await readerOf(extents)({ offset, size })).equals(whole.subarray(offset, offset + size))).toBe(true);
  });
  await fc.assert(property, { seed });

  await truncate(path, 4999);
  await expect(readerOf(extents)({ offset: 0, size: whole.length })).rejects.toThrow("has become shorter");
});

test("a damaged disc makes the reader find nothing or something, but never fail", async () => {
  const disc = discOf({ "boot/grub/grub.cfg": bytes("boot") });
  const intact = await readerOf(disc.extents)({ offset: 0, size: 26 * 2048 });
  const damage = fc.array(fc.tuple(fc.integer({ min: 16, max: 24 }), fc.nat(200), fc.nat(255)), { minLength: 8 });
  const property = fc.asyncProperty(damage, async (changes) => {
    const image = Buffer.from(intact);
    for (const [sector, at, value] of changes) image[sector * 2048 + at] = value;
    const read = readerOf([{ kind: "bytes", bytes: image }]);
    await expect(Promise.all([findFile(read, "boot/grub/grub.cfg"), findBootImage(read)])).resolves.toHaveLength(2);
  });
  await fc.assert(property, { seed });
});

const many = (count: number): Record<string, Extent> =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`file${index}`, bytes("")]));

test.each<[string, () => unknown]>([
  ["a name must be up to 30", () => discOf({ "a b": bytes("") })],
  ["a name must be up to 30", () => discOf({ "../a": bytes("") })],
  ["its name is taken", () => discOf({ a: bytes(""), A: bytes("") })],
  ["A is a file", () => discOf({ a: bytes(""), "a/b": bytes("") })],
  ["at most 7 folders deep", () => discOf({ "a/b/c/d/e/f/g/h/i": bytes("") })],
  ["too many names", () => discOf(many(60))],
  ["smaller than 4 GiB", () => discOf({ a: { kind: "zeros", size: 2 ** 32 } })],
  ["label must be", () => bootableIso({ label: "lower", bootImage, files: {} })],
  ["a name must be up to 8", () => fatVolume({ "bootloader.efi": bytes("") })],
  ["31 MiB in all", () => fatVolume({ a: { kind: "zeros", size: 32 << 20 } })],
  ["may have 254 entries", () => fatVolume(many(257))],
])("refuses with %j", (message, build) => {
  expect(build).toThrow(message);
});
