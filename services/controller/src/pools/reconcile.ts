import {
  annotations,
  finalizers,
  images,
  type NodePool,
  nodePoolLabel,
  nodePools,
  type ServerClaim,
  serverClaims,
  type TenantControlPlane,
  tenantControlPlanes,
} from "@ingot/api";
import { circumstances } from "@ingot/fleet";
import { type Controller, hasFinalizer, keyOf, sameJson } from "@ingot/kube";
import { imageFault, isPaused, planPool, whyNotReleased } from "@ingot/lifecycle";
import type { Part } from "@ingot/service";
import type { Context } from "../context.ts";
import { followedSpec, membersOf, newClaim } from "./members.ts";
import { poolStatus, selectorOf } from "./status.ts";

/** The claims of a large pool change all the time, and each look at it costs as much as it is large. */
const gatherMs = 100;
const createdAtOnce = 50;

const replicasOf = ({ metadata, spec }: NodePool): number => (metadata.deletionTimestamp ? 0 : spec.replicas);

function tenantKeyOf({ metadata: { namespace }, spec: { clusterRef } }: NodePool): string | undefined {
  return clusterRef.kind === "TenantControlPlane" ? keyOf({ namespace, name: clusterRef.name }) : undefined;
}

const caOf = (tenant: TenantControlPlane | undefined): string | undefined => tenant?.status?.certificates?.ca.code;

async function isDeliberate({ kube }: Context, pool: NodePool): Promise<boolean> {
  return !whyNotReleased(pool, await circumstances(kube, nodePools, pool));
}

/** Deleting a claim wipes a server, so it is decided again on uncached reads. */
async function resize(context: Context, cached: NodePool): Promise<void> {
  const { kube, recorder } = context;
  const pool = await kube.get(nodePools, cached);
  if (!pool || isPaused(pool) || (pool.metadata.deletionTimestamp && !(await isDeliberate(context, pool)))) return;
  const tenantKey = tenantKeyOf(pool);
  const [labelled, image, ca] = await Promise.all([
    kube.list(serverClaims, { namespace: pool.metadata.namespace, labelSelector: selectorOf(pool) }),
    kube.get(images, pool.spec.imageRef.name),
    tenantKey === undefined ? undefined : kube.get(tenantControlPlanes, tenantKey).then(caOf),
  ]);
  const members = membersOf(context, pool, labelled, image, ca);
  if (pool.metadata.deletionTimestamp && members.length === 0)
    return kube.removeFinalizer(nodePools, pool, finalizers.nodePool);
  const { create, remove } = planPool(replicasOf(pool), members);
  for (const claim of remove) {
    // It may have been paused, or given a server, since the list.
    await kube.delete(serverClaims, claim, { ifUnchanged: true });
    recorder.normal(pool, "ClaimDeleted", `Deleted the claim ${claim.metadata.name}.`);
  }
  for (let made = 0; made < Math.min(create, createdAtOnce); made++)
    await kube.create(serverClaims, newClaim(pool, ca));
}

async function follow({ kube }: Context, pool: NodePool, claim: ServerClaim): Promise<void> {
  const changed = Object.entries<unknown>(followedSpec(pool))
    .filter(([field, value]) => !sameJson(value, claim.spec[field as keyof ServerClaim["spec"]]))
    .map(([field, value]) => [field, value ?? null] as const);
  if (changed.length > 0) await kube.swap(serverClaims, claim, { spec: Object.fromEntries(changed) });
}

async function passOnSkipDrain({ kube }: Context, pool: NodePool, claim: ServerClaim): Promise<void> {
  const skips = ({ metadata }: NodePool | ServerClaim): boolean =>
    annotations.skipDrain in (metadata.annotations ?? {});
  if (skips(pool) && !skips(claim))
    await kube.patch(serverClaims, claim, { metadata: { annotations: { [annotations.skipDrain]: "" } } });
}

async function reconcile(context: Context, seen: NodePool, ca: string | undefined): Promise<void> {
  const { kube } = context;
  const isDeleted = seen.metadata.deletionTimestamp !== undefined;
  if (isDeleted && !hasFinalizer(seen, finalizers.nodePool)) return;
  if (isDeleted && !(await isDeliberate(context, seen)))
    return kube.removeFinalizer(nodePools, seen, finalizers.nodePool);
  if (isPaused(seen) || context.policy.observeOnly) return;
  const pool = isDeleted ? seen : await kube.addFinalizer(nodePools, seen, finalizers.nodePool);

  const { name } = pool.spec.imageRef;
  const image = context.images.get(name);
  const members = membersOf(context, pool, context.claims.byIndex("pool", keyOf(pool)), image, ca);
  await kube.updateStatus(nodePools, pool, poolStatus(pool, members, replicasOf(pool), imageFault(name, image)));
  for (const { claim, isLeaving, isPaused: isLeftAlone } of members) {
    if (!isLeftAlone) await (isLeaving ? passOnSkipDrain : follow)(context, pool, claim);
  }
  const { create, remove } = planPool(replicasOf(pool), members);
  if (create + remove.length > 0 || (isDeleted && members.length === 0)) await resize(context, pool);
}

/** The controller runs on the leader. */
export function pools(context: Context): { caches: Part[]; controller: Controller } {
  const cache = context.kube.cache(nodePools, {
    indexes: { image: ({ spec }) => [spec.imageRef.name], tenant: (pool) => [tenantKeyOf(pool) ?? []].flat() },
  });
  const tenants = context.kube.cache(tenantControlPlanes);
  const controller = context.controller({
    name: "node-pools",
    async reconcile(key) {
      const pool = cache.get(key);
      const tenantKey = pool && tenantKeyOf(pool);
      if (pool) await reconcile(context, pool, tenantKey === undefined ? undefined : caOf(tenants.get(tenantKey)));
    },
  });
  cache.onChange((now) => now && controller.enqueue(keyOf(now)));
  context.claims.onChange((...claims) => {
    for (const { namespace, labels } of claims.flatMap((claim) => claim?.metadata ?? [])) {
      const name = labels?.[nodePoolLabel];
      if (name) controller.enqueue(keyOf({ namespace, name }), gatherMs);
    }
  });
  context.images.onChange((now, before) => {
    for (const pool of cache.byIndex("image", (now ?? before)?.metadata.name ?? "")) controller.enqueue(keyOf(pool));
  });
  tenants.onChange((now, before) => {
    if (!now || caOf(now) === caOf(before)) return;
    for (const pool of cache.byIndex("tenant", keyOf(now))) controller.enqueue(keyOf(pool));
  });
  return { caches: [cache, tenants], controller };
}
