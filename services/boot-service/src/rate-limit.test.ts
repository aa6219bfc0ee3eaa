import { expect, test } from "@jest/globals";
import { RateLimit } from "./rate-limit.ts";

test("a noisy key is held back without using up the total, and each second starts afresh", () => {
  const limit = new RateLimit({ perKey: 2, total: 4 });
  const allowed = (keys: string, now: number) => [...keys].filter((key) => limit.allows(key, now)).join("");
  expect([allowed("aaaaaabcd", 0), allowed("ad", 999), allowed("ad", 1000)]).toEqual(["aabc", "", "ad"]);
});
