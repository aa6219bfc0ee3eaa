import { type ServerClaim, serverClaims, type ServerClaimStatus } from "@ingot/api";
import { isNodeReady, nodeChanges } from "@ingot/clusters";
import { ApiError, findCondition, isConflict, type Node, nodes, sameJson } from "@ingot/kube";
import {
  choiceOf,
  type Denial,
  holdsDataOf,
  isPaused,
  type Machine,
  nodeAnnotation,
  nodeNameOf,
} from "@ingot/lifecycle";
import { type NodeRecord, nodeRecordOf, taintKey, wantedNode, type WantedNode } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import type { PodRanges } from "./pod-ranges.ts";
import type { Views } from "./views.ts";

export type NodeStatus = NonNullable<ServerClaimStatus["node"]>;

/** The machine that holds the claim's data, by the cache. */
export function machineOf({ fleet }: Context, claim: ServerClaim): Machine | undefined {
  const machine = fleet.machine(choiceOf(claim)?.server ?? "");
  return machine && holdsDataOf(machine, claim) ? machine : undefined;
}

/** A Node of the same name may be another machine's. The providerID tells, since nobody can change that. */
export const isNodeOf = (wanted: WantedNode, node: Node | undefined): node is Node =>
  node?.spec?.providerID === wanted.providerId;

/** A lost race is for the queue to retry. Anything else that a cluster refuses is for people to read. */
export function refusedBy(error: unknown): Denial {
  if (!(error instanceof ApiError) || isConflict(error)) throw error;
  return { reason: "ClusterFailed", message: `${error.message}.` };
}

export function writeNodeRecord({ kube }: Context, claim: ServerClaim, record: NodeRecord): Promise<ServerClaim> {
  if (sameJson(record, nodeRecordOf(claim))) return Promise.resolve(claim);
  return kube.patch(serverClaims, claim, { metadata: { annotations: { [nodeAnnotation]: JSON.stringify(record) } } });
}

export async function reportNode({ kube }: Context, claim: ServerClaim, status: NodeStatus): Promise<void> {
  await kube.updateStatus(serverClaims, claim, { node: { name: nodeNameOf(claim), ready: false, ...status } });
}

const recordOf = ({ labels, taints }: WantedNode): NodeRecord => ({
  labels: Object.keys(labels).toSorted(),
  taints: taints.map(taintKey).toSorted(),
});

function widened(record: NodeRecord, more: NodeRecord): NodeRecord {
  const both = (field: "labels" | "taints"): string[] => [...new Set([...record[field], ...more[field]])].toSorted();
  return { labels: both("labels"), taints: both("taints") };
}

function notJoined({ status }: ServerClaim): Denial {
  const { reason = "Pending", message = "The claim has no server yet." } =
    findCondition(status?.conditions, "Ready") ?? {};
  return status?.phase === "Provisioned"
    ? {
        reason: "NodeMissing",
        message: "The machine is installed, but has no Node. Restart its kubelet, or delete the claim.",
      }
    : { reason, message };
}

/** Not "not ready": a pool would then give up a sound node as readily as a dead one. */
export const unseen = (why: Denial): NodeStatus => ({ ...why, ready: undefined });

function standing(claim: ServerClaim, wanted: WantedNode, node: Node | undefined): NodeStatus {
  if (!isNodeOf(wanted, node)) return notJoined(claim);
  const podRanges = node.spec?.podCIDRs;
  if (isNodeReady(node)) return { ready: true, reason: "Ready", podRanges };
  if (claim.status?.phase !== "Provisioned") return { ...notJoined(claim), podRanges };
  const message = `Node ${wanted.name} is not Ready. "kubectl describe node" in its cluster says why.`;
  return { reason: "NodeNotReady", message, podRanges };
}

/** Makes a living claim's Node follow the inventory. `cluster` is why it cannot be seen, if it cannot. */
export async function keepNode(
  context: Context,
  ranges: PodRanges,
  cluster: Views | Denial,
  seen: ServerClaim,
): Promise<NodeStatus> {
  const machine = machineOf(context, seen);
  if (!machine) return "reason" in cluster ? unseen(cluster) : notJoined(seen);
  const wanted = wantedNode(seen, machine.server);
  if (isPaused(seen))
    return "reason" in cluster ? unseen(cluster) : standing(seen, wanted, cluster.nodes.get(wanted.name));
  // On record before it is on the Node, so that nothing is ever left there for good.
  const claim = await writeNodeRecord(context, seen, widened(nodeRecordOf(seen), recordOf(wanted)));
  if ("reason" in cluster) return unseen(cluster);

  let node = cluster.nodes.get(wanted.name);
  if (!isNodeOf(wanted, node)) return notJoined(claim);
  const patch = nodeChanges(node, wanted, nodeRecordOf(claim));
  // Taints are one list, which others write too.
  if (patch) node = await cluster.client.patch(nodes, node, patch, { ifUnchanged: patch.spec !== undefined });
  await writeNodeRecord(context, claim, recordOf(wanted));

  const asked = claim.spec.node?.podRanges ?? [];
  if (asked.length > 0 && !node.spec?.podCIDRs) {
    return (
      (await ranges.assign(cluster, node, asked)) ?? {
        reason: "Starting",
        message: "The Node has been given its pod ranges.",
      }
    );
  }
  return standing(claim, wanted, node);
}
