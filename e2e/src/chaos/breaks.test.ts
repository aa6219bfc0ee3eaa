import { readFile } from "node:fs/promises";
import { expect, test } from "@jest/globals";
import { breaks, patched } from "./breaks.ts";

test.each(Object.entries(breaks))("the patches that break %s still apply", async (_, { patches }) => {
  for (const patch of patches) {
    const source = await readFile(new URL(`../../../${patch.file}`, import.meta.url), "utf8");
    expect(patched(source, patch)).not.toBe(source);
  }
});

test.each(["other code", "guard guard"])("a patch that does not fit %j in one place is refused", (source) => {
  expect(() => patched(source, { file: "a.ts", remove: "guard" })).toThrow("no longer applies: a.ts");
});
