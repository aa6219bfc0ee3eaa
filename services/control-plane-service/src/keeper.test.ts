import { expect, test } from "@jest/globals";
import { hasAll } from "./keeper.ts";

test.each([
  ["a default that was added", { a: 1, b: 2 }, { a: 1 }, true],
  ["empty values that were dropped", {}, { a: [], b: {}, c: false, d: undefined }, true],
  ["a changed value", { a: { b: 1 } }, { a: { b: 2 } }, false],
  ["a switch that was turned on", { a: true }, { a: false }, false],
  ["a missing value", {}, { a: "x" }, false],
  ["a longer list", { a: [1, 2] }, { a: [1] }, false],
])("hasAll judges %s", (_, live, wanted, holds) => {
  expect(hasAll(live, wanted)).toBe(holds);
});
