import type { Addon, ClusterAddon } from "@ingot/api";
import { clusterKey, parseClusterKey } from "@ingot/clusters";
import { digestOf, findCondition, keyOf, type Ref } from "@ingot/kube";

/** An Addon and a cluster, each by its key. */
export interface Pair {
  addon: string;
  cluster: string;
}

export const pairKey = ({ addon, cluster }: Pair): string => `${addon} ${cluster}`;

export function parsePair(key: string): Pair {
  const [addon = "", cluster = ""] = key.split(" ");
  return { addon, cluster };
}

export const pairOf = ({ metadata: { namespace }, spec }: ClusterAddon): Pair => ({
  addon: keyOf({ namespace, name: spec.addonRef.name }),
  cluster: clusterKey(spec.clusterRef),
});

export function addonRefOf(key: string): Required<Ref> {
  const [namespace = "", name = ""] = key.split("/");
  return { namespace, name };
}

/** Where the pair's ClusterAddon is. */
export function placeOfPair(pair: Pair): Required<Ref> {
  const { namespace, name } = addonRefOf(pair.addon);
  const cluster = parseClusterKey(pair.cluster)
    .name.slice(0, 63)
    .replace(/[.-]+$/, "");
  return { namespace, name: `${name}-${cluster}-${digestOf(pairKey(pair)).slice(0, 10)}` };
}

export const dependenciesOf = ({ metadata: { namespace }, spec }: Addon): string[] =>
  (spec.dependsOn ?? []).map((each) => keyOf({ namespace, ...each }));

export const saysReady = ({ status }: ClusterAddon): boolean =>
  findCondition(status?.conditions, "Ready")?.status === "True";

export const isReadyFor = (placement: ClusterAddon | undefined, addon: Addon): boolean =>
  !!placement && saysReady(placement) && placement.status?.addonGeneration === addon.metadata.generation;
