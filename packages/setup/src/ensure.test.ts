import { afterAll, expect, test } from "@jest/globals";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensure } from "./ensure.js";

const dir = mkdtempSync(join(tmpdir(), "ingot-"));
afterAll(() => rmSync(dir, { recursive: true }));

test("works once per state, however many ask at once", async () => {
  const worked: string[] = [];
  const ask = (state: string) =>
    ensure(
      join(dir, "once"),
      () => state,
      async () => void worked.push(state),
    );
  await Promise.all([ask("a"), ask("a"), ask("a")]);
  await ask("a");
  await ask("b");
  expect(worked).toEqual(["a", "b"]);
});

test("after a failure even the earlier state is worked for again", async () => {
  let runs = 0;
  const succeed = async () => void runs++;
  const fail = () => Promise.reject(new Error("half done"));
  await ensure(join(dir, "retry"), () => "a", succeed);
  await expect(ensure(join(dir, "retry"), () => "b", fail)).rejects.toThrow("half done");
  await ensure(join(dir, "retry"), () => "a", succeed);
  expect(runs).toBe(2);
});
