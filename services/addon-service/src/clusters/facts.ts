import { podRangesOf, serviceRangesOf } from "@ingot/clusters";
import { type Cluster, facesOf } from "./directory.ts";

/** What `${cluster.KEY}` stands for. A key is undefined if the cluster's objects do not say. */
export type Facts = Record<string, string | string[] | undefined>;

function networkOf({ tenant, capi, managed }: Cluster): { pods?: string[]; services?: string[]; domain?: string } {
  if (tenant) {
    const profile = tenant.spec.networkProfile;
    return { pods: podRangesOf(profile), services: serviceRangesOf(profile), domain: profile.clusterDomain };
  }
  if (managed) {
    const { podRanges: pods, serviceRanges: services, domain } = managed.spec.network ?? {};
    return { pods, services, domain };
  }
  const { pods, services, serviceDomain: domain } = capi?.spec?.clusterNetwork ?? {};
  return { pods: pods?.cidrBlocks, services: services?.cidrBlocks, domain };
}

/** `endpoint` is the URL by which its nodes reach it. */
export function factsOf(cluster: Cluster, endpoint: string): Facts {
  const { hostname, port } = new URL(endpoint);
  const { pods, services, domain = "cluster.local" } = networkOf(cluster);
  const labels = facesOf(cluster).flatMap(({ metadata }) => Object.entries(metadata.labels ?? {}));
  return {
    ...cluster.ref,
    ...{ endpoint, host: hostname.replace(/^\[|\]$/g, ""), port: port || "443", domain },
    ...{ podRange: pods?.[0], podRanges: pods?.length ? pods : undefined },
    ...{ serviceRange: services?.[0], serviceRanges: services?.length ? services : undefined },
    ...Object.fromEntries(labels.map(([key, value]) => [`labels.${key}`, value])),
  };
}
