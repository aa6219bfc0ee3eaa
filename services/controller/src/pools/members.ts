import { clusterCaAnnotation, type Image, type NodePool, nodePoolLabel, type ServerClaim } from "@ingot/api";
import { predatesCa } from "@ingot/clusters";
import { type Draft, sameJson } from "@ingot/kube";
import { choiceOf, hasOpenInstall, imageFault, isPaused, type Member, recordsOf } from "@ingot/lifecycle";
import { randomInt } from "node:crypto";
import { machineOf } from "../clusters/node.ts";
import type { Context } from "../context.ts";

/** Without vowels, as in Kubernetes, so that no suffix is a word. */
const letters = "bcdfghjklmnpqrstvwxz2456789";

/** The fields of a claim that follow its pool. */
export function followedSpec({ spec }: NodePool): Omit<ServerClaim["spec"], "serverClassRef" | "subnetRef"> {
  const { clusterRef, labels, serverLabels, taints, podRanges, kubelet } = spec;
  const { imageRef, attestation, rootDevice, configSecretRef, sshAuthorizedKeys, network } = spec;
  const node = { clusterRef, labels, serverLabels, taints, podRanges, kubelet };
  return { imageRef, attestation, rootDevice, configSecretRef, sshAuthorizedKeys, network, node };
}

/** It has no owner reference: the garbage collector would wipe every node of a pool that was restored with a new UID. */
export function newClaim(pool: NodePool, ca: string | undefined): Draft<ServerClaim> {
  const { namespace, name } = pool.metadata;
  const { serverClassRef, subnetRef } = pool.spec;
  const suffix = Array.from({ length: 5 }, () => letters.charAt(randomInt(letters.length))).join("");
  const annotations = ca === undefined ? undefined : { [clusterCaAnnotation]: ca };
  return {
    metadata: { namespace, name: `${name}-${suffix}`, labels: { [nodePoolLabel]: name }, annotations },
    spec: { ...followedSpec(pool), serverClassRef, subnetRef },
  };
}

/** Of the claims that have the pool's label. One for another cluster is a namesake pool's, or nobody's. */
export function membersOf(
  context: Context,
  pool: NodePool,
  labelled: ServerClaim[],
  image: Image | undefined,
  ca: string | undefined,
): Member<ServerClaim>[] {
  const { clusterRef, serverClassRef, subnetRef, imageRef } = pool.spec;
  // No node is given up for an Image that cannot be installed.
  const checksum = imageFault(imageRef.name, image) ? undefined : image?.spec.checksum.toLowerCase();
  return labelled
    .filter(({ spec }) => sameJson(spec.node?.clusterRef, clusterRef))
    .map((claim) => {
      const server = machineOf(context, claim)?.server;
      const { holder } = server ? recordsOf(server) : {};
      const isWritten = server !== undefined && !hasOpenInstall(server);
      const hasChosen = choiceOf(claim) !== undefined;
      const hasOldCa = predatesCa(claim, ca);
      const hasOldImage = checksum !== undefined && holder?.install?.checksum.toLowerCase() !== checksum;
      const isElsewhere = !sameJson([claim.spec.serverClassRef, claim.spec.subnetRef], [serverClassRef, subnetRef]);
      return {
        claim,
        isLeaving: claim.metadata.deletionTimestamp !== undefined,
        isPaused: isPaused(claim),
        since: holder?.since ?? (hasChosen ? claim.metadata.creationTimestamp : undefined),
        isReady: claim.status?.node?.ready,
        isOutdated: isWritten && (hasOldImage || hasOldCa),
        isMisplaced: !hasChosen && (isElsewhere || hasOldCa),
      };
    });
}
