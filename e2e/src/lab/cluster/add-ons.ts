import { DNS_ADDRESS } from "./addresses.ts";
import { supportImage } from "./images.ts";

const metadata = { namespace: "kube-system", name: "coredns" };
const labels = { app: "coredns" };

const binding = (role: string, subject: { kind: string; name: string; namespace?: string }): object => ({
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind: "ClusterRoleBinding",
  metadata: { name: `lab-${subject.name}` },
  roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: role },
  subjects: [subject],
});

const corednsPod = {
  serviceAccountName: metadata.name,
  dnsPolicy: "Default",
  containers: [
    {
      name: "coredns",
      image: supportImage("coredns"),
      args: ["-conf", "/etc/coredns/Corefile"],
      resources: { requests: { cpu: "100m" } },
      readinessProbe: { httpGet: { path: "/ready", port: 8181 }, periodSeconds: 1, timeoutSeconds: 10 },
      volumeMounts: [{ name: "config", mountPath: "/etc/coredns" }],
    },
  ],
  volumes: [{ name: "config", configMap: { name: metadata.name } }],
};

/** What an installer adds to a bare cluster: DNS, and leave for the API server to fetch logs and run commands. */
export const addOns = {
  apiVersion: "v1",
  kind: "List",
  items: [
    binding("system:kubelet-api-admin", { kind: "User", name: "kube-apiserver-kubelet-client" }),
    binding("view", { kind: "ServiceAccount", ...metadata }),
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata,
      data: { Corefile: ".:53 {\n  ready\n  kubernetes cluster.local in-addr.arpa\n}\n" },
    },
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata,
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: corednsPod } },
    },
    {
      apiVersion: "v1",
      kind: "Service",
      metadata,
      spec: {
        clusterIP: DNS_ADDRESS,
        selector: labels,
        ports: ["UDP", "TCP"].map((protocol) => ({ name: protocol.toLowerCase(), protocol, port: 53 })),
      },
    },
  ],
};
