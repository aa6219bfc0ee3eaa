/**
 * @typedef {object} JestResults The part of jest's `--json` report that we read.
 * @property {number} numPassedTests
 * @property {number} numFailedTests
 * @property {number} numPendingTests
 * @property {number} numTodoTests
 * @property {number} numRuntimeErrorTestSuites
 */

/**
 * One line for people and CI. A file that could not run has no failed test to count, so it counts as one itself.
 * @param {JestResults} results
 */
export function summaryOf(results) {
  const failed = results.numFailedTests + results.numRuntimeErrorTestSuites;
  const skipped = results.numPendingTests + results.numTodoTests;
  return `${results.numPassedTests} passed, ${failed} failed, ${skipped} skipped`;
}

/**
 * The same, for a suite that normally skips nothing.
 * @param {JestResults} results
 */
export function plainSummaryOf(results) {
  return summaryOf(results).replace(", 0 skipped", "");
}
