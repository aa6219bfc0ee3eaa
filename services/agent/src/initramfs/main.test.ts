import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "@jest/globals";

const initramfs = (...args: string[]) =>
  spawnSync(process.execPath, [join(import.meta.dirname, "main.ts"), ...args], { encoding: "utf8" });

test("explains itself with --help", () => {
  expect(initramfs("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("--firmware DIR") });
});

test("names the architectures that it can build", () => {
  expect(initramfs("--arch", "mips")).toMatchObject({
    status: 1,
    stderr: "initramfs: --arch must be amd64, not mips.\n",
  });
});
