import { expect, test } from "@jest/globals";
import { parseRange } from "./range.ts";

test.each([
  [undefined, "whole"],
  ["bytes=0-0", { start: 0, end: 0 }],
  ["bytes=90-", { start: 90, end: 99 }],
  ["bytes=90-99999999999999999999", { start: 90, end: 99 }],
  ["bytes=-10", { start: 90, end: 99 }],
  ["bytes=-500", { start: 0, end: 99 }],
  ["bytes=100-", "unsatisfiable"],
  ["bytes=-0", "unsatisfiable"],
  ["bytes=9-3", "whole"],
  ["bytes=0-1,5-6", "whole"],
  ["lines=1-2", "whole"],
])("%s of 100 bytes is %j", (header, range) => {
  expect(parseRange(header, 100)).toEqual(range);
});
