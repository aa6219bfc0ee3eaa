import { type NodePool, nodePoolLabel, type ServerClaim } from "@ingot/api";
import { condition, findCondition, setConditions, type WantedCondition } from "@ingot/kube";
import type { Member } from "@ingot/lifecycle";

export const selectorOf = ({ metadata }: NodePool): string => `${nodePoolLabel}=${metadata.name}`;

/** Reasons that pass by themselves. A pool rather tells of one that does not. */
const underWay = ["Pending", "Reserved", "Booting", "Installing", "WritingImage", "Starting", "Draining"];

function readiness(members: Member<ServerClaim>[], replicas: number, imageFault: string | undefined): WantedCondition {
  const not = (reason: string, message: string): WantedCondition => condition("Ready", false, reason, message);
  const waiting = members
    .filter(({ isLeaving, isReady }) => isLeaving || !isReady)
    .map(({ claim: { metadata, status }, isLeaving }) => {
      const own = status?.node?.ready ? undefined : status?.node;
      const { reason = "Pending", message = "It is new." } = isLeaving
        ? (own ?? { reason: "Draining", message: "It is being deleted." })
        : (own ?? findCondition(status?.conditions, "Ready") ?? {});
      return not(reason, `Claim ${metadata.name}: ${message}`);
    })
    .toSorted((a, b) => (a.message ?? "").localeCompare(b.message ?? ""));
  const first = waiting.find(({ reason = "" }) => !underWay.includes(reason)) ?? waiting[0];
  if (first) return first;
  if (imageFault) return not("ImageNotReady", imageFault);
  if (members.length !== replicas)
    return not("Scaling", `It has ${members.length} claims, and should have ${replicas}. A paused one is not deleted.`);
  if (members.some(({ isOutdated }) => isOutdated))
    return not("Rolling", "Nodes that have another Image, or their cluster's old CA, are being replaced.");
  return condition("Ready", true, "Ready", "Every node is ready and up to date.");
}

export function poolStatus(
  pool: NodePool,
  members: Member<ServerClaim>[],
  replicas: number,
  imageFault: string | undefined,
): NonNullable<NodePool["status"]> {
  const staying = members.filter(({ isLeaving }) => !isLeaving);
  const observedGeneration = pool.metadata.generation;
  return {
    replicas: staying.length,
    readyReplicas: staying.filter(({ isReady }) => isReady).length,
    updatedReplicas: staying.filter(({ isOutdated }) => !isOutdated).length,
    selector: selectorOf(pool),
    conditions: setConditions(pool.status?.conditions, [
      { ...readiness(members, replicas, imageFault), observedGeneration },
    ]),
    observedGeneration,
  };
}
