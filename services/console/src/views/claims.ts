import { Code, ConnectError } from "@connectrpc/connect";
import { type Kind, metalMachines, nodePoolLabel, serverClaims, servers } from "@ingot/api";
import { keyOf } from "@ingot/kube";
import type { Claimant } from "@ingot/lifecycle";
import { diagnoseClaim, glanceAtClaim, serverAtStake } from "@ingot/operations";
import {
  type ClaimRowSchema,
  Standing,
  type WatchClaimRequest,
  type WatchClaimResponseSchema,
} from "@ingot/proto/console";
import type { Sight } from "../access/sight.ts";
import type { Boots } from "../boots.ts";
import type { FollowedTimeline } from "../streams/followed.ts";
import { diagnosisOf, glanceOf, perObject, type Plain } from "./parts.ts";
import { serverRowOf } from "./server-row.ts";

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
    server: serverAtStake(claim),
    addresses: status?.addresses?.map(({ address }) => address),
    glance: glanceOf(glanceAtClaim(claim)),
    pool: metadata.labels?.[nodePoolLabel],
  };
});

export async function visibleClaims(sight: Sight): Promise<Claimant[]> {
  return (await Promise.all(kinds.map((kind) => sight.visible(kind)))).flatMap((claims) => claims ?? []);
}

/** A claim's status says only that its files are not ready. Whether they are on their way or have failed, they say. */
export async function claimRows(sight: Sight): Promise<Row[]> {
  const sources = sight.sources(() => Promise.resolve([]));
  const byWish = new Map<string, Row["glance"]>();
  const rows: Row[] = [];
  for (const claim of await visibleClaims(sight)) {
    const row = rowOf(claim);
    if (row.server || row.glance?.step !== "Download") {
      rows.push(row);
      continue;
    }
    const wish = JSON.stringify([row.wants, row.system]);
    if (!byWish.has(wish)) byWish.set(wish, glanceOf(await diagnoseClaim(sources, claim)));
    rows.push({ ...row, glance: byWish.get(wish) });
  }
  return rows;
}

export const isStranded = ({ server, glance }: Row): boolean => !server && glance?.standing === Standing.STUCK;

/** A claim does not know that its machine fails to boot, so a stuck server speaks for it. */
export async function lookAtClaims(sight: Sight, boots: Boots): Promise<{ rows: Row[]; notes: string[] }> {
  const [claims, notes] = [await claimRows(sight), sight.notes];
  const fleet = (await sight.visible(servers))?.map((server) => serverRowOf(server, boots)) ?? [];
  const stuck = new Map(
    fleet.filter(({ glance }) => glance?.standing === Standing.STUCK).map(({ key, glance }) => [key, glance]),
  );
  return {
    rows: claims.map((row) => (stuck.has(row.server) ? { ...row, glance: stuck.get(row.server) } : row)),
    notes,
  };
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
