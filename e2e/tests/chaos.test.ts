import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "@jest/globals";

const command = join(import.meta.dirname, "../src/chaos/run.ts");

function chaos(...args: string[]): Promise<{ code: unknown; output: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, [command, ...args], { timeout: 590_000 }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
    );
  });
}

// It waits on progress and not on time, so a busy host only makes it longer.
test("a small hall comes through every kind of fault", async () => {
  const { code, output } = await chaos("--machines", "12", "--seconds", "12", "--patience", "150");
  expect(output).toContain("Seed 1 passed");
  expect(code).toBe(0);
}, 600_000);

test("a break that does not exist is refused, with those that do", async () => {
  expect(await chaos("--break", "everything")).toEqual({
    code: 2,
    output: expect.stringContaining("--break takes one of live-data-written,"),
  });
});
