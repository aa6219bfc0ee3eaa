import { expect, test } from "@jest/globals";
import type { Bmc } from "./bmc.ts";
import { withSimulatedFailures } from "./simulated-failures.ts";

test.each([
  ["below the explicit rate a call fails", 0.09, "CommandFailed", 0],
  ["in the silent band it succeeds unsent", 0.29, "ok", 0],
  ["above both it is sent", 0.31, "ok", 1],
])("%s", async (_, draw, outcome, sent) => {
  let calls = 0;
  const real = { setPower: async () => void calls++ } as unknown as Bmc;
  const bmc = withSimulatedFailures(real, { explicit: 0.1, silent: 0.2 }, () => draw);
  const result = await bmc.setPower("on").then(
    () => "ok",
    (error) => error.reason,
  );
  expect([result, calls]).toEqual([outcome, sent]);
});
