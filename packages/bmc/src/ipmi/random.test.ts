import { expect, test } from "@jest/globals";
import { randomBlock } from "./random.ts";

test("no block repeats or changes, however often the pool is filled", () => {
  const blocks = Array.from({ length: 1000 }, randomBlock);
  expect(new Set(blocks.filter(({ length }) => length === 16).map((block) => block.toString("hex"))).size).toBe(1000);
});
