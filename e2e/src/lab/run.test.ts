import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { labContext } from "./context.ts";

test("an unknown suite gets the list of suites", () => {
  expect(
    spawnSync(process.execPath, [join(import.meta.dirname, "run.ts"), "nope"], { encoding: "utf8" }),
  ).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no lab suite "nope"[^]*Suites: .*lifecycle/),
  });
});

test("the harness refuses to work outside the runner's namespace", () => {
  expect(labContext).toThrow("only in a network namespace of its own");
});
