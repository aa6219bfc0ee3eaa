import { isIP } from "node:net";
import { type Client, configMaps } from "@ingot/kube";
import type { WantedNode } from "@ingot/lifecycle";
import { parse } from "yaml";
import type { RemoteCluster } from "./clients.ts";
import { services, systemNamespace as namespace } from "./kinds.ts";

type Json = Record<string, unknown>;

const caFile = "/etc/kubernetes/pki/ca.crt";
const clientFile = "/var/lib/kubelet/pki/kubelet-client-current.pem";

/** JSON is YAML in which no text can be read as anything else. */
const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
const objectOf = (value: unknown): Json => (typeof value === "object" && !Array.isArray(value) ? { ...value } : {});

async function dataOf(cluster: Client, name: string, key: string): Promise<string | undefined> {
  return (await cluster.get(configMaps, { namespace, name }))?.data?.[key];
}

/** What kubeadm has left for nodes, or else the little that can be told. */
async function clusterDefaults(cluster: Client): Promise<Json> {
  const shared = await dataOf(cluster, "kubelet-config", "kubelet");
  if (shared) return objectOf(parse(shared, { logLevel: "error" }));
  const dns = await cluster.get(services, { namespace, name: "kube-dns" });
  return { cgroupDriver: "systemd", clusterDomain: "cluster.local", clusterDNS: dns?.spec?.clusterIPs };
}

/** A kubelet's config and kubeconfig, by the names under which the first boot looks for them. */
export async function kubeletFiles(
  { client, endpoint }: RemoteCluster,
  node: WantedNode,
  settings: object | undefined,
): Promise<Record<string, string>> {
  const [defaults, serverCa, clientCa] = await Promise.all([
    clusterDefaults(client),
    endpoint.ca ?? dataOf(client, "kube-root-ca.crt", "ca.crt"),
    dataOf(client, "extension-apiserver-authentication", "client-ca-file"),
  ]);
  const chosen: Json = { ...defaults, ...settings };
  const config = {
    ...chosen,
    apiVersion: "kubelet.config.k8s.io/v1beta1",
    kind: "KubeletConfiguration",
    authentication: { ...objectOf(chosen.authentication), x509: { clientCAFile: caFile } },
    rotateCertificates: true,
    serverTLSBootstrap: true,
    providerID: node.providerId,
    registerWithTaints: node.taints,
  };
  const cluster = {
    server: endpoint.server,
    "certificate-authority-data": serverCa && Buffer.from(serverCa).toString("base64"),
    "tls-server-name": endpoint.serverName,
  };
  const kubeconfig = {
    ...{ apiVersion: "v1", kind: "Config", "current-context": "node" },
    clusters: [{ name: "cluster", cluster }],
    users: [{ name: "node", user: { "client-certificate": clientFile, "client-key": clientFile } }],
    contexts: [{ name: "node", context: { cluster: "cluster", user: "node" } }],
  };
  // A Node's name needs no quoting, and nor does an address.
  const flags = [
    `--hostname-override=${node.name}`,
    ...(isIP(node.staticAddress ?? "") ? [`--node-ip=${node.staticAddress ?? ""}`] : []),
  ];
  return {
    "ca.crt": clientCa ?? serverCa ?? "",
    "config.yaml": json(config),
    "kubelet.conf": json(kubeconfig),
    "ingot.env": `INGOT_KUBELET_ARGS="${flags.join(" ")}"\n`,
  };
}
