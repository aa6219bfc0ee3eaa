import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";

const checkout = realpathSync(join(import.meta.dirname, "../../.."));

// Under these permissions Node can read only the checkout and what the guard looks at. It can write nothing, start
// nothing and load no native code, so even a broken guard could not reach a device of the machine that runs the tests.
const confined = [
  "--permission",
  ...[checkout, "/proc/cmdline", "/proc/self/mountinfo", "/etc/ingot-agent-release"].map(
    (path) => `--allow-fs-read=${path}`,
  ),
];

function agent(...args: string[]) {
  return spawnSync(process.execPath, [...confined, join(import.meta.dirname, "main.ts"), ...args], {
    encoding: "utf8",
    env: { INGOT_API: "127.0.0.1:1" },
  });
}

test("refuses on a machine that was not booted into it", () => {
  const { status, stdout, stderr } = agent();
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/^ingot-agent: refusing to run, because the kernel was not started with ingot\.api\./);
});

test("explains itself with --help", () => {
  expect(agent("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("Usage: ingot-agent") });
});

test.each(["--force", "ingot.api=127.0.0.1:1"])("takes no override such as %s", (argument) => {
  expect(agent(argument)).toMatchObject({ status: 2, stderr: expect.stringContaining("Usage: ingot-agent") });
});
