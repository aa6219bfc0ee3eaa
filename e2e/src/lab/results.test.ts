import { expect, test } from "@jest/globals";
import { countResults } from "./results.ts";

const report = (numPassedTests: number, numTotalTests: number) => JSON.stringify({ numPassedTests, numTotalTests });

test.each([
  ["a good run", report(5, 5), 0, { passed: 5, failed: 0 }],
  ["failed tests", report(3, 5), 1, { passed: 3, failed: 2 }],
  ["a skipped test", report(4, 5), 0, { passed: 4, failed: 1 }],
  ["a suite that does not load", report(0, 0), 1, { passed: 0, failed: 1 }],
  ["a failure after the last test", report(5, 5), 1, { passed: 5, failed: 1 }],
  ["a run that was killed", undefined, null, { passed: 0, failed: 1 }],
])("counts %s", (_, text, status, counts) => {
  expect(countResults(text, status)).toEqual(counts);
});
