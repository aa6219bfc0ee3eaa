import { expect, test } from "@jest/globals";
import { RateLimiter } from "./rate-limiter.ts";

function setUp(maxKeys?: number) {
  const clock = { time: 0, now: () => clock.time };
  const limiter = new RateLimiter({ perSecond: 2, burst: 2, maxKeys, clock });
  return { clock, allowed: (keys: string) => [...keys].filter((key) => limiter.allow(key)).join("") };
}

test("each key has its own burst, and refills at the rate up to it", () => {
  const { clock, allowed } = setUp();
  expect(allowed("aaabbb")).toBe("aabb");
  clock.time = 500;
  expect(allowed("aaa")).toBe("a");
  clock.time = 60_000;
  expect(allowed("aaa")).toBe("aa");
});

test("when full it forgets the quietest key, never the one that is flooding", () => {
  const { allowed } = setUp(2);
  expect(allowed("bbaaacadab")).toBe("bbaacdb");
  expect(allowed("a")).toBe("");
});
