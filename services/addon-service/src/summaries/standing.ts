import type { ClusterAddon, ClusterStanding } from "@ingot/api";
import { keyOf, truncate } from "@ingot/kube";

export function standingOf(placement: ClusterAddon, reason: string, message: string | undefined): ClusterStanding {
  return {
    ...placement.spec.clusterRef,
    clusterAddon: keyOf(placement),
    reason,
    message: message && truncate(message, 1024),
  };
}

/** An index has them in the order of their last change, which would rewrite a status each time. */
export const byName = (placements: readonly ClusterAddon[]): ClusterAddon[] =>
  placements.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
