import { expect, test } from "@jest/globals";
import { limitApart, RateLimit } from "./rate-limit.ts";

test("a noisy key is held back without using up the total, and each second starts afresh", () => {
  const limit = new RateLimit({ perKey: 2, total: 4 });
  const allowed = (keys: string, now: number) => [...keys].filter((key) => limit.allows(key, now)).join("");
  expect([allowed("aaaaaabcd", 0), allowed("ad", 999), allowed("ad", 1000)]).toEqual(["aabc", "", "ad"]);
});

test("strangers cannot use up the total of known machines", () => {
  const allows = limitApart({ knows: (mac) => mac === "k" }, { perKey: 2, total: 3 });
  expect([..."abcdekkk"].filter((mac) => allows(mac, mac, 0)).join("")).toBe("abckk");
});
