import type { Addon, AddonCompliance, KubeObject } from "@ingot/api";
import { clusterKey, type ClusterRef } from "@ingot/clusters";
import { matcher } from "@ingot/kube";
import { type Cluster, facesOf, refOf } from "./directory.ts";

export type Rule = (cluster: Cluster) => boolean;

function choosing(labelSelector: string | undefined, refs: ClusterRef[]): Rule {
  const named = new Set(refs.map(clusterKey));
  const matches = labelSelector ? matcher({ labelSelector }) : (_: KubeObject) => false;
  return (cluster) =>
    facesOf(cluster).some((face) => matches(face) || (named.size > 0 && named.has(clusterKey(refOf(face)))));
}

/** An Addon has its cluster's admin rights, so only those in Ingot's own namespace reach into others. */
export const mayReach = (addonNamespace: string | undefined, { namespace }: ClusterRef, home: string): boolean =>
  addonNamespace === home || addonNamespace === namespace;

export const clusterRefsOf = ({ metadata, spec }: Addon): ClusterRef[] =>
  (spec.clusterRefs ?? []).map((ref) => ({ namespace: metadata.namespace ?? "", ...ref }));

export function addonRule(addon: Addon, home: string): Rule {
  const chooses = choosing(addon.spec.clusterSelector, clusterRefsOf(addon));
  return (cluster) => mayReach(addon.metadata.namespace, cluster.ref, home) && chooses(cluster);
}

export function complianceRule({ spec }: AddonCompliance): Rule {
  const refs = (spec.clusterRefs ?? []).map(({ kind, namespace, name }) => ({
    kind: kind === "SveltosCluster" ? "ManagedCluster" : kind,
    ...{ namespace, name },
  }));
  try {
    return choosing(spec.clusterSelector, refs);
  } catch {
    // The CRD refuses a selector that cannot be read. Should one be stored all the same, it must not mean "nowhere".
    return () => true;
  }
}
