import { annotations, type ServerClaim, serverClaims } from "@ingot/api";
import { isNodeReady, type Pod, pods } from "@ingot/clusters";
import { circumstances, readMachine } from "@ingot/fleet";
import { ApiError, type Client, keyOf, type Node, nodes } from "@ingot/kube";
import {
  choiceOf,
  type Denial,
  hasOpenInstall,
  holdsDataOf,
  type Machine,
  nodeRecordOf,
  recordsOf,
  wantedNode,
  whyNotReleased,
} from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "../context.ts";
import { isNodeOf, refusedBy, writeNodeRecord } from "./node.ts";
import type { Views } from "./views.ts";

const escape = `To wipe it without a drain, give the claim or its pool the annotation ${annotations.skipDrain}.`;

function holdsUp(pod: Pod, node: Node): boolean {
  const { annotations: marks = {}, ownerReferences = [], deletionTimestamp } = pod.metadata;
  const belongsToNode =
    "kubernetes.io/config.mirror" in marks || ownerReferences.some(({ kind }) => kind === "DaemonSet");
  if (belongsToNode) return false;
  if (!deletionTimestamp) return pod.status?.phase !== "Succeeded" && pod.status?.phase !== "Failed";
  // The kubelet removes a pod once its volumes are unmounted. A dead one never does, so then the grace period is the wait.
  return isNodeReady(node) || Date.parse(deletionTimestamp) > Date.now();
}

/** Cordons the Node, and asks each pod to leave. Says what it is waiting for, or nothing once the Node is empty. */
async function evictAll(cluster: Client, node: Node): Promise<Denial | undefined> {
  const { name } = node.metadata;
  if (!node.spec?.unschedulable) await cluster.patch(nodes, node, { spec: { unschedulable: true } });
  const present = (await cluster.list(pods, { fieldSelector: `spec.nodeName=${name}` })).filter((pod) =>
    holdsUp(pod, node),
  );
  let blocked: Denial | undefined;
  for (const pod of present.filter(({ metadata }) => !metadata.deletionTimestamp)) {
    await cluster.evict(pods, pod).catch((error: unknown) => {
      if (!(error instanceof ApiError) || error.code === 0) throw error;
      blocked ??= { reason: "DrainBlocked", message: `${error.message}.` };
    });
  }
  const [first] = present;
  return (
    blocked ??
    (first && {
      reason: "Draining",
      message: `Waiting for ${present.length} of its pods to end, such as ${keyOf(first)}.`,
    })
  );
}

function mayRunPods({ server }: Machine): boolean {
  const { holder, installing } = recordsOf(server);
  return !hasOpenInstall(server) || holder?.install?.previous !== undefined || installing?.sealing === true;
}

async function removeNode(
  { timeline }: Context,
  cluster: Client,
  claim: ServerClaim,
  { server }: Machine,
  evicts: boolean,
): Promise<Denial | undefined> {
  const wanted = wantedNode(claim, server);
  const node = await cluster.get(nodes, wanted.name);
  if (!isNodeOf(wanted, node)) return undefined;
  const obstacle = evicts ? await evictAll(cluster, node) : undefined;
  if (obstacle) return obstacle;
  await cluster.delete(nodes, node);
  timeline.publish({ server: server.metadata.name, step: Step.DRAINED, detail: `Node ${wanted.name} is deleted.` });
  return undefined;
}

/** Takes a deleted claim's Node out of its cluster, and then lets the wipe go on. Says what it is waiting for. */
export async function leaveCluster(
  context: Context,
  cluster: Views | Denial,
  cached: ServerClaim,
): Promise<Denial | undefined> {
  const { kube } = context;
  const claim = await kube.get(serverClaims, cached);
  const server = claim?.metadata.deletionTimestamp && choiceOf(claim)?.server;
  const machine = server && (await readMachine(kube, server));
  // A machine that is not going to be wiped stays in its cluster, and its claim does not wait for this.
  if (!claim || !machine || !holdsDataOf(machine, claim)) return undefined;
  if (whyNotReleased(claim, await circumstances(kube, serverClaims, claim))) return undefined;

  const needsDrain = mayRunPods(machine) && !(annotations.skipDrain in (claim.metadata.annotations ?? {}));
  const obstacle =
    "reason" in cluster
      ? cluster
      : await removeNode(context, cluster.client, claim, machine, needsDrain).catch(refusedBy);
  if (obstacle && needsDrain) {
    return obstacle.reason === "Draining" ? obstacle : { ...obstacle, message: `${obstacle.message} ${escape}` };
  }
  await writeNodeRecord(context, claim, { ...nodeRecordOf(claim), left: claim.metadata.uid });
  return undefined;
}
