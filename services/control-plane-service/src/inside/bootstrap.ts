import { isIPv6 } from "node:net";
import type { TenantControlPlane } from "@ingot/api";
import { endpointSlices, podRangesOf, serviceRangesOf } from "@ingot/clusters";
import { tenantKubeletConfig } from "@ingot/clusters/kubelet-config";
import { configMaps } from "@ingot/kube";
import { clusterRoles, endpoints } from "../kinds.ts";
import { Obstacle } from "../obstacle.ts";
import { minorOf, versionOf } from "../programs.ts";
import type { Exposure } from "../tenant/exposure.ts";
import { kubeconfigOf } from "../tenant/kubeconfig.ts";
import { users } from "../users.ts";
import { binding, group, readers, user, type Wanted, wanted } from "./wanted.ts";

/** kubeadm reads YAML, which JSON is. */
function clusterConfiguration({ metadata, spec }: TenantControlPlane, registry: string, endpoint: string): string {
  const { networkProfile } = spec;
  const configuration = {
    apiVersion: `kubeadm.k8s.io/${minorOf(spec) >= 31 ? "v1beta4" : "v1beta3"}`,
    kind: "ClusterConfiguration",
    clusterName: metadata.name,
    kubernetesVersion: versionOf(spec),
    controlPlaneEndpoint: endpoint,
    imageRepository: registry,
    networking: {
      dnsDomain: networkProfile.clusterDomain,
      podSubnet: podRangesOf(networkProfile).join(),
      serviceSubnet: serviceRangesOf(networkProfile).join(),
    },
  };
  return JSON.stringify(configuration, undefined, 2);
}

/** Where the Service `kubernetes` leads. */
function apiEndpoints(address: string, port: number): Wanted[] {
  const ports = [{ name: "https", port, protocol: "TCP" }];
  const slice = {
    addressType: isIPv6(address) ? "IPv6" : "IPv4",
    endpoints: [{ addresses: [address], conditions: { ready: true } }],
    ports,
  };
  const at = (labels: Record<string, string>): { namespace: string; labels: typeof labels } => ({
    namespace: "default",
    labels,
  });
  return [
    wanted(endpointSlices, "kubernetes", slice, at({ "kubernetes.io/service-name": "kubernetes" })),
    wanted(
      endpoints,
      "kubernetes",
      { subsets: [{ addresses: [{ ip: address }], ports }] },
      at({ "endpointslice.kubernetes.io/skip-mirror": "true" }),
    ),
  ];
}

/** What `kubeadm init` leaves in a cluster for its administrators, and for nodes that join, under the same names. */
export function bootstrapObjects(
  tenant: TenantControlPlane,
  registry: string,
  exposure: Exposure,
  bundle: string,
): Wanted[] {
  const kubelet = tenantKubeletConfig(tenant.spec);
  if ("fault" in kubelet) throw new Obstacle("PatchFailed", kubelet.fault);
  const [joining, nodes] = [group(users.joining), group("system:nodes")];
  const requests = "system:certificates.k8s.io:certificatesigningrequests";
  const ClusterConfiguration = clusterConfiguration(tenant, registry, exposure.nodeEndpoint);
  return [
    wanted(configMaps, "kubeadm-config", { data: { ClusterConfiguration } }),
    wanted(configMaps, "kubelet-config", { data: { kubelet: kubelet.text } }),
    wanted(
      configMaps,
      "cluster-info",
      { data: { kubeconfig: kubeconfigOf("", exposure.nodeEndpoint, bundle) } },
      { namespace: "kube-public" },
    ),
    ...apiEndpoints(exposure.advertised, tenant.spec.networkProfile.port),
    ...readers("kubeadm:nodes-kubeadm-config", "kubeadm-config", [joining, nodes]),
    ...readers("kubeadm:kubelet-config", "kubelet-config", [joining, nodes]),
    ...readers("kubeadm:bootstrap-signer-clusterinfo", "cluster-info", [user("system:anonymous")], "kube-public"),
    wanted(clusterRoles, "kubeadm:get-nodes", { rules: [{ apiGroups: [""], resources: ["nodes"], verbs: ["get"] }] }),
    binding("kubeadm:get-nodes", "kubeadm:get-nodes", joining),
    binding("kubeadm:kubelet-bootstrap", "system:node-bootstrapper", joining),
    binding("kubeadm:node-autoapprove-bootstrap", `${requests}:nodeclient`, joining),
    binding("kubeadm:node-autoapprove-certificate-rotation", `${requests}:selfnodeclient`, nodes),
    binding("kubeadm:apiserver-kubelet-client", "system:kubelet-api-admin", user(users.kubeletClient)),
    binding(users.admins, "cluster-admin", group(users.admins)),
  ];
}
