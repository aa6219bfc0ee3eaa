import { internalNameLabel, type KubeObject } from "@ingot/api";
import {
  type Csr,
  csrs,
  type EndpointSlice,
  endpointSlices,
  type Service,
  services,
  systemNamespace,
} from "@ingot/clusters";
import { type Cache, type Client, type ConfigMap, configMaps, type Node, nodes } from "@ingot/kube";

/** What is watched in one other cluster. None of it keeps anybody waiting for that cluster. */
export class Views {
  readonly client: Client;
  /** The UID of its kube-system, which is the same however the cluster is registered. */
  readonly id: string;
  readonly nodes: Cache<Node>;
  readonly csrs: Cache<Csr>;
  readonly services: Cache<Service>;
  readonly slices: Cache<EndpointSlice>;
  readonly hosts: Cache<ConfigMap>;
  readonly hostsName: string;

  constructor(client: Client, id: string, hostsName: string) {
    const optional = true;
    const inSystem = { optional, namespace: systemNamespace };
    this.client = client;
    this.id = id;
    this.hostsName = hostsName;
    this.nodes = client.cache(nodes, { optional, pageSize: 100 });
    this.csrs = client.cache(csrs, { optional });
    this.services = client.cache(services, { ...inSystem, labelSelector: internalNameLabel });
    this.slices = client.cache(endpointSlices, inSystem);
    this.hosts = client.cache(configMaps, { ...inSystem, fieldSelector: `metadata.name=${hostsName}` });
  }

  get all(): Pick<Cache<KubeObject>, "start" | "stop" | "lookAgain" | "stale" | "fault">[] {
    return [this.nodes, this.csrs, this.services, this.slices, this.hosts];
  }
}

/** Why these cannot be relied on. Undefined if they can. */
export function faultOf(...caches: Pick<Cache<KubeObject>, "stale" | "fault">[]): string | undefined {
  const stale = caches.find((cache) => cache.stale);
  return stale && (stale.fault ?? "Its objects are still being read");
}
