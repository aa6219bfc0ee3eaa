import { expect, test } from "@jest/globals";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tempDir } from "../folders.ts";
import { installOnce } from "./install.ts";

test("of several callers at once, one does the work and all see its result", async () => {
  await using cache = tempDir();
  const target = join(cache.path, "tool");
  let fills = 0;
  const seen = await Promise.all(
    [1, 2, 3].map(async () => {
      await installOnce(target, "a test's tool", (dir) => writeFile(join(dir, "file"), `fill ${++fills}`));
      return readFileSync(join(target, "file"), "utf8");
    }),
  );
  expect(seen).toEqual(["fill 1", "fill 1", "fill 1"]);
});

test("a failed fetch leaves nothing, and clears what a killed one left", async () => {
  await using cache = tempDir();
  mkdirSync(join(cache.path, ".tool.partial-killed"));
  const cutOff = installOnce(join(cache.path, "tool"), "a test's tool", async (dir) => {
    await writeFile(join(dir, "half"), "");
    throw new Error("connection lost");
  });
  await expect(cutOff).rejects.toThrow("connection lost");
  expect(readdirSync(cache.path)).toEqual([]);
});
