import { tempDir } from "@ingot/local-cluster";
import { afterEach, expect, jest, test } from "@jest/globals";
import type { Row } from "./display.ts";
import { checkRoom } from "./room.ts";
import { stuckLines } from "./stuck.ts";
import { Summary } from "./summary.ts";
import { Tally } from "./tally.ts";

afterEach(() => void jest.useRealTimers().restoreAllMocks());

const row = (n: number, phase: string): Row => ({
  machine: `m${n}`,
  phase,
  hardware: "UEFI",
  server: "s",
  power: "on",
  reason: "Why",
});

/** A summary of 2,000 machines, half way, and the lines that it has printed since the last look, without their times. */
function halfWay(isTTY: boolean): { summary: Summary; printed: () => string[] } {
  jest.useFakeTimers();
  let text = "";
  const summary = new Summary({ isTTY, rows: 3, columns: 60, write: (chunk) => Boolean((text += chunk)) });
  summary.open();
  for (let n = 0; n < 3000; n++) summary.update(row(n % 2000, n < 2000 ? "Wiping" : "Provisioned"));
  const troubles = [{ kind: "stuck", cause: "Held (Why\x1b)", count: 2, example: "m7" } as const];
  const progress = { goal: "Provisioned", total: 2000, underWay: 250, troubles } as const;
  summary.progress({ ...progress, done: 0 }, 0);
  summary.progress({ ...progress, done: 900 }, 40_000);
  summary.progress({ ...progress, done: 1000 }, 50_000);
  function printed(): string[] {
    const lines = text.split("\n").filter(Boolean);
    text = "";
    return lines.map((line) => line.slice(8));
  }
  return { summary, printed };
}

test("a pipe gets counts, the recent rate and what is stuck, and no line for each change", () => {
  const { printed } = halfWay(false);
  jest.advanceTimersByTime(5000);
  expect(printed()).toEqual([
    "1,000 of 2,000 Provisioned, 10.0 a second, 250 under way",
    "1,000 Wiping, 1,000 Provisioned",
    "2 stuck: Held (Why\\u001b), such as m7",
  ]);
});

test("a terminal gets as much of the summary as fits", () => {
  jest.replaceProperty(process, "env", { TERM: "xterm" });
  const { printed } = halfWay(true);
  jest.advanceTimersByTime(5000);
  expect(printed()).toEqual(["1,000 of 2,000 Provisioned, 10.0 a second, 250 und…", "1,000 Wiping, 1,000 Provisioned"]);
});

test("after the tour, a few changes are named and many are counted", () => {
  const { summary, printed } = halfWay(false);
  summary.close();
  printed();
  summary.update(row(0, "Wiping"));
  jest.advanceTimersByTime(10_000);
  expect(printed()).toEqual([expect.stringMatching(/^m0 {2}Wiping/)]);

  for (let n = 0; n < 1000; n++) summary.update(row(n, "Available"));
  jest.advanceTimersByTime(10_000);
  expect(printed()).toEqual(["1,000 Wiping, 1,000 Available"]);
});

test("a machine that goes round in circles makes no progress, and shows as slow", () => {
  const tally = new Tally(0);
  tally.note("a", "wait", "Wiping", 1000);
  tally.note("a", "wait", "Booting", 2000);
  tally.note("b", "stuck", "Held", 2000);
  tally.note("c", "stuck", "Held", 2000);
  tally.note("c", "done", "Available", 2000);
  tally.note("a", "wait", "Wiping", 70_000);
  expect(tally.progressAt).toBe(2000);
  expect(tally.troubles(70_000)).toEqual([
    { kind: "stuck", cause: "Held", count: 1, example: "b" },
    { kind: "slow", cause: "Wiping", count: 1, example: "a" },
  ]);
  expect(["a", "b", "c"].map((name) => tally.isUnfinished(name))).toEqual([true, true, false]);
});

test("of many stuck machines, a few are named for each cause", () => {
  const stuck = Array.from({ length: 1500 }, (_, n) => ({ cause: n === 0 ? "Held" : "Wiping", report: `m${n}` }));
  expect(stuckLines(stuck)).toEqual([
    "1,500 machines are stuck:",
    ...["  1,499 Wiping, such as:", "    m1", "    m2", "    m3"],
    ...["  1 Held:", "    m0"],
  ]);
});

test.each([
  [{ memory: 2 ** 28, disk: 2 ** 40 }, /0\.5 GiB of memory, and 0\.3 GiB is free.*--machines 256 or fewer/],
  [{ memory: 2 ** 40, disk: 2 ** 26 }, /of space in .*Choose another --dir/],
])("too many machines for %j are refused with the remedy", async (free, message) => {
  await using dir = tempDir();
  expect(() => checkRoom(500, dir.path, free)).toThrow(message);
  expect(() => checkRoom(150, dir.path, free)).not.toThrow();
});
