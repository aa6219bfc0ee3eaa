import { parseClusterKey } from "@ingot/clusters";
import { describeCluster } from "../clusters/directory.ts";
import type { InstallRecord } from "../install/record.ts";
import { Obstacle } from "../obstacle.ts";
import { pairOf } from "./pair.ts";
import type { Pass } from "./pass.ts";

/** The other names under which the Addon selects this very cluster, as while a ManagedCluster is being renamed. */
export function twinsOf({ context, pair }: Pass, record: InstallRecord): string[] {
  const selected = context.selected.addons.clustersOf(pair.addon);
  const others = context.placements.byIndex("record", record.uid).map(pairOf);
  return others.flatMap(({ addon, cluster }) =>
    addon === pair.addon && cluster !== pair.cluster && selected.has(cluster) ? [cluster] : [],
  );
}

/** Their bundles may differ, and each would replace the other's without end. */
export function yieldToTwin(pass: Pass, record: InstallRecord): void {
  const [first] = twinsOf(pass, record).toSorted();
  if (first === undefined || first > pass.pair.cluster) return;
  const why = `It is the same cluster as ${describeCluster(parseClusterKey(first))}, whose bundle it gets.`;
  throw new Obstacle("SameCluster", `${why} Select only one of the two.`, { retry: true });
}
