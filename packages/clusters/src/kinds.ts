import type { Kind, KubeObject } from "@ingot/api";

export interface Pod extends KubeObject {
  status?: { phase?: string };
}

export interface Service extends KubeObject {
  spec?: { clusterIPs?: string[] };
}

export interface EndpointSlice extends KubeObject {
  endpoints?: { addresses: string[]; conditions?: { ready?: boolean } }[] | null;
}

export interface Csr extends KubeObject {
  spec: { request: string; signerName: string; usages?: string[]; username?: string };
  status?: { certificate?: string; conditions?: { type: string; message?: string }[] };
}

/** Only those who run the cluster can write there. */
export const systemNamespace = "kube-system";

const core = { group: "", version: "v1", namespaced: true };

export const pods: Kind<Pod> = { ...core, kind: "Pod", plural: "pods" };
export const services: Kind<Service> = { ...core, kind: "Service", plural: "services" };
export const endpointSlices: Kind<EndpointSlice> = {
  ...core,
  group: "discovery.k8s.io",
  kind: "EndpointSlice",
  plural: "endpointslices",
};
export const csrs: Kind<Csr> = {
  group: "certificates.k8s.io",
  version: "v1",
  kind: "CertificateSigningRequest",
  plural: "certificatesigningrequests",
  namespaced: false,
};
