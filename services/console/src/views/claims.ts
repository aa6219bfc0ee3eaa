import { Code, ConnectError } from "@connectrpc/connect";
import { type Kind, metalMachines, nodePoolLabel, serverClaims } from "@ingot/api";
import { keyOf } from "@ingot/kube";
import type { Claimant } from "@ingot/lifecycle";
import { diagnoseClaim, glanceAtClaim, serverNameOf } from "@ingot/operations";
import {
  type ClaimRowSchema,
  Standing,
  type WatchClaimRequest,
  type WatchClaimResponseSchema,
} from "@ingot/proto/console";
import type { Sight } from "../access/sight.ts";
import type { FollowedTimeline } from "../streams/followed.ts";
import { diagnosisOf, glanceOf, perObject, type Plain } from "./parts.ts";

type Row = Plain<typeof ClaimRowSchema>;

const kinds: Kind<Claimant>[] = [serverClaims, metalMachines];

const rowOf = perObject((claim: Claimant): Row => {
  const { kind, metadata, spec, status } = claim;
  const image = "imageRef" in spec ? spec.imageRef?.name : undefined;
  const environment = "environmentRef" in spec ? spec.environmentRef?.name : undefined;
  return {
    key: `${kind}/${keyOf(claim)}`,
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
    uid: metadata.uid,
    created: metadata.creationTimestamp,
    deleting: metadata.deletionTimestamp !== undefined,
    wants: spec.serverClassRef?.name ? `class ${spec.serverClassRef.name}` : `server ${spec.serverRef?.name ?? ""}`,
    system: (status && "image" in status ? status.image : undefined) ?? image ?? environment,
    server: serverNameOf(claim),
    addresses: status?.addresses?.map(({ address }) => address),
    glance: glanceOf(glanceAtClaim(claim)),
    pool: metadata.labels?.[nodePoolLabel],
  };
});

export function isStranded(claim: Claimant): boolean {
  const { server, glance } = rowOf(claim);
  return !server && glance?.standing === Standing.STUCK;
}

export async function visibleClaims(sight: Sight): Promise<Claimant[]> {
  return (await Promise.all(kinds.map((kind) => sight.visible(kind)))).flatMap((claims) => claims ?? []);
}

export async function lookAtClaims(sight: Sight): Promise<{ rows: Row[]; notes: string[] }> {
  return { rows: (await visibleClaims(sight)).map(rowOf), notes: sight.notes };
}

export async function lookAtClaim(
  sight: Sight,
  { kind: kindName, namespace, name }: WatchClaimRequest,
  timeline: FollowedTimeline,
): Promise<Plain<typeof WatchClaimResponseSchema>> {
  const kind = kinds.find((each) => each.kind === kindName);
  if (!kind) throw new ConnectError("A claim's kind is ServerClaim or MetalMachine.", Code.InvalidArgument);
  const claim = await sight.one(kind, { namespace, name });
  if (!claim) return { notes: sight.notes };
  const diagnosis = await diagnoseClaim(
    sight.sources((server) => timeline.stepsOf(server)),
    claim,
  );
  return { claim: rowOf(claim), diagnosis: diagnosisOf(diagnosis), notes: sight.notes };
}
