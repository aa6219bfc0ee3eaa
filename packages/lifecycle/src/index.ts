export * from "./adoption.ts";
export * from "./advance.ts";
export * from "./allocation.ts";
export * from "./attestation.ts";
export { bootTarget, decideBoot, environmentName, type Boot, type BootFacts } from "./boot.ts";
export * from "./boot-names.ts";
export { withoutPrefix } from "./cidr.ts";
export {
  expressionFault,
  isLabelKey,
  isLabelValue,
  isMember,
  judge,
  membership,
  selectorFault,
} from "./class-match.ts";
export {
  decideConfig,
  finishInstall,
  markBooted,
  markInstalled,
  mayBeRunning,
  type ConfigAccess,
  type Credential,
  type Grant,
} from "./config.ts";
export { environmentFault, withoutLogin } from "./environment.ts";
export { describeCause, explain } from "./explain.ts";
export * from "./hardware-labels.ts";
export * from "./identity.ts";
export * from "./image-choice.ts";
export * from "./install.ts";
export { answerReimageRequest, reimageCodeOf, reviseInstall } from "./install-order.ts";
export {
  agentCommandLine,
  checkedArgs,
  environmentCommandLine,
  KernelArgsError,
  kernelArgsFault,
} from "./kernel-args.ts";
export { netmask, type StaticNetwork } from "./network-args.ts";
export * from "./node.ts";
export * from "./observe.ts";
export type { MachineVariables } from "./kernel-variables.ts";
export * from "./orders.ts";
export * from "./out-of-band.ts";
export * from "./pool.ts";
export { isActionPurpose, wantedPower, type WantedPower } from "./power.ts";
export { annotationsFor, recordsOf, type Attempt, type Holder, type RecordChange, type Records } from "./records.ts";
export * from "./situation.ts";
export { serverConditionTypes, statusOf } from "./status.ts";
export * from "./stock-agent.ts";
export * from "./stored-hardware.ts";
export type { LinkArgs } from "./talos-args.ts";
export { confirmPresence, isEntrustedAgent, mayBeWarm } from "./warm.ts";
export * from "./wipe.ts";
export { disksLeftAlone, type SeenDisk } from "./kept-disks.ts";
export type { PlannedDisk, WipePlan } from "./wipe-plan-record.ts";
export * from "./wipe-policy.ts";
export * from "./moved-disks.ts";
export * from "./release.ts";
export { hasTerms } from "./terms.ts";
export type { Advance, Moment, Policy, Transition } from "./transition.ts";
export { orderWipe } from "./wipe-order.ts";
export * from "./replacement.ts";
export { wipeCodeOf } from "./wipe-code.ts";
