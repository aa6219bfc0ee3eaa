export { changeServer, type Change, Refused } from "./changes.ts";
export { bootFaultIn, diagnoseStranger, endsBootFault, isBootFault } from "./diagnosis/boot.ts";
export { diagnoseClaim, diagnoseServer, type Sources } from "./diagnosis/gather.ts";
export { glanceAt, isDueToBoot } from "./diagnosis/server.ts";
export { glanceAtClaim, serverAtStake, serverNameOf, testsOf } from "./diagnosis/claim.ts";
export type { Diagnosis, Evidence, Glance, Standing } from "./diagnosis/types.ts";
export { stepKey, stepName, type TimedStep, timedSteps, withoutOldProgress } from "./steps.ts";
export { type Readiness, readinessOf, type Summary, summaryOf } from "./summary.ts";
