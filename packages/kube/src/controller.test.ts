import { expect, test } from "@jest/globals";
import { controller, recheckIn, Stalled, type ControllerOptions, type Outcome } from "./controller.ts";
import { ApiError } from "./errors.ts";
import { currentFence, fenced } from "./fence.ts";
import { silentLog } from "./log.ts";
import { ManualClock } from "./testing/manual-clock.ts";

function setUp(reconcile: ControllerOptions["reconcile"], concurrency = 2) {
  const clock = new ManualClock();
  const seen = { runs: [] as string[], results: [] as string[], loud: [] as string[], depth: 0 };
  const loud = (_: object, message: string) => seen.loud.push(message);
  const subject = controller({
    name: "test",
    concurrency,
    clock,
    log: { ...silentLog, warn: loud, error: loud },
    metrics: { depth: (_, depth) => (seen.depth = depth), reconciled: (_, result) => seen.results.push(result) },
    reconcile: (key, signal) => (seen.runs.push(`${key}@${clock.now()}`), reconcile(key, signal)),
  });
  return { subject, clock, seen };
}

function gate() {
  const waiting = new Map<string, () => void>();
  return {
    wait: (key: string) => new Promise<void>((resolve) => waiting.set(key, resolve)),
    open: (key: string) => waiting.get(key)!(),
  };
}

test("keys enqueued before the start are kept, once each", async () => {
  const { subject, clock, seen } = setUp(async () => {});
  for (const key of "abab") subject.enqueue(key);
  await clock.advance(5);
  expect([seen.runs, seen.depth]).toEqual([[], 2]);
  await subject.start();
  await clock.advance(0);
  expect([seen.runs, seen.depth]).toEqual([["a@5", "b@5"], 0]);
});

test("a key never runs twice at once, and no more keys run than allowed", async () => {
  const { wait, open } = gate();
  const { subject, clock, seen } = setUp(wait);
  await subject.start();
  subject.enqueue("a");
  await clock.advance(1);
  for (const key of "aabc") subject.enqueue(key);
  await clock.advance(1);
  expect(seen.runs).toEqual(["a@0", "b@1"]);
  open("b");
  await clock.advance(1);
  open("a");
  await clock.advance(1);
  expect(seen.runs).toEqual(["a@0", "b@1", "c@2", "a@3"]);
});

const conflict = new ApiError(409, "Conflict", "changed");
const boom = new Error("boom");

test.each<[string, (Error | Outcome)[], number[], string[]]>([
  ["errors back off", [boom, boom, boom], [0, 250, 750, 1750], Array(3).fill("Reconcile failed")],
  [
    "success resets the back-off",
    [boom, recheckIn(1000), boom],
    [0, 250, 1250, 1500],
    Array(2).fill("Reconcile failed"),
  ],
  ["conflicts are retried promptly and quietly", [conflict, conflict], [0, 10, 30], []],
  ["a stalled key is not retried", [new Stalled("BadLogin", "Fix the Secret.")], [0], ["Fix the Secret."]],
])("%s", async (_, script, times, loud) => {
  const { subject, clock, seen } = setUp(async () => {
    const next = script.shift();
    if (next instanceof Error) throw next;
    return next;
  });
  await subject.start();
  subject.enqueue("a");
  await clock.advance(1_000_000);
  expect([seen.runs, seen.loud]).toEqual([times.map((time) => `a@${time}`), loud]);
  subject.enqueue("a");
  await clock.advance(0);
  expect([seen.runs.at(-1), seen.results.at(-1)]).toEqual(["a@1000000", "done"]);
});

test("back-off is capped at a minute, and is each key's own", async () => {
  const { subject, clock } = setUp(() => Promise.reject(boom));
  await subject.start();
  subject.enqueue("a");
  await clock.advance(63_750 + 5 * 60_000);
  subject.enqueue("b");
  await clock.advance(0);
  expect(clock.waits).toEqual([250, 60_000]);
});

test("of several delays for one key, the earliest wins", async () => {
  const { subject, clock, seen } = setUp(async () => {});
  await subject.start();
  for (const ms of [300, 100, 200]) subject.enqueue("a", ms);
  await clock.advance(1000);
  expect(seen.runs).toEqual(["a@100"]);
});

test("stopping waits for running work, and the next start takes up the rest", async () => {
  const { wait, open } = gate();
  const { subject, clock, seen } = setUp((key) => (key === "a" ? wait(key) : Promise.resolve()), 1);
  await subject.start();
  for (const key of "ab") subject.enqueue(key);
  subject.enqueue("c", 60_000);
  await clock.advance(0);
  let stopped = false;
  void subject.stop().then(() => (stopped = true));
  await clock.advance(10);
  expect(stopped).toBe(false);
  open("a");
  await clock.advance(10);
  expect([stopped, seen.runs, clock.waits]).toEqual([true, ["a@0"], []]);

  await subject.start();
  await clock.advance(0);
  expect(seen.runs).toEqual(["a@0", "b@20", "c@20"]);
});

const untilAborted = (_: string, signal: AbortSignal) =>
  new Promise<void>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

test("work that outlasts the grace is interrupted, quietly", async () => {
  const { subject, clock, seen } = setUp(untilAborted);
  await subject.start();
  subject.enqueue("a");
  await clock.advance(0);
  const stopping = subject.stop();
  await clock.advance(3000);
  await stopping;
  expect([seen.results, seen.loud]).toEqual([["interrupted"], []]);
});

test("started behind a fence, it passes that on to work enqueued from outside", async () => {
  let fence: AbortSignal | undefined;
  const { subject, clock, seen } = setUp((key, signal) => ((fence = currentFence()), untilAborted(key, signal)));
  const term = new AbortController();
  await fenced(term.signal, () => subject.start());
  await clock.advance(0);
  subject.enqueue("a");
  await clock.advance(0);
  term.abort();
  subject.enqueue("b");
  await clock.advance(0);
  expect([fence?.aborted, seen.runs]).toEqual([true, ["a@0"]]);
});
