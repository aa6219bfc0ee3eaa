import { expect, test } from "@jest/globals";
import { summaryOf } from "./jest-results.js";

test("counts a file that could not run as failed, and a test yet to be written as skipped", () => {
  const results = {
    numPassedTests: 70,
    numFailedTests: 1,
    numRuntimeErrorTestSuites: 2,
    numPendingTests: 4,
    numTodoTests: 8,
  };
  expect(summaryOf(results)).toBe("70 passed, 3 failed, 12 skipped");
});
