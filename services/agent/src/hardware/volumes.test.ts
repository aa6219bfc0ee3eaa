import { mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { filesUnder } from "./volumes.ts";

test("an image's links are followed within its file system, and never out of it", async () => {
  await using dir = tempDir();
  const root = join(dir.path, "volume");
  await mkdir(join(root, "boot"), { recursive: true });
  await writeFile(join(root, "boot/vmlinuz-1"), "kernel");
  await writeFile(join(dir.path, "cmdline"), "the agent's token");
  await symlink("vmlinuz-1", join(root, "boot/vmlinuz"));
  await symlink(join(dir.path, "cmdline"), join(root, "boot/initrd"));

  const files = filesUnder(root);
  expect(await text(files.read("/boot/vmlinuz"))).toBe("kernel");
  expect([await files.has("/boot/initrd"), await files.text("/../cmdline"), await files.list("/..")]).toEqual([
    false,
    undefined,
    [],
  ]);
  await expect(text(files.read("/boot/initrd"))).rejects.toThrow("leads out of its file system");
});
