import { expect, test } from "@jest/globals";
import { isRecentEnough, type Need } from "./login-age.ts";

test.each<[string, Partial<Need>, number, boolean]>([
  ["a poll uses a login for over an hour", {}, 89, true],
  ["but not for ever", {}, 91, false],
  ["nor once the spec has changed", { generation: 2 }, 0, false],
  ["a request uses one that was just read", { visit: "request" }, 0.9, true],
  ["and no older one", { visit: "request" }, 1.1, false],
  ["the retries of a dead BMC do not each read it", { visit: "request", isFailing: true }, 4, true],
  ["though some do", { isFailing: true }, 6, false],
])("%s", (_, change, minutes, isEnough) => {
  const need: Need = { visit: "poll", isFailing: false, generation: 1, ...change };
  expect(isRecentEnough({ now: 0, random: 0.5, generation: 1 }, need, minutes * 60_000)).toBe(isEnough);
});
