import { type Addon, addonCompliances, addons, type KubeObject } from "@ingot/api";
import { clusterKey } from "@ingot/clusters";
import { digestOf, sameJson } from "@ingot/kube";
import { type Cluster, facesOf } from "../clusters/directory.ts";
import type { Context } from "../context.ts";
import { loadPolicies, policyRefsOf, type PolicySet } from "../policy/policies.ts";

/** What was decided rests on something that has changed since. The change leads to another pass. */
export class Overtaken extends Error {
  override readonly name = "Overtaken";
}

const compliancesOf = (
  { selected, compliances }: Context,
  { ref }: Cluster,
): ReturnType<Context["compliances"]["values"]> =>
  [...selected.compliances.ownersOf(clusterKey(ref))].toSorted().flatMap((name) => compliances.get(name) ?? []);

export const policiesOf = (context: Context, cluster: Cluster): Promise<PolicySet[]> =>
  Promise.all(compliancesOf(context, cluster).map((each) => loadPolicies(context.sources, each)));

const summaryOf = (sets: readonly PolicySet[]): string =>
  digestOf(
    sets.map(({ compliance, audit, entries }) => [
      compliance,
      audit,
      entries.map((each) => ("digest" in each ? each.digest : "")),
    ]),
  );

export function intentOf(object: KubeObject | undefined): unknown {
  const { uid, generation, labels, annotations, deletionTimestamp } = object?.metadata ?? {};
  return { uid, generation, labels, annotations, deletionTimestamp };
}

/** Asks the API server, and throws unless the Addon and the cluster are still as the pass saw them. */
export async function confirmIntent(context: Context, addon: Addon, cluster: Cluster): Promise<void> {
  const [latest] = await Promise.all([context.kube.getShared(addons, addon), context.directory.refresh(cluster)]);
  const now = context.directory.get(clusterKey(cluster.ref));
  if (!now || !sameJson([latest, ...facesOf(now)].map(intentOf), [addon, ...facesOf(cluster)].map(intentOf)))
    throw new Overtaken();
}

/**
 * Each kind has a watch of its own, so a policy that was made before an Addon, or before a cluster, can reach its cache
 * after them. This asks the API server, and throws unless `judged` is every policy that applies now.
 */
export async function confirmPolicies(context: Context, cluster: Cluster, judged: readonly PolicySet[]): Promise<void> {
  const { kube, compliances, sources } = context;
  const behind = (await kube.listMetadataShared(addonCompliances)).filter(({ metadata: { name, uid, generation } }) => {
    const cached = compliances.get(name)?.metadata;
    return cached?.uid !== uid || cached.generation !== generation;
  });
  await Promise.all(behind.map(({ metadata }) => kube.getShared(addonCompliances, metadata.name)));
  await Promise.all(
    compliancesOf(context, cluster)
      .flatMap(policyRefsOf)
      .map((ref) => sources.refresh(ref)),
  );
  if (summaryOf(await policiesOf(context, cluster)) !== summaryOf(judged)) throw new Overtaken();
}
