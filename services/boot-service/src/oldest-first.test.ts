import { expect, test } from "@jest/globals";
import { setNewest } from "./oldest-first.ts";

test("a full map loses its oldest sixteenth, but not a key that was set again", () => {
  const map = new Map<number, number>();
  for (const key of [...Array(32).keys(), 0, 32]) setNewest(map, key, key, 32);
  expect([...map.keys()]).toEqual([...Array(32).keys().drop(3), 0, 32]);
});
