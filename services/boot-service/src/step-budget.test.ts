import { Step } from "@ingot/proto";
import { expect, test } from "@jest/globals";
import { stepBudget } from "./step-budget.ts";

test("made-up MACs use up a budget of their own, and known machines are still told of", () => {
  const allows = stepBudget((mac) => mac === "listed", { perSecond: 0, burst: 10 });
  const step = Step.DHCP_OFFERED;
  const madeUp = Array.from({ length: 3000 }, (_, index) => ({ step, mac: String(index) }));
  expect(madeUp.filter(allows)).toHaveLength(10);
  expect([allows({ step, mac: "listed" }), allows({ step, mac: "1", server: "named" })]).toEqual([true, true]);
});

test("a stranger that boots in a loop is charged to that budget once", () => {
  const allows = stepBudget(() => false, { perSecond: 0, burst: 2 });
  const steps = ["looping", "looping", "looping", "new", "one too many"].map((mac) => ({
    step: Step.DHCP_OFFERED,
    mac,
  }));
  expect(steps.map(allows)).toEqual([true, true, true, true, false]);
});
