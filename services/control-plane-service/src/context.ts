import {
  capiClusters,
  capiVersions,
  type CapiCluster,
  capiOwnerOf,
  tenantControlPlanes,
  tenantLabel,
} from "@ingot/api";
import type { TenantControlPlane } from "@ingot/api";
import { type Cache, keyOf, type Secret, secrets } from "@ingot/kube";
import type { Service as Runtime } from "@ingot/service";
import type { Settings } from "./flags.ts";
import { Keeper } from "./keeper.ts";
import { type Deployment, deployments, ingresses, type Opaque, type Service, services } from "./kinds.ts";
import { type Meters, metersOf } from "./metrics.ts";
import { Stores } from "./stores/stores.ts";
import { storesOf } from "./tenant/record.ts";

/** What the reconcilers share. */
export interface Context extends Pick<Runtime<Settings>, "flags" | "kube" | "log" | "recorder" | "controller"> {
  tenants: Cache<TenantControlPlane, "store" | "cluster">;
  stores: Stores;
  /** These four hold only what runs tenants. */
  secrets: Cache<Secret>;
  services: Keeper<Service>;
  ingresses: Keeper<Opaque>;
  deployments: Keeper<Deployment>;
  /** Empty while Cluster API is not installed. */
  clusters: Cache<CapiCluster>;
  meters: Meters;
}

export function clusterKeyOf(tenant: TenantControlPlane): string | undefined {
  const owner = capiOwnerOf(tenant, "Cluster");
  return owner && keyOf({ namespace: tenant.metadata.namespace, name: owner.name });
}

export function createContext({ flags, kube, log, recorder, controller, metrics }: Runtime<Settings>): Context {
  const own = { labelSelector: tenantLabel };
  const tenants = kube.cache(tenantControlPlanes, {
    indexes: { store: storesOf, cluster: (tenant) => [clusterKeyOf(tenant) ?? []].flat() },
  });
  const stores = new Stores(kube);
  return {
    ...{ flags, kube, log, recorder, controller, tenants, stores },
    secrets: kube.cache(secrets, own),
    services: new Keeper(kube, kube.cache(services, own)),
    ingresses: new Keeper(kube, kube.cache(ingresses, own)),
    deployments: new Keeper(kube, kube.cache(deployments, own)),
    clusters: kube.cache(capiClusters(capiVersions[0]), { optional: true, foreign: true, versions: capiVersions }),
    meters: metersOf(metrics, tenants, stores.objects),
  };
}
