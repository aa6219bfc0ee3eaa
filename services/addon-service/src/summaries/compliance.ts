import {
  type AddonCompliance,
  addonCompliances,
  type ClusterAddon,
  type ClusterStanding,
  listedClusters,
} from "@ingot/api";
import { condition, done, type Outcome, recheckIn, setConditions, truncate } from "@ingot/kube";
import { facesOf } from "../clusters/directory.ts";
import type { Context } from "../context.ts";
import { firstOf, Obstacle } from "../obstacle.ts";
import { describeFinding } from "../policy/findings.ts";
import { describeFault, loadPolicies, type PolicySet } from "../policy/policies.ts";
import { byName, standingOf } from "./standing.ts";

const retryMs = 10_000;

async function faultsOf({ judge }: Context, { entries }: PolicySet): Promise<Obstacle[]> {
  const faults = entries.map(async (entry) => {
    if ("obstacle" in entry) return [entry.obstacle];
    const fault = await judge.lint(entry);
    return fault
      ? [new Obstacle("PolicyBroken", `${entry.name}: ${describeFault(fault)}`, { retry: fault.transient })]
      : [];
  });
  return (await Promise.all(faults)).flat();
}

function standing(placement: ClusterAddon, name: string): ClusterStanding {
  const first = placement.status?.violations?.find(({ compliance }) => compliance === name);
  return standingOf(placement, first?.broken ? "PolicyBroken" : "PolicyViolated", first && describeFinding(first));
}

function matchingOf(
  { selected, directory }: Context,
  name: string,
): NonNullable<AddonCompliance["status"]>["matchingClusters"] {
  const keys = selected.compliances.clustersOf(name).values().take(listedClusters).toArray().toSorted();
  const own = keys.flatMap((key) => {
    const cluster = directory.get(key);
    return cluster ? facesOf(cluster).filter(({ kind }) => kind === cluster.ref.kind) : [];
  });
  if (own.length === 0) return undefined;
  return own.map(({ apiVersion, kind, metadata }) => ({
    apiVersion,
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
  }));
}

/** Its status is a report. Nothing is enforced from it, so it can neither be stale to any effect nor be forged. */
export async function reconcileCompliance(context: Context, name: string): Promise<Outcome> {
  const { kube, compliances, placements, selected, sources } = context;
  const compliance = compliances.get(name);
  if (!compliance) return done;
  const set = await loadPolicies(sources, compliance);
  const faults = await faultsOf(context, set);
  const failureMessage = faults.length > 0 ? truncate(firstOf(faults.map(({ message }) => message)), 900) : undefined;
  const violatingAddons = placements.count("violated", name);
  const violations = byName(placements.byIndex("violated", name, listedClusters)).map((each) => standing(each, name));
  const { generation: observedGeneration } = compliance.metadata;

  const consequence = set.audit ? "" : " Until then, no add-on reaches its clusters.";
  const conditions = [
    faults[0]
      ? condition("Ready", false, faults[0].reason, `${failureMessage ?? ""}${consequence}`)
      : condition("Ready", true, "Ready", "Every policy can be used."),
    violatingAddons > 0
      ? condition(
          "Compliant",
          false,
          "PolicyViolated",
          "status.violations names the ClusterAddons that list every violation.",
        )
      : condition("Compliant", true, "Compliant", "No add-on violates it."),
  ];
  await kube.updateStatus(addonCompliances, compliance, {
    ...{ failureMessage, violatingAddons, observedGeneration },
    selectedClusters: selected.compliances.clustersOf(name).size,
    matchingClusters: matchingOf(context, name),
    policies: set.entries.filter((each) => "policy" in each).length,
    violations: violations.length > 0 ? violations : undefined,
    conditions: setConditions(
      compliance.status?.conditions,
      conditions.map((each) => ({ ...each, observedGeneration })),
    ),
  });
  return faults.some(({ retry }) => retry) ? recheckIn(retryMs) : done;
}
