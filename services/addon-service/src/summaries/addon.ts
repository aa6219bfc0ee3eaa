import {
  type Addon,
  addonLabel,
  addons,
  type ClusterAddon,
  clusterAddons,
  type ClusterStanding,
  finalizers,
  listedClusters,
} from "@ingot/api";
import { clusterKey } from "@ingot/clusters";
import { condition, findCondition, hasFinalizer, keyOf, setConditions, type WantedCondition } from "@ingot/kube";
import { describeCluster } from "../clusters/directory.ts";
import { clusterRefsOf, mayReach } from "../clusters/rules.ts";
import { type Context, readyAs } from "../context.ts";
import { byName, standingOf } from "./standing.ts";

function standing(placement: ClusterAddon): ClusterStanding {
  const { status, reason = "Progressing", message } = findCondition(placement.status?.conditions, "Ready") ?? {};
  return standingOf(placement, reason, status === "True" ? undefined : message);
}

function faultOfRefs({ directory, flags }: Context, addon: Addon): WantedCondition | undefined {
  for (const ref of clusterRefsOf(addon)) {
    if (!mayReach(addon.metadata.namespace, ref, flags.namespace)) {
      const remedy = `Put the Addon there, or in ${flags.namespace}.`;
      return condition(
        "Ready",
        false,
        "ClusterOutOfReach",
        `${describeCluster(ref)} is in another namespace. ${remedy}`,
      );
    }
    if (!directory.has(clusterKey(ref))) {
      return condition(
        "Ready",
        false,
        "ClusterNotFound",
        `There is no ${describeCluster(ref)}. Create it, or mend clusterRefs.`,
      );
    }
  }
  return undefined;
}

function statusOf(context: Context, addon: Addon): NonNullable<Addon["status"]> {
  const { placements, selected } = context;
  const [key, { generation: observedGeneration }] = [keyOf(addon), addon.metadata];
  const selectedClusters = selected.addons.clustersOf(key).size;
  const readyClusters = Math.min(selectedClusters, placements.count("ready", readyAs(key, observedGeneration)));
  const unready = byName(placements.byIndex("unready", key, listedClusters)).map(standing);
  const ready = byName(placements.byIndex("ready", readyAs(key, observedGeneration), listedClusters)).map(standing);
  const clusters = [...unready, ...ready].slice(0, listedClusters);

  function readiness(): WantedCondition {
    const counts = `It is ready on ${readyClusters} of ${selectedClusters} clusters.`;
    const first = unready.find(({ reason }) => reason !== "Progressing") ?? unready[0];
    if (first)
      return condition(
        "Ready",
        false,
        first.reason,
        `On ${first.kind} ${keyOf(first)}: ${first.message ?? "It is due."}`,
      );
    if (readyClusters < selectedClusters) return condition("Ready", false, "Progressing", counts);
    if (selectedClusters > 0) return faultOfRefs(context, addon) ?? condition("Ready", true, "Ready", counts);
    const remedy = "Check clusterSelector, and that the clusters are in its namespace.";
    return faultOfRefs(context, addon) ?? condition("Ready", false, "NoClusters", `It selects no cluster. ${remedy}`);
  }
  const conditions = setConditions(addon.status?.conditions, [{ ...readiness(), observedGeneration }]);
  return {
    selectedClusters,
    readyClusters,
    clusters: clusters.length > 0 ? clusters : undefined,
    conditions,
    observedGeneration,
  };
}

/** Keeps an Addon for as long as it is on any cluster, and sums those up in its status. */
export async function reconcileAddon(context: Context, key: string): Promise<void> {
  const { kube, placements } = context;
  let addon = context.addons.get(key);
  if (!addon) return;
  const { namespace, name, deletionTimestamp } = addon.metadata;
  if (!deletionTimestamp) addon = await kube.addFinalizer(addons, addon, finalizers.addon);
  else if (!hasFinalizer(addon, finalizers.addon)) return;
  else if (placements.count("addon", key) === 0) {
    // A new leader's cache may not show what the last one made.
    const left = await kube.list(clusterAddons, {
      namespace,
      labelSelector: `${addonLabel}=${name}`,
      metadataOnly: true,
    });
    if (left.length === 0) return kube.removeFinalizer(addons, addon, finalizers.addon);
  }
  await kube.updateStatus(addons, addon, statusOf(context, addon));
}
