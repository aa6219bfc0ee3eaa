import { clusterAddons, managedClusters, nodePools, tenantControlPlanes } from "@ingot/api";
import type { ClusterAddon, NodePool, TenantControlPlane } from "@ingot/api";
import { keyOf, type Ref } from "@ingot/kube";
import { readinessOf } from "@ingot/operations";
import type {
  ClusterRow_AddonSchema,
  ClusterRow_ControlPlaneSchema,
  ClusterRow_PoolSchema,
  ClusterRowSchema,
} from "@ingot/proto/console";
import type { Sight } from "../access/sight.ts";
import { perObject, type Plain } from "./parts.ts";

type Row = Plain<typeof ClusterRowSchema>;

const violationsShown = 20;

function hostedPlaneOf(tenant: TenantControlPlane): Plain<typeof ClusterRow_ControlPlaneSchema> {
  const { version, controlPlaneEndpoint: endpoint, replicas, readyReplicas, storage } = tenant.status ?? {};
  return {
    readiness: readinessOf(tenant),
    version,
    endpoint,
    replicas,
    readyReplicas,
    dataStore: storage?.dataStoreName,
  };
}

const poolOf = perObject((pool: NodePool): Plain<typeof ClusterRow_PoolSchema> => ({
  name: pool.metadata.name,
  readiness: readinessOf(pool),
  replicas: pool.spec.replicas,
  readyReplicas: pool.status?.readyReplicas,
  serverClass: pool.spec.serverClassRef.name,
  image: pool.spec.imageRef.name,
}));

const addonOf = perObject((addon: ClusterAddon): Plain<typeof ClusterRow_AddonSchema> => ({
  name: keyOf({ namespace: addon.metadata.namespace, name: addon.spec.addonRef.name }),
  readiness: readinessOf(addon),
  objects: addon.status?.objects,
  violationCount: addon.status?.violationCount,
  violations: addon.status?.violations?.slice(0, violationsShown),
}));

export async function lookAtClusters(sight: Sight): Promise<{ rows: Row[]; notes: string[] }> {
  const rows = new Map<string, Row>();
  function rowFor(kind: string, { namespace, name }: Ref): Row {
    const key = `${kind}/${keyOf({ namespace, name })}`;
    const row = rows.get(key) ?? { key, kind, namespace, name, pools: [], addons: [] };
    rows.set(key, row);
    return row;
  }
  for (const tenant of (await sight.visible(tenantControlPlanes)) ?? []) {
    rowFor(tenant.kind, tenant.metadata).controlPlane = hostedPlaneOf(tenant);
  }
  for (const cluster of (await sight.visible(managedClusters)) ?? []) {
    const { kind, metadata, spec, status } = cluster;
    rowFor(kind, metadata).controlPlane = {
      readiness: readinessOf(cluster),
      version: status?.version,
      endpoint: spec.nodeEndpoint,
    };
  }
  for (const pool of (await sight.visible(nodePools)) ?? []) {
    const { kind, name } = pool.spec.clusterRef;
    rowFor(kind, { namespace: pool.metadata.namespace, name }).pools?.push(poolOf(pool));
  }
  for (const addon of (await sight.visible(clusterAddons)) ?? []) {
    rowFor(addon.spec.clusterRef.kind, addon.spec.clusterRef).addons?.push(addonOf(addon));
  }
  return { rows: [...rows.values()], notes: sight.notes };
}
