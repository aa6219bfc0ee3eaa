import type { TenantControlPlane } from "@ingot/api";
import { registryOf } from "../programs.ts";
import type { Authority } from "../tenant/authority.ts";
import type { Exposure } from "../tenant/exposure.ts";
import { bootstrapObjects } from "./bootstrap.ts";
import { corednsObjects } from "./coredns.ts";
import { konnectivityObjects } from "./konnectivity.ts";
import { kubeProxyObjects } from "./kube-proxy.ts";
import type { Wanted } from "./wanted.ts";

export interface Contents {
  present: Wanted[];
  /** Of add-ons that are off. They go by name, since a copy that somebody has made has Ingot's label too. */
  absent: Wanted[];
  /** Set after a rotation: the only CA that the tenant may still publish as trusted for clients. */
  clientCa: string | undefined;
}

export function insideObjects(
  tenant: TenantControlPlane,
  defaultRegistry: string,
  exposure: Exposure,
  authority: Authority,
): Contents {
  const { coreDNS, kubeProxy, konnectivity } = tenant.spec.addons ?? {};
  const registry = registryOf(tenant.spec, defaultRegistry);
  const dns = corednsObjects(tenant, registry);
  const proxy = kubeProxyObjects(tenant, registry, exposure.nodeEndpoint);
  const agents = (mode?: string): Wanted[] => konnectivityObjects(tenant, registry, exposure.advertised, mode);
  const present = [
    ...bootstrapObjects(tenant, registry, exposure, authority.bundle),
    ...(coreDNS ? dns : []),
    ...(kubeProxy ? proxy : []),
    ...(konnectivity ? agents(konnectivity.agent.mode) : []),
  ];
  const isPresent = (one: Wanted): boolean =>
    present.some(({ kind, manifest }) => kind === one.kind && manifest.metadata.name === one.manifest.metadata.name);
  const absent = [...dns, ...proxy, ...agents()].filter((each) => !isPresent(each));
  return { present, absent, clientCa: authority.code && !authority.step ? authority.bundle : undefined };
}
