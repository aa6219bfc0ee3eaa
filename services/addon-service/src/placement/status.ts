import { type Addon, type ClusterAddon, listedViolations, type PolicyViolation } from "@ingot/api";
import { condition, setConditions, truncate, type WantedCondition } from "@ingot/kube";
import { firstOf } from "../obstacle.ts";
import { describeFinding, type Finding } from "../policy/findings.ts";
import type { Report } from "./pass.ts";

type Status = NonNullable<ClusterAddon["status"]>;

/** Half of what etcd takes in one object. */
const listedBytes = 750_000;

/** Those that block come first. */
function listed(findings: readonly Finding[]): PolicyViolation[] {
  let room = listedBytes;
  return findings
    .toSorted((a, b) => Number(a.audit ?? false) - Number(b.audit ?? false))
    .slice(0, listedViolations)
    .map(({ transient: _, ...each }) => ({ ...each, message: truncate(each.message, 1024) }))
    .filter((each) => (room -= Buffer.byteLength(JSON.stringify(each))) >= 0);
}

function compliant(findings: readonly Finding[] | undefined): WantedCondition {
  if (!findings)
    return { type: "Compliant", status: "Unknown", reason: "NotChecked", message: "No bundle could be checked." };
  if (findings.length === 0) return condition("Compliant", true, "Compliant", "No policy is violated.");
  const reason = findings.some(({ broken }) => broken) ? "PolicyBroken" : "PolicyViolated";
  return condition("Compliant", false, reason, firstOf(findings.map(describeFinding)));
}

function violationsOf(findings: readonly Finding[] = []): Status {
  const violated = [...new Set(findings.map(({ compliance }) => compliance))].toSorted();
  const isAny = findings.length > 0;
  return {
    violationCount: findings.length,
    violations: isAny ? listed(findings) : undefined,
    violated: isAny ? violated : undefined,
  };
}

function installedOf(record: Report["record"]): Status {
  if (record === null) return { revision: undefined, objects: undefined, recordUID: undefined };
  if (!record) return {};
  const { uid: recordUID, state, bundle } = record;
  return { recordUID, ...(state.done && { revision: state.revision, objects: bundle.objects.length }) };
}

export function statusOf(
  { metadata, status }: ClusterAddon,
  addon: Addon,
  { obstacles, findings, record }: Report,
): Status {
  const [obstacle] = obstacles;
  const ready = obstacle
    ? condition("Ready", false, obstacle.reason, obstacle.message)
    : condition("Ready", true, "Ready", "Its bundle is applied and healthy.");
  const observedGeneration = metadata.generation;
  return {
    ...installedOf(record),
    // A cluster that cannot be asked still has what it had.
    ...((findings ?? record === null) && violationsOf(findings)),
    conditions: setConditions(
      status?.conditions,
      [ready, compliant(findings)].map((each) => ({ ...each, observedGeneration })),
    ),
    addonGeneration: addon.metadata.generation,
    observedGeneration,
  };
}
