import type { TenantControlPlane } from "@ingot/api";
import { dnsAddressesOf } from "@ingot/clusters";
import { configMaps } from "@ingot/kube";
import { clusterRoles, deployments, services } from "../kinds.ts";
import { confinedListener, orElse, unprivileged } from "../programs.ts";
import { account, binding, critical, serviceAccount, type Wanted, wanted, workload } from "./wanted.ts";

const version = "v1.12.1";
const [name, app] = ["coredns", "kube-dns"];

/** The controller puts the names of nodes into the key `hosts` of the same ConfigMap. */
const corefile = (domain: string): string => `.:53 {
    errors
    health {
        lameduck 5s
    }
    ready
    hosts /etc/coredns/hosts {
        fallthrough
    }
    kubernetes ${domain} in-addr.arpa ip6.arpa {
        pods insecure
        fallthrough in-addr.arpa ip6.arpa
    }
    prometheus :9153
    forward . /etc/resolv.conf
    cache 30
    loop
    reload
    loadbalance
}
`;

const ports = [
  { name: "dns", port: 53, protocol: "UDP" },
  { name: "dns-tcp", port: 53, protocol: "TCP" },
  { name: "metrics", port: 9153, protocol: "TCP" },
];

function podOf(image: string): object {
  const container = {
    ...{ name, image, args: ["-conf", "/etc/coredns/Corefile"], securityContext: confinedListener },
    ports: ports.map(({ port, ...rest }) => ({ ...rest, containerPort: port })),
    resources: { requests: { cpu: "100m", memory: "70Mi" }, limits: { memory: "170Mi" } },
    livenessProbe: { httpGet: { path: "/health", port: 8080 }, initialDelaySeconds: 60, timeoutSeconds: 5 },
    readinessProbe: { httpGet: { path: "/ready", port: 8181 }, timeoutSeconds: 5 },
    volumeMounts: [{ name: "config", mountPath: "/etc/coredns", readOnly: true }],
  };
  const labelSelector = { matchLabels: { "k8s-app": app } };
  return {
    ...{
      serviceAccountName: name,
      priorityClassName: "system-cluster-critical",
      dnsPolicy: "Default",
      tolerations: [critical],
    },
    // A user other than root gets a capability only from the program's file, which a rebuilt image may lack.
    securityContext: { ...unprivileged, sysctls: [{ name: "net.ipv4.ip_unprivileged_port_start", value: "53" }] },
    topologySpreadConstraints: [
      { maxSkew: 1, topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "ScheduleAnyway", labelSelector },
    ],
    containers: [container],
    volumes: [{ name: "config", configMap: { name } }],
  };
}

export function corednsObjects({ spec }: TenantControlPlane, registry: string): Wanted[] {
  const { imageRepository, imageTag } = spec.addons?.coreDNS ?? {};
  const image = `${orElse(imageRepository, `${registry}/coredns`)}/coredns:${orElse(imageTag, version)}`;
  const labels = { "k8s-app": app };
  const verbs = ["list", "watch"];
  const rules = [
    { apiGroups: [""], resources: ["endpoints", "services", "pods", "namespaces"], verbs },
    { apiGroups: ["discovery.k8s.io"], resources: ["endpointslices"], verbs },
  ];
  const clusterIPs = dnsAddressesOf(spec.networkProfile);
  const addresses = {
    ...{
      clusterIP: clusterIPs[0],
      clusterIPs,
      ipFamilies: clusterIPs.map((each) => (each.includes(":") ? "IPv6" : "IPv4")),
    },
    ipFamilyPolicy: clusterIPs.length > 1 ? "RequireDualStack" : "SingleStack",
  };
  return [
    serviceAccount(name),
    wanted(clusterRoles, "system:coredns", { rules }),
    binding("system:coredns", "system:coredns", account(name)),
    wanted(configMaps, name, { data: { Corefile: corefile(spec.networkProfile.clusterDomain) } }),
    wanted(deployments, name, { spec: { replicas: 2, ...workload(app, podOf(image)) } }, { labels }),
    wanted(services, app, { spec: { ...addresses, selector: labels, ports } }, { labels }),
  ];
}
