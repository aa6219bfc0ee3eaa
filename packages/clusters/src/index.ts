export { checkCsr, decideCsr, signers, signInCluster, type CertificateUse } from "./certificates.ts";
export { ClusterClients, clusterKey, clusterOf, ClusterUnavailable, parseClusterKey } from "./clients.ts";
export type { ClusterRef, RemoteCluster } from "./clients.ts";
export { hostEntries, withHosts } from "./hosts.ts";
export * from "./kinds.ts";
export { kubeletFiles } from "./kubelet-files.ts";
export { isNodeReady, nodeChanges } from "./nodes.ts";
export { firstFreeRange } from "./pod-ranges.ts";
export * from "./tenants.ts";
