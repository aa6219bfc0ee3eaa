import { systemClock } from "@ingot/kube";
import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { Rota, type Lane } from "./rota.ts";

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

function start() {
  const called: string[] = [];
  const rota = new Rota((name) => called.push(name), systemClock, { busy: 2, open: 4, slowMs: 100, atApi: 1 });
  const book = (names: string, lane: Lane = "working", inMs = 0) => {
    for (const name of names) rota.book(name, lane, performance.now() + inMs);
  };
  return { rota, book, calls: () => called.join(""), end: (name: string) => rota.take(name)?.[Symbol.dispose]() };
}

test("visits that are due together share a timer, and start as others end", () => {
  const { rota, book, calls, end } = start();
  book("abcd", "working", 1000);
  expect(jest.getTimerCount()).toBe(1);
  jest.advanceTimersByTime(999);
  expect([calls(), rota.take("a")]).toEqual(["", undefined]);
  jest.advanceTimersByTime(2);
  expect([calls(), rota.waiting("working")]).toEqual(["ab", 2]);
  end("b");
  expect(calls()).toBe("abc");
});

test("a new booking replaces the old one, but costs no place in the line", () => {
  const { rota, book, calls, end } = start();
  book("xy", "working", 50);
  book("abcde");
  book("c");
  book("dx", "working", 5000);
  rota.cancel("y");
  jest.advanceTimersByTime(60);
  for (const name of "abce") end(name);
  expect(calls()).toBe("abce");
});

test("visits to silent BMCs make room, up to a limit that the other lane does not feel", () => {
  const { book, calls } = start();
  book("abcdef", "failing");
  jest.advanceTimersByTime(60_000);
  expect(calls()).toBe("abcd");
  book("z");
  expect(calls()).toBe("abcdz");
});

test("visits take turns at the API server, and no more start while they wait for it", async () => {
  const { rota, book, calls } = start();
  book("abc");
  const answer = Promise.withResolvers<void>();
  const second = jest.fn(() => Promise.resolve("answered"));
  const outcomes = Promise.allSettled([rota.take("a")?.atApi(() => answer.promise), rota.take("b")?.atApi(second)]);
  await jest.advanceTimersByTimeAsync(60_000);
  expect([calls(), second.mock.calls.length]).toEqual(["ab", 0]);
  answer.reject(new Error("refused"));
  expect(await outcomes).toMatchObject([{ status: "rejected" }, { value: "answered" }]);
  expect(calls()).toBe("abc");
});
