import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { zstdDecompressSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { tempDir } from "@ingot/local-cluster";
import type { Archive } from "./cpio.ts";
import { writeBootFiles } from "./output.ts";

const archiveOf = (init: string): Archive =>
  new Map([["/a/init", { kind: "file", content: Buffer.from(init), executable: true }]]);
const kernel = (content: string) => ({ vmlinuz: Buffer.from(content) });

test("writes a newc archive with parents first and every part on a four-byte boundary", async () => {
  await using dir = tempDir();
  await writeBootFiles(dir.path, archiveOf("hello"), kernel("k"));

  const zero = "00000000";
  const header = (inode: string, mode: string, size: string, nameSize: string) =>
    `070701${inode}${mode}${zero}${zero}00000001${zero}${size}${zero.repeat(4)}${nameSize}${zero}`;
  expect(zstdDecompressSync(await readFile(join(dir.path, "initramfs.xz"))).toString()).toBe(
    `${header("00000001", "000041ed", zero, "00000002")}a\0` +
      `${header("00000002", "000081ed", "00000005", "00000007")}a/init\0\0\0\0hello\0\0\0` +
      `${header(zero, zero, zero, "0000000b")}TRAILER!!!\0\0\0\0`,
  );
});

test("reuses its output until an input changes or a file is lost", async () => {
  await using dir = tempDir();
  const write = (init: string, vmlinuz: string) => writeBootFiles(dir.path, archiveOf(init), kernel(vmlinuz));
  expect([await write("1", "1"), await write("1", "1"), await write("2", "1"), await write("2", "2")]).toEqual([
    "built",
    "reused",
    "built",
    "built",
  ]);

  await rm(join(dir.path, "vmlinuz"));
  expect(await write("2", "2")).toBe("built");
  expect((await readdir(dir.path)).sort()).toEqual(["initramfs.xz", "inputs.sha256", "vmlinuz"]);
});
