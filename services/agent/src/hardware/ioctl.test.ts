import { open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { tempDir } from "@ingot/local-cluster";
import { discard, ioctl } from "./ioctl.ts";

const FIONREAD = 0x541b;

test("the kernel's answer and its error code both reach the caller", async () => {
  await using dir = tempDir();
  await writeFile(join(dir.path, "file"), Buffer.alloc(1234));
  await using file = await open(join(dir.path, "file"));

  const unread = Buffer.alloc(4);
  await ioctl(file.fd, FIONREAD, unread);
  expect(unread.readInt32LE()).toBe(1234);
  await expect(discard(file.fd, 0, 512)).rejects.toMatchObject({ code: "ENOTTY" });
});
