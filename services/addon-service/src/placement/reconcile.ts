import { addonLabel, type ClusterAddon, clusterAddons, finalizers } from "@ingot/api";
import { parseClusterKey } from "@ingot/clusters";
import { findCondition, hasFinalizer } from "@ingot/kube";
import { isPaused } from "@ingot/lifecycle";
import { describeCluster, isClusterPaused } from "../clusters/directory.ts";
import type { Context } from "../context.ts";
import { Obstacle } from "../obstacle.ts";
import { install } from "./install.ts";
import { leave, whyLeftInPlace } from "./leave.ts";
import { addonRefOf, type Pair, pairKey, pairOf, placeOfPair } from "./pair.ts";
import { noting, type Pass, type Report } from "./pass.ts";
import type { Remotes } from "./remotes.ts";
import { statusOf } from "./status.ts";

/** `stuck` may pass with no change that a watch would report. */
export type Result = "gone" | "settled" | "stuck";

/** These are no cause for a warning. */
const routine = ["Progressing", "HookRunning", "DependencyNotReady", "Removing", "Paused"];

function create({ kube }: Context, pair: Pair): Promise<ClusterAddon> {
  const { name } = addonRefOf(pair.addon);
  return kube.create(clusterAddons, {
    metadata: { ...placeOfPair(pair), labels: { [addonLabel]: name } },
    spec: { addonRef: { name }, clusterRef: parseClusterKey(pair.cluster) },
  });
}

async function publish({ context, placement, addon }: Pass, report: Report): Promise<Result> {
  const [obstacle] = report.obstacles;
  const before = findCondition(placement.status?.conditions, "Ready")?.reason;
  await context.kube.updateStatus(clusterAddons, placement, statusOf(placement, addon, report));
  if (obstacle && obstacle.reason !== before && !routine.includes(obstacle.reason)) {
    context.recorder.warning(placement, obstacle.reason, obstacle.message);
  }
  return report.obstacles.some(({ retry }) => retry) || report.findings?.some(({ transient }) => transient)
    ? "stuck"
    : "settled";
}

/** Undefined once the Addon has nothing more to do with the cluster. */
async function act(pass: Pass, isWanted: boolean): Promise<Result | undefined> {
  const { context, addon, cluster } = pass;
  const why = isWanted ? undefined : await whyLeftInPlace(pass);
  if (why) {
    context.recorder.normal(addon, "LeftInPlace", `Its objects stay on ${describeCluster(cluster.ref)}, since ${why}.`);
    return undefined;
  }
  if (isPaused(addon) || isClusterPaused(cluster)) {
    return publish(pass, {
      obstacles: [new Obstacle("Paused", "Ingot leaves it alone while the Addon or the cluster is paused.")],
    });
  }
  const report: Report = { obstacles: [] };
  await noting(report, [], () => (isWanted ? install : leave)(pass, report));
  if (isWanted) return publish(pass, report);

  const [obstacle] = report.obstacles;
  if (!obstacle) return undefined;
  const message = `It is being removed. ${obstacle.message.replace(/\.?$/, ".")} To leave its objects where they are, delete this ClusterAddon.`;
  return publish(pass, { obstacles: [new Obstacle(obstacle.reason, message, obstacle)] });
}

export async function reconcilePlacement(context: Context, remotes: Remotes, pair: Pair): Promise<Result> {
  const { kube, addons, directory, placements, selected } = context;
  const claiming = placements
    .byIndex("cluster", pair.cluster)
    .filter((each) => pairKey(pairOf(each)) === pairKey(pair));
  const found = claiming.find(({ metadata }) => metadata.name === placeOfPair(pair).name);
  for (const stray of claiming) if (stray !== found) await kube.delete(clusterAddons, stray);

  const [addon, cluster] = [addons.get(pair.addon), directory.get(pair.cluster)];
  const isWanted = selected.addons.clustersOf(pair.addon).has(pair.cluster);
  // Without its finalizer, an Addon could vanish with its objects half applied.
  if (addon && isWanted && !hasFinalizer(addon, finalizers.addon)) return "settled";
  const placement = found ?? (isWanted ? await create(context, pair) : undefined);
  const result =
    addon && cluster && placement && (await act({ context, remotes, pair, addon, cluster, placement }, isWanted));
  if (result) return result;
  if (addon && placement && !cluster && (await directory.isOnlyUnseen(pair.cluster))) return "stuck";
  if (placement) await kube.delete(clusterAddons, placement);
  await remotes.leave(pair);
  return "gone";
}
