import { clusterAddons, environments, images, managedClusters, metalMachines, nodePools } from "@ingot/api";
import { serverBindings, serverClaims, serverClasses, servers, tenantControlPlanes } from "@ingot/api";
import type { Kind, KubeObject } from "@ingot/api";
import type { Timeline } from "@ingot/events";
import type { Cache, Client } from "@ingot/kube";
import type { Logger } from "@ingot/service";
import type { People } from "./access/people.ts";
import type { Boots } from "./boots.ts";

const shown = {
  ...{ servers, serverClasses, serverBindings, serverClaims, metalMachines, images, environments },
  ...{ managedClusters, tenantControlPlanes, nodePools, clusterAddons },
};

export type Caches = { [K in keyof typeof shown]: (typeof shown)[K] extends Kind<infer T> ? Cache<T> : never };

/** One copy serves everyone. Nothing leaves it but through `Sight`, which asks for the person's rights. */
export function cachesOf(kube: Client): Caches {
  const entries = Object.entries<Kind<KubeObject>>(shown);
  return Object.fromEntries(
    entries.map(([name, kind]) => [name, kube.cache(kind, { optional: kind !== servers })]),
  ) as unknown as Caches;
}

export interface Context {
  log: Logger;
  people: People;
  caches: Caches;
  timeline: Timeline;
  boots: Boots;
  stopping: AbortSignal;
}
