export interface Counts {
  passed: number;
  failed: number;
}

interface JestReport {
  numPassedTests: number;
  numTotalTests: number;
}

/** Any test that did not pass has failed, a skipped one too. A suite that broke outside its tests counts as one. */
export function countResults(report: string | undefined, exitStatus: number | null): Counts {
  if (report === undefined) return { passed: 0, failed: 1 };
  const { numPassedTests: passed, numTotalTests: total } = JSON.parse(report) as JestReport;
  return { passed, failed: Math.max(total - passed, exitStatus === 0 ? 0 : 1) };
}
