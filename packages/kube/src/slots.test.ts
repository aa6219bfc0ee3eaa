import { expect, test } from "@jest/globals";
import { Slots } from "./slots.ts";
import { ManualClock } from "./testing/manual-clock.ts";

function slotsOf(count) {
  const clock = new ManualClock();
  const slots = new Slots({ count, longestWaitMs: 1000, tooBusy: () => new Error("busy"), clock });
  const started = [];
  const works = new Map();
  function ask(name, turn) {
    const work = Promise.withResolvers();
    works.set(name, work);
    const run = () => (started.push(name), work.promise);
    return slots.run(run, turn).catch((error) => error.message);
  }
  async function finish(name, error) {
    if (error) works.get(name).reject(error);
    else works.get(name).resolve("done");
    await clock.advance(0);
  }
  return { clock, slots, started, ask, finish };
}

test("work beyond the count waits, and starts in order as other work ends or fails", async () => {
  const { slots, started, ask, finish } = slotsOf(2);
  for (const name of "abcd") void ask(name);
  expect([started, slots.waiting]).toEqual([["a", "b"], 2]);
  await finish("b", new Error("failed"));
  expect(started).toEqual(["a", "b", "c"]);
  await finish("a");
  expect([started, slots.waiting]).toEqual([["a", "b", "c", "d"], 0]);
});

test("work that yields gets one slot in eight while other work waits", async () => {
  const { started, ask, finish } = slotsOf(1);
  void ask("first");
  for (const index of Array(3).keys()) void ask(`yields ${index}`, { yields: true });
  for (const index of Array(14).keys()) void ask(`presses ${index}`);
  while (started.length < 18) await finish(started.at(-1));
  expect(started.flatMap((name, index) => (name.startsWith("yields") ? index : []))).toEqual([8, 16, 17]);
});

test("whoever waits too long, or gives up, never runs and takes no slot", async () => {
  const { clock, started, ask, finish } = slotsOf(1);
  const givingUp = new AbortController();
  void ask("first");
  const [late, tired, gone] = [ask("late"), ask("tired", { waitedMs: 900 }), ask("gone", { signal: givingUp.signal })];
  givingUp.abort(new Error("gave up"));
  await clock.advance(100);
  expect([await gone, await tired, clock.waits]).toEqual(["gave up", "busy", [900]]);
  await clock.advance(900);
  expect(await late).toBe("busy");

  await finish("first");
  void ask("next");
  expect(started).toEqual(["first", "next"]);
});
