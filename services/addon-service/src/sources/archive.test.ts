import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { pack } from "tar-stream";
import { ArchiveError, archiveLimits, unpack } from "./archive.ts";

async function tarOf(entries: [header: object, content?: string][]) {
  const archive = pack();
  for (const [header, content = ""] of entries) archive.entry(header, content);
  archive.finalize();
  return Buffer.concat(await Array.fromAsync(archive));
}

async function filesIn(packed: Buffer, room?: number) {
  const files = new Map<string, Buffer>();
  await unpack(packed, files, room);
  return Object.fromEntries([...files].map(([name, content]) => [name, content.toString()]));
}

test("files come out by their clean paths", async () => {
  const tar = await tarOf([
    [{ name: "./", type: "directory" }],
    [{ name: "./a//b.yaml" }, "b"],
    [{ name: "..c" }, "c"],
  ]);
  expect(await filesIn(gzipSync(tar))).toEqual({ "a/b.yaml": "b", "..c": "c" });
});

test.each([
  ["a path upwards", [{ name: "a/../../b" }], "which is outside it"],
  ["an absolute path", [{ name: "/b" }], "which is outside it"],
  ["a symbolic link", [{ name: "a", type: "symlink", linkname: ".." }], "is not a plain file"],
  ["a hard link", [{ name: "a" }, { name: "b", type: "link", linkname: "a" }], "is not a plain file"],
  ["a device", [{ name: "a", type: "character-device" }], "is not a plain file"],
  ["a name twice", [{ name: "a" }, { name: "./a" }], "twice"],
  ["a file in a file", [{ name: "a" }, { name: "a/b" }], "inside a file"],
  ["a name with a line end", [{ name: "a\nb" }], "no file can be named"],
  [
    "too many entries",
    Array.from({ length: archiveLimits.entries + 1 }, (_, at) => ({ name: `f${at}` })),
    "more than 10000 entries",
  ],
])("%s is refused", async (_, headers, told) => {
  await expect(filesIn(gzipSync(await tarOf(headers.map((each) => [each]))))).rejects.toThrow(told);
});

test("a small archive of a huge file is refused", async () => {
  const packed = gzipSync(Buffer.alloc(archiveLimits.unpackedBytes + 1), { level: 1 });
  await expect(filesIn(packed)).rejects.toThrow("unpacks to more than 64 MiB");
});

test("a tar file that ends inside a file is refused", async () => {
  const tar = await tarOf([[{ name: "a" }, "a".repeat(2000)]]);
  await expect(filesIn(gzipSync(tar.subarray(0, 1024)))).rejects.toThrow("is not a whole tar file");
});

test("whatever is done to its bytes, it is refused or gives only paths inside it", async () => {
  const tar = await tarOf([
    [{ name: "a/b" }, "one"],
    [{ name: "c".repeat(120) }, "two"],
  ]);
  const edits = fc.array(fc.tuple(fc.nat(tar.length - 1), fc.nat(255)), { maxLength: 4 });
  const holds = fc.asyncProperty(edits, fc.nat(tar.length), async (changes, cut) => {
    const damaged = Buffer.from(tar);
    for (const [at, byte] of changes) damaged[at] = byte;
    const outcome = await filesIn(gzipSync(damaged.subarray(0, tar.length - cut))).catch((error) => error);
    if (outcome instanceof ArchiveError) return;
    expect(outcome).not.toBeInstanceOf(Error);
    expect(Object.keys(outcome).filter((name) => /^\/|(^|\/)\.\.(\/|$)/.test(name))).toEqual([]);
  });
  await fc.assert(holds, { seed: 10, numRuns: 300 });
});
