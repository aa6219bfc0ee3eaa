import type { TenantControlPlane } from "@ingot/api";
import { renderConfig } from "@ingot/machine-config";
import { dnsAddressesOf } from "./tenants.ts";

/** The KubeletConfiguration that a tenant's nodes start from, or why its patches fail. */
export function tenantKubeletConfig({
  kubernetes,
  networkProfile,
}: TenantControlPlane["spec"]): { text: string } | { fault: string } {
  const { cgroupfs = "systemd", configurationJSONPatches: configPatches } = kubernetes.kubelet;
  const config = {
    apiVersion: "kubelet.config.k8s.io/v1beta1",
    kind: "KubeletConfiguration",
    authentication: {
      anonymous: { enabled: false },
      webhook: { enabled: true },
      x509: { clientCAFile: "/etc/kubernetes/pki/ca.crt" },
    },
    authorization: { mode: "Webhook" },
    cgroupDriver: cgroupfs,
    clusterDNS: dnsAddressesOf(networkProfile),
    clusterDomain: networkProfile.clusterDomain,
    healthzBindAddress: "127.0.0.1",
    healthzPort: 10_248,
    rotateCertificates: true,
    staticPodPath: "/etc/kubernetes/manifests",
  };
  const bytes = Buffer.from(JSON.stringify(config, undefined, 2));
  const rendering = renderConfig({ label: "the KubeletConfiguration", bytes }, [{ label: "kubelet", configPatches }]);
  if (rendering.ok) return { text: Buffer.from(rendering.config).toString() };
  return { fault: rendering.message.replace("kubelet: configPatches", "configurationJSONPatches") };
}
