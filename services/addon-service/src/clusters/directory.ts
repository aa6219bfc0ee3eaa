import { type CapiCluster, capiClusters, capiOwnerOf, capiVersions, type ClusterKind } from "@ingot/api";
import { type KubeObject, type ManagedCluster, managedClusters } from "@ingot/api";
import { adminKubeconfigSecret, type TenantControlPlane, tenantControlPlanes } from "@ingot/api";
import { clusterKey, type ClusterRef, parseClusterKey } from "@ingot/clusters";
import { type Cache, type Client, keyOf, sameJson } from "@ingot/kube";
import { isPaused } from "@ingot/lifecycle";

/** A Cluster API Cluster and the TenantControlPlane that it owns are one cluster, so neither is a way round a policy. */
export interface Cluster {
  ref: ClusterRef;
  capi?: CapiCluster | undefined;
  tenant?: TenantControlPlane | undefined;
  managed?: ManagedCluster | undefined;
}

export const refOf = ({ kind, metadata: { namespace = "", name } }: KubeObject): ClusterRef => ({
  kind: kind as ClusterKind,
  namespace,
  name,
});

/** The objects by which it can be selected. */
export const facesOf = ({ tenant, capi, managed }: Cluster): KubeObject[] =>
  [tenant, capi, managed].filter((face) => face !== undefined);

export const isClusterPaused = (cluster: Cluster): boolean =>
  cluster.capi?.spec?.paused === true || facesOf(cluster).some(isPaused);

export const describeCluster = ({ kind, namespace, name }: ClusterRef): string => `${kind} ${namespace}/${name}`;

function ownerKeysOf(object: KubeObject): string[] {
  const owner = object.kind === tenantControlPlanes.kind && capiOwnerOf(object, "Cluster");
  return owner ? [clusterKey({ ...refOf(object), kind: "Cluster", name: owner.name })] : [];
}

const keysOf = (object: KubeObject): string[] => [clusterKey(refOf(object)), ...ownerKeysOf(object)];

/** Statuses change often, and add-ons depend on little of them. */
function whatMatters(object: KubeObject | undefined): unknown {
  const { generation, labels, annotations, ownerReferences, deletionTimestamp } = object?.metadata ?? {};
  const { initialized, controlPlaneEndpoint } = (object as TenantControlPlane | undefined)?.status ?? {};
  return { generation, labels, annotations, ownerReferences, deletionTimestamp, initialized, controlPlaneEndpoint };
}

/** Every cluster that can have add-ons, by `clusterKey`. */
export class Directory {
  readonly capi: Cache<CapiCluster, "secret">;
  readonly tenants: Cache<TenantControlPlane, "secret" | "owner">;
  readonly managed: Cache<ManagedCluster, "secret">;
  readonly #kube: Client;

  constructor(kube: Client) {
    const secret = ({ metadata: { namespace } }: KubeObject, name: string): string[] => [keyOf({ namespace, name })];
    this.#kube = kube;
    this.capi = kube.cache(capiClusters(capiVersions[0]), {
      ...{ optional: true, foreign: true, versions: capiVersions },
      indexes: { secret: (each) => secret(each, `${each.metadata.name}-kubeconfig`) },
    });
    this.tenants = kube.cache(tenantControlPlanes, {
      indexes: { owner: ownerKeysOf, secret: (each) => secret(each, adminKubeconfigSecret(each.metadata.name)) },
    });
    this.managed = kube.cache(managedClusters, {
      indexes: { secret: (each) => secret(each, each.spec.kubeconfigSecretRef.name) },
    });
  }

  get caches(): (Directory["capi"] | Directory["tenants"] | Directory["managed"])[] {
    return [this.capi, this.tenants, this.managed];
  }

  /** Undefined also for one that is being deleted. */
  get(key: string): Cluster | undefined {
    const ref = parseClusterKey(key);
    const cluster: Cluster = { ref };
    if (ref.kind === "ManagedCluster") cluster.managed = this.managed.get(ref);
    else if (ref.kind === "TenantControlPlane") cluster.tenant = this.tenants.get(ref);
    else [cluster.capi, cluster.tenant] = [this.capi.get(ref), this.tenants.byIndex("owner", key)[0]];
    const own = facesOf(cluster).find(({ kind }) => kind === ref.kind);
    return own && !own.metadata.deletionTimestamp && ownerKeysOf(own).length === 0 ? cluster : undefined;
  }

  /** True also of a TenantControlPlane that goes by its Cluster's key. */
  has(key: string): boolean {
    const ref = parseClusterKey(key);
    return this.caches.some((cache) => cache.kind.kind === ref.kind && cache.get(ref) !== undefined);
  }

  /** While Cluster API's kind cannot be listed, its Clusters are absent from the cache and are not gone. */
  async isOnlyUnseen(key: string): Promise<boolean> {
    const ref = parseClusterKey(key);
    if (ref.kind !== "Cluster" || this.capi.synced) return false;
    const found = await Promise.all(capiVersions.map((version) => this.#kube.get(capiClusters(version), ref)));
    return found.some((each) => each !== undefined);
  }

  keys(): string[] {
    return this.caches.flatMap((cache) => cache.values().map((each) => clusterKey(refOf(each))));
  }

  /** The clusters whose kubeconfig is in this Secret. */
  usersOf(secret: KubeObject): string[] {
    return this.caches.flatMap((cache) => cache.byIndex("secret", keyOf(secret)).flatMap(keysOf));
  }

  onChange(handler: (key: string) => void): void {
    for (const cache of this.caches) {
      cache.onChange((now, before) => {
        if (sameJson(whatMatters(now), whatMatters(before))) return;
        for (const key of new Set([now, before].flatMap((each) => (each ? keysOf(each) : [])))) handler(key);
      });
    }
  }

  /** Brings the caches up to date with what the API server has of this cluster. */
  async refresh({ capi, tenant, managed }: Cluster): Promise<void> {
    await Promise.all([
      capi && this.#kube.get(this.capi.kind, capi),
      tenant && this.#kube.get(tenantControlPlanes, tenant),
      managed && this.#kube.get(managedClusters, managed),
    ]);
  }
}
