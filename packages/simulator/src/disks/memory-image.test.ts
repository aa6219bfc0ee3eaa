import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { openShelf } from "./shelf.ts";

const SIZE = 8192;

test("a cached disk, its file and a plain buffer agree after every write, and after reopening", async () => {
  await using dir = tempDir();
  const open = () => openShelf({ dir: dir.path, cachesDisks: true })("disk.img", SIZE);
  const image = open();
  const device = await image.open("write", 512);
  const model = Buffer.alloc(SIZE);
  const writes = [
    [image, randomBytes(3), 511],
    [device, randomBytes(4096), 2048],
    [image, Buffer.alloc(1000), 2100],
    [device, Buffer.alloc(1024), 4096],
    [image, randomBytes(1), SIZE - 1],
    [device, Buffer.concat([Buffer.alloc(512), randomBytes(512)]), 0],
  ] as const;
  for (const [writer, data, offset] of writes) {
    await writer.write(data, offset);
    model.set(data, offset);
    const target = randomBytes(SIZE);
    await device.read(target, 0);
    for (const bytes of [target, readFileSync(image.path!), await open().read(0, SIZE)]) {
      expect(bytes.equals(model)).toBe(true);
    }
    expect((await image.read(3000, 700)).equals(model.subarray(3000, 3700))).toBe(true);
  }
});

test("a disk in memory refuses what a real one would", async () => {
  const image = openShelf({})("disk.img", SIZE);
  const [reader, writer] = [await image.open("read", 512), await image.open("write", 4096)];
  await expect(reader.write(Buffer.alloc(512, 1), 0)).rejects.toThrow("open for reading");
  await expect(writer.write(Buffer.alloc(512, 1), 0)).rejects.toThrow("not whole sectors");
  await expect(reader.read(Buffer.alloc(512), SIZE)).rejects.toThrow("do not fit");
});
