import { expect, test } from "@jest/globals";
import type { Condition } from "@ingot/api";
import { removeConditions, setConditions } from "./conditions.ts";

const [then, now] = ["2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z"];
const ready: Condition = {
  type: "Ready",
  status: "False",
  reason: "Wiping",
  message: "Wait.",
  lastTransitionTime: then,
};
const power: Condition = { type: "Power", status: "True", lastTransitionTime: then };

test.each([
  ["a new reason keeps the time", { type: "Ready", status: "False", reason: "Held" }, then],
  ["a new status moves the time", { type: "Ready", status: "True" }, now],
] as const)("%s, and other conditions stay in place", (_, wanted, lastTransitionTime) => {
  const result = setConditions([ready, power], [wanted], new Date(Date.parse(now) + 123));
  expect(result).toEqual([{ ...wanted, lastTransitionTime }, power]);
});

test("a long message is cut without leaving half a character", () => {
  const [condition] = setConditions(undefined, [{ type: "Ready", status: "False", message: "😀".repeat(2000) }]);
  expect([condition?.message?.length, condition?.message?.isWellFormed()]).toEqual([1024, true]);
});

test("removing keeps the rest", () => {
  expect(removeConditions([ready, power], ["Ready", "Absent"])).toEqual([power]);
});
