import { isIP } from "node:net";
import { apiAddressOf, nodeEndpointOf } from "@ingot/clusters";
import { formatHostPort, type HostPort, splitHostPort } from "@ingot/endpoint";
import { ApiError, type Draft } from "@ingot/kube";
import { ingresses, type Service } from "../kinds.ts";
import { Obstacle } from "../obstacle.ts";
import type { Pass } from "./pass.ts";

/** Inside the pod, whatever the Service's port is. */
export const apiPort = 6443;

export interface Exposure {
  clusterIP: string;
  /** For people, and for Cluster API. */
  endpoint: HostPort;
  /** HOST:PORT for its nodes. */
  nodeEndpoint: string;
  /** The Service's IP address as the tenant's pods see it. */
  advertised: string;
  /** Every name and address that leads to its API server. */
  hosts: string[];
}

function serviceOf(pass: Pass, clusterIP: string | undefined): Draft<Service> {
  const { controlPlane, networkProfile, addons } = pass.tenant.spec;
  const {
    serviceType: type,
    additionalMetadata,
    additionalPorts = [],
    allocateLoadBalancerNodePorts,
  } = controlPlane.service;
  const { address = "", allowAddressAsExternalIP, loadBalancerClass, loadBalancerSourceRanges } = networkProfile;
  const portOf = (name: string, port: number): object => ({
    ...{ name, port, protocol: "TCP", targetPort: name === "kube-apiserver" ? "https" : "agents" },
    nodePort: type === "NodePort" ? port : undefined,
  });
  const tunnel = addons?.konnectivity ? [portOf("konnectivity-server", addons.konnectivity.server.port)] : [];
  return {
    metadata: pass.metadata(pass.name, additionalMetadata),
    spec: {
      ...{
        type,
        clusterIP,
        selector: pass.selector,
        loadBalancerClass,
        loadBalancerSourceRanges,
        allocateLoadBalancerNodePorts,
      },
      ports: [portOf("kube-apiserver", networkProfile.port), ...tunnel, ...additionalPorts],
      externalIPs: allowAddressAsExternalIP ? [address] : undefined,
      loadBalancerIP: type === "LoadBalancer" && isIP(address) && !allowAddressAsExternalIP ? address : undefined,
    },
  };
}

/** One that was deleted comes back with its address if that is still free, since nodes may know no other. */
async function keepService(pass: Pass): Promise<Service> {
  const { services } = pass.context;
  const isMissing = !services.cache.get(pass.metadata(pass.name));
  const former = isMissing ? pass.tenant.status?.kubernetesResources?.service?.clusterIP : undefined;
  return pass.keep(services, serviceOf(pass, former)).catch((error: unknown) => {
    if (former && error instanceof ApiError && error.code === 422)
      return pass.keep(services, serviceOf(pass, undefined));
    throw error;
  });
}

async function keepIngress(pass: Pass): Promise<HostPort | undefined> {
  const { context, name, tenant } = pass;
  const { ingress } = tenant.spec.controlPlane;
  if (!ingress) {
    const present = context.ingresses.cache.get(pass.metadata(name));
    if (present) await context.kube.delete(ingresses, present);
    return undefined;
  }
  const endpoint = splitHostPort(ingress.hostname) ?? { host: ingress.hostname, port: 443 };
  const backend = { service: { name, port: { number: tenant.spec.networkProfile.port } } };
  const rules = [{ host: endpoint.host.toLowerCase(), http: { paths: [{ path: "/", pathType: "Prefix", backend }] } }];
  await pass.keep(context.ingresses, {
    metadata: pass.metadata(name, ingress.additionalMetadata),
    spec: { ingressClassName: ingress.ingressClassName, rules },
  });
  return endpoint;
}

/** Keeps the Service and the Ingress. The certificates need their addresses, so it throws until there is one. */
export async function keepExposure(pass: Pass): Promise<Exposure> {
  const { spec, metadata } = pass.tenant;
  const { address, advertiseAddress, port, certSANs = [], clusterDomain } = spec.networkProfile;
  const service = await keepService(pass);
  const byIngress = await keepIngress(pass);

  const { clusterIP = "" } = service.spec;
  const isBalanced = spec.controlPlane.service.serviceType === "LoadBalancer";
  const balancer = (isBalanced && service.status?.loadBalancer?.ingress) || [];
  const outside = [address, ...balancer.flatMap(({ ip, hostname }) => [ip, hostname])].filter(
    (each) => each !== undefined,
  );
  const advertised = advertiseAddress ?? outside.find((each) => isIP(each)) ?? (isBalanced ? undefined : clusterIP);
  if (advertised === undefined) {
    const remedy = "Check the cluster's load balancer. If it gives only a name, set networkProfile.advertiseAddress.";
    throw new Obstacle(
      "AddressPending",
      `Service ${metadata.name} has no IP address outside the cluster yet. ${remedy}`,
    );
  }
  const endpoint = byIngress ?? { host: outside[0] ?? (isBalanced ? advertised : clusterIP), port };
  const inside = [
    "kubernetes",
    "kubernetes.default",
    "kubernetes.default.svc",
    `kubernetes.default.svc.${clusterDomain}`,
  ];
  const hosts = [
    ...[
      endpoint.host,
      advertised,
      ...outside,
      ...certSANs,
      clusterIP,
      `${metadata.name}.${metadata.namespace ?? ""}.svc`,
    ],
    ...[...inside, apiAddressOf(spec.networkProfile), "localhost", "127.0.0.1"],
  ];
  const nodeEndpoint = nodeEndpointOf(spec, formatHostPort(endpoint));
  return { clusterIP, endpoint, nodeEndpoint, advertised, hosts: [...new Set(hosts)] };
}
