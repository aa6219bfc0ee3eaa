import { expect, test } from "@jest/globals";
import { ManualClock } from "./testing/manual-clock.ts";
import { Throttle } from "./throttle.ts";

function setUp() {
  const clock = new ManualClock();
  const throttle = new Throttle(clock, 10, 3);
  const times: number[] = [];
  const ask = (count: number) => {
    for (let i = 0; i < count; i++) void throttle.turn().then(() => times.push(clock.now()));
  };
  return { clock, throttle, times, ask };
}

test("lets a burst through, then paces, and saves up no more than a burst", async () => {
  const { clock, times, ask } = setUp();
  ask(5);
  await clock.advance(10_000);
  ask(4);
  await clock.advance(1000);
  expect(times).toEqual([0, 0, 0, 100, 200, 10_000, 10_000, 10_000, 10_100]);
});

test("a hold stops those already waiting too, and no burst follows it", async () => {
  const { clock, throttle, times, ask } = setUp();
  ask(4);
  throttle.hold(2000);
  ask(3);
  await clock.advance(5000);
  expect(times).toEqual([0, 0, 0, 2000, 2000, 2100, 2200]);
});

test("refuses a turn that is over a minute away", async () => {
  const { throttle, ask } = setUp();
  ask(603);
  await expect(throttle.turn()).rejects.toThrow("Raise --kube-qps");
});
