import { expect, test } from "@jest/globals";
import { HeardInstalls } from "./heard-installs.ts";

const minute = 60_000;

test("the latest install of each Server is remembered for five minutes", () => {
  const installs = new HeardInstalls();
  installs.note("one", "a1", 0);
  installs.note("two", "a2", minute);
  installs.note("one", "a3", 2 * minute);
  const at = (now: number) => ["one", "two", "three"].map((server) => installs.allocationOn(server, now));
  expect(at(5 * minute)).toEqual(["a3", "a2", undefined]);
  installs.note("three", "a4", 6 * minute);
  expect(at(6 * minute)).toEqual(["a3", undefined, "a4"]);
  expect(at(7 * minute)).toEqual([undefined, undefined, "a4"]);
});
