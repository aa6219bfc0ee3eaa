import { expect, test } from "@jest/globals";
import { csvOf } from "./text.ts";

test.each([
  ["plain", "plain"],
  ["=1+1", "'=1+1"],
  [" @SUM(A1)", "' @SUM(A1)"],
  ["a;=1", `"a;'=1"`],
  ['a,"b"', '"a,""b"""'],
  ["a\r\n=1", "a\\u000d\\u000a=1"],
])("the cell %j is written as %s", (text, written) => {
  expect(csvOf([[text]])).toBe(`${written}\r\n`);
});
