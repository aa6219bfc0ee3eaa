import { type ServerClaim, serverClaims } from "@ingot/api";
import { checkCsr, clusterKey, clusterOf, type ClusterRef, ClusterUnavailable, isNodeReady } from "@ingot/clusters";
import { kubeletFiles, type RemoteCluster, signInCluster } from "@ingot/clusters";
import { writeRecords } from "@ingot/fleet";
import { ApiError, type Client, type Node, nodes } from "@ingot/kube";
import { awaitsImage, type Denial, holdsDataOf, isPaused, type Machine, ownerKindOf, ownerOf } from "@ingot/lifecycle";
import { settleDenial, wantedNode, type WantedNode } from "@ingot/lifecycle";
import { type JoinRequest, NodeRequestSchema, Step } from "@ingot/proto";
import { Denied } from "./attestation/denied.ts";
import { verifyProof } from "./attestation/proofs.ts";
import type { Context } from "./context.ts";
import { decoded } from "./requests.ts";
import { type Session, withMachine } from "./session.ts";
import { refuseIfObserving } from "./wipes.ts";

/** What a machine is to become. */
interface Place {
  claim: ServerClaim;
  cluster: ClusterRef;
  node: WantedNode;
}

/** A serving certificate for such a name would pass for the API server's, or a Service's. */
const reservedName = /^(kubernetes|localhost)(\.|$)|\.svc(\.|$)/;

class JoinDenied extends Denied {
  readonly isOfNode = true;
}

const denied = ({ reason, message }: Denial): Denied => new JoinDenied(reason, message);

/** The claim that holds the machine, if that has a place in a cluster for it. */
export async function nodeClaimOf({ kube }: Context, machine: Machine): Promise<ServerClaim | undefined> {
  const { binding } = machine;
  const claim =
    binding && ownerKindOf(binding) === "ServerClaim" ? await kube.get(serverClaims, ownerOf(binding)) : undefined;
  return claim?.spec.node && holdsDataOf(machine, claim) ? claim : undefined;
}

async function placeOf(context: Context, machine: Machine): Promise<Place> {
  refuseIfObserving(context);
  const claim = await nodeClaimOf(context, machine);
  const cluster = claim && !claim.metadata.deletionTimestamp && clusterOf(claim);
  if (!claim || !cluster) throw new JoinDenied("NotAllocated", "No claim has this machine as a node of any cluster.");
  if (!awaitsImage(machine) || isPaused(machine.server)) {
    throw new JoinDenied(
      "NotInstalling",
      "A machine joins only while its Image is due to be written. To join anew, reimage it.",
    );
  }
  const node = wantedNode(claim, machine.server);
  if (reservedName.test(node.name))
    throw new JoinDenied("NameReserved", `No node may be named ${node.name}. Make a claim with another name.`);
  return { claim, cluster, node };
}

/** Not in the Server's turn, so a cluster that is slow or away holds up no other machine. */
async function inCluster<T>(
  { clusters }: Context,
  ref: ClusterRef,
  work: (remote: RemoteCluster) => Promise<T>,
): Promise<T> {
  const remote = await clusters.get(ref).catch((error: unknown) => {
    throw error instanceof ClusterUnavailable ? denied(error) : error;
  });
  return work(remote).catch((error: unknown) => {
    if (!(error instanceof ApiError)) throw error;
    // Without the names of CSRs, a repeat is seen to be one.
    const cause = error.message.replace(/ingot-[\da-f-]{36}/g, "ingot-*");
    throw new JoinDenied(
      "ClusterFailed",
      `${ref.kind} ${ref.name} cannot be used. ${cause}. Check it and its kubeconfig.`,
    );
  });
}

/** Gives the Node that an earlier try or install of this machine has left, if there is one. */
async function requireFreeName(cluster: Client, { name, providerId }: WantedNode): Promise<Node | undefined> {
  const node = await cluster.get(nodes, name);
  const isOwn = node?.spec?.providerID === providerId;
  if (!node || (isOwn && !isNodeReady(node))) return node;
  const message = isOwn
    ? `Node ${name} is still Ready. The machine tries again until it is not.`
    : `The cluster has another machine's Node named ${name}. Delete that if it is stale, or this claim.`;
  throw new JoinDenied("NameTaken", message);
}

export async function getNodeIdentity(
  context: Context,
  session: Session,
): Promise<{ cluster: string; nodeName: string; addresses: string[] }> {
  const { cluster, node } = await withMachine(context, session, (machine) => placeOf(context, machine));
  // Join asks too. Asking now spares a machine that has to wait a proof, and its Server a write, at every try.
  await inCluster(context, cluster, ({ client }) => requireFreeName(client, node));
  return { cluster: clusterKey(cluster), nodeName: node.name, addresses: node.addresses };
}

/** Creating the Node is the lock on its name, and puts its taints in place before any pod could be scheduled there. */
async function takeName({ kube }: Context, cluster: Client, { claim, node }: Place): Promise<void> {
  if (await requireFreeName(cluster, node)) return;
  const { name, labels, taints, providerId: providerID } = node;
  const created = await cluster.create(nodes, { metadata: { name, labels }, spec: { providerID, taints } });
  // The controller may just have found that there was no Node to remove.
  const now = await kube.get(serverClaims, claim);
  if (now && !now.metadata.deletionTimestamp) return;
  await cluster.delete(nodes, created);
  throw new JoinDenied("NotAllocated", "The claim has been deleted.");
}

export async function join(
  context: Context,
  session: Session,
  request: JoinRequest,
): Promise<{ clientCertificate: string; servingCertificate: string; files: Record<string, string> }> {
  const spendNonce = await verifyProof(context, session, "Join", request);
  const asked = decoded(NodeRequestSchema, request.request);
  const place = await withMachine(context, session, async (machine) => {
    await writeRecords(context.kube, machine.server, spendNonce(machine));
    return placeOf(context, machine);
  });
  const { claim, cluster, node } = place;
  if (asked.cluster !== clusterKey(cluster)) {
    throw new JoinDenied(
      "ForeignCluster",
      `The machine asked to join another cluster than its own, ${clusterKey(cluster)}.`,
    );
  }
  const fault =
    (await checkCsr(asked.clientCsr, "client", node)) ?? (await checkCsr(asked.servingCsr, "serving", node));
  if (fault) throw denied(fault);

  return inCluster(context, cluster, async (remote) => {
    const files = await kubeletFiles(remote, node, claim.spec.node?.kubelet);
    await takeName(context, remote.client, place);
    const [clientCertificate, servingCertificate] = await Promise.all([
      signInCluster(remote.client, asked.clientCsr, "client"),
      signInCluster(remote.client, asked.servingCsr, "serving"),
    ]);
    if (typeof clientCertificate !== "string") throw denied(clientCertificate);
    if (typeof servingCertificate !== "string") throw denied(servingCertificate);
    await withMachine(context, session, ({ server }) => writeRecords(context.kube, server, settleDenial(server)));
    const { server, allocation } = session;
    context.timeline.publish({
      server,
      allocation,
      step: Step.JOINED,
      detail: `As ${node.name}, of ${cluster.kind} ${cluster.name}.`,
    });
    return { clientCertificate, servingCertificate, files };
  });
}
