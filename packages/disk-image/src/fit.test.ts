import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { fitToDisk, ImageError, readPartitionTable } from "./index.ts";
import { mib, rawImage, runProgram } from "./testing/images.ts";

const config = { label: "CIDATA", volume: Buffer.from("volume") };
const imageOf = (raw: Buffer) => ({ head: raw.subarray(0, mib), sizeBytes: raw.length });
const diskOf = (sizeBytes: number, sectorSize = 512) => ({ sizeBytes, sectorSize });

test.each([
  ["gpt", "128", { name: "CIDATA" }],
  ["dos", "4", { type: "e" }],
] as const)("sfdisk finds a %s table sound, with the config at the far end", async (label, number, facts) => {
  await using dir = tempDir();
  const raw = await rawImage(dir.path, { label });
  const disk = Buffer.concat([raw], 20 * mib + 1024);
  const { writes } = fitToDisk(imageOf(raw), diskOf(disk.length), config);
  for (const { data, offset } of writes) data.copy(disk, offset);
  const path = join(dir.path, "disk");
  await writeFile(path, disk);

  expect(writes.at(-1)?.offset).toBe(0);
  expect((await runProgram("sfdisk", ["--verify", path])).toString()).toContain("No errors detected");
  const { partitiontable: table } = JSON.parse((await runProgram("sfdisk", ["--json", path])).toString());
  expect(table.partitions).toMatchObject([
    { start: 2048, size: 2048 },
    { start: 4096, size: 5 * 2048 },
    { node: path + number, start: 18 * 2048, size: 2048, ...facts },
  ]);
  expect(disk.toString("latin1", 18 * mib, 18 * mib + 6)).toBe("volume");
});

test("the backup GPT is moved, and serves by itself", async () => {
  await using dir = tempDir();
  const raw = await rawImage(dir.path);
  const disk = Buffer.concat([raw], 16 * mib);
  for (const { data, offset } of fitToDisk(imageOf(raw), diskOf(disk.length), config).writes) data.copy(disk, offset);
  expect([disk.indexOf("EFI PART"), disk.indexOf("EFI PART", 1024)]).toEqual([512, 16 * mib - 512]);

  await writeFile(join(dir.path, "disk"), disk.fill(0, 512, mib));
  const { partitiontable: table } = JSON.parse(
    (await runProgram("sfdisk", ["--json", join(dir.path, "disk")])).toString(),
  );
  expect(table).toMatchObject({ label: "gpt", lastlba: 16 * 2048 - 34, partitions: [{}, {}, { name: "CIDATA" }] });
});

test("on a disk beyond an MBR's reach, the config stays within it", async () => {
  await using dir = tempDir();
  const { writes } = fitToDisk(imageOf(await rawImage(dir.path, { label: "dos" })), diskOf(2 ** 42), config);
  expect(writes[0]?.offset).toBe(2 ** 41 - 3 * mib);
});

test("what cannot work is refused, with the cause", async () => {
  await using dir = tempDir();
  const image = imageOf(await rawImage(dir.path));
  expect(() => fitToDisk(image, diskOf(10 * mib), config)).not.toThrow();
  expect(() => fitToDisk(image, diskOf(10 * mib - 512), config)).toThrow(
    "need at least 10 MiB, but the disk has 9 MiB",
  );
  expect(() => fitToDisk(image, diskOf(64 * mib, 4096), config)).toThrow("sectors of 512 bytes, but the disk has 4096");
  expect(() => fitToDisk({ ...image, sizeBytes: 3 * mib }, diskOf(64 * mib), config)).toThrow(
    "ends before its partitions",
  );
});

test.each(["gpt", "dos"] as const)("any damage to a %s table is read, or fails as an image", async (label) => {
  await using dir = tempDir();
  const head = (await rawImage(dir.path, { label })).subarray(0, 32 * 1024);
  const edit = fc.tuple(fc.integer({ min: 440, max: 1200 }), fc.nat(255));
  const property = fc.property(fc.array(edit, { maxLength: 6 }), fc.nat(head.length), (edits, cut) => {
    const changed = Buffer.from(head);
    for (const [at, value] of edits) changed[at] = value;
    for (const each of [changed, changed.subarray(0, cut)]) {
      try {
        expect(readPartitionTable(each).leastBytes).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(ImageError);
      }
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
