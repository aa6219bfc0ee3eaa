import type { TenantControlPlane } from "@ingot/api";
import { podRangesOf, serviceRangesOf } from "@ingot/clusters";
import type { Arguments } from "../programs.ts";
import { users } from "../users.ts";
import { apiPort } from "./exposure.ts";
import type { Place } from "./storage.ts";

type Spec = TenantControlPlane["spec"];

/** Where each container finds the files of its Secrets. */
export const filesDir = "/etc/kubernetes/pki";
export const socketDir = "/run/konnectivity";
export const egressFile = "/etc/kubernetes/egress/config.json";

const file = (name: string): string => `${filesDir}/${name}`;
const kineAddress = "127.0.0.1:2379";
const socket = `${socketDir}/server.sock`;

function storeArguments({ settings, tenancy }: Place): Arguments {
  // kine compacts only when it is asked to, whereas a shared etcd must not be compacted by any one tenant.
  if (settings.driver !== "etcd") return { "etcd-servers": `http://${kineAddress}` };
  return {
    "etcd-servers": settings.endpoints.map((each) => `https://${each}`).join(),
    "etcd-prefix": `/${tenancy.schema}`,
    "etcd-compaction-interval": 0,
    ...{
      "etcd-cafile": file("store/ca.crt"),
      "etcd-certfile": file("store/tls.crt"),
      "etcd-keyfile": file("store/tls.key"),
    },
  };
}

export function apiServerArguments(spec: Spec, place: Place, advertised: string): Arguments {
  const { kubernetes, networkProfile, addons } = spec;
  return {
    ...storeArguments(place),
    "secure-port": apiPort,
    "advertise-address": advertised,
    // Every replica has that one address, and each that stops would take it out of the Service `kubernetes`.
    "endpoint-reconciler-type": "none",
    "service-cluster-ip-range": serviceRangesOf(networkProfile).join(),
    "allow-privileged": true,
    "authorization-mode": "Node,RBAC",
    "enable-admission-plugins": [...new Set(["NodeRestriction", ...(kubernetes.admissionControllers ?? [])])].join(),
    "enable-bootstrap-token-auth": true,
    "client-ca-file": file("bundle.crt"),
    "tls-cert-file": file("apiserver.crt"),
    "tls-private-key-file": file("apiserver.key"),
    "kubelet-client-certificate": file("apiserver-kubelet-client.crt"),
    "kubelet-client-key": file("apiserver-kubelet-client.key"),
    "kubelet-preferred-address-types": kubernetes.kubelet.preferredAddressTypes.join(),
    "proxy-client-cert-file": file("front-proxy-client.crt"),
    "proxy-client-key-file": file("front-proxy-client.key"),
    "requestheader-client-ca-file": file("front-proxy-ca.crt"),
    "requestheader-allowed-names": users.frontProxy,
    "requestheader-username-headers": "X-Remote-User",
    "requestheader-group-headers": "X-Remote-Group",
    "requestheader-extra-headers-prefix": "X-Remote-Extra-",
    "service-account-issuer": `https://kubernetes.default.svc.${networkProfile.clusterDomain}`,
    "service-account-key-file": file("sa.pub"),
    "service-account-signing-key-file": file("sa.key"),
    // From here, the tenant's cluster IPs lead nowhere, or to the Services of the cluster that hosts it.
    "enable-aggregator-routing": addons?.konnectivity ? undefined : true,
    "egress-selector-config-file": addons?.konnectivity && egressFile,
    // It serves until the Service has dropped it, and then does not wait a minute for watches.
    "shutdown-delay-duration": "3s",
    "shutdown-watch-termination-grace-period": "2s",
    profiling: false,
  };
}

/** The lookup would end a program that is up before its API server. */
function clientArguments(kubeconfig: string): Arguments {
  return {
    kubeconfig: file(kubeconfig),
    "authentication-kubeconfig": file(kubeconfig),
    "authorization-kubeconfig": file(kubeconfig),
    "authentication-skip-lookup": true,
    "client-ca-file": file("bundle.crt"),
    profiling: false,
  };
}

/** The default sizes, a /24 and a /64, end the program if the range is smaller, or has more than 65,536 of the latter. */
function nodeMaskOf(range: string): [flag: string, length: number | undefined] {
  const length = Number(range.split("/")[1]);
  if (!range.includes(":")) return ["node-cidr-mask-size-ipv4", length > 24 ? length : undefined];
  return ["node-cidr-mask-size-ipv6", length < 48 ? length + 16 : length > 64 ? Math.min(length + 8, 128) : undefined];
}

export function controllerManagerArguments({ metadata, spec }: TenantControlPlane): Arguments {
  return {
    ...clientArguments("controller-manager.conf"),
    "cluster-name": metadata.name,
    controllers: "*,bootstrapsigner,tokencleaner",
    "use-service-account-credentials": true,
    "allocate-node-cidrs": true,
    "cluster-cidr": podRangesOf(spec.networkProfile).join(),
    "service-cluster-ip-range": serviceRangesOf(spec.networkProfile).join(),
    ...Object.fromEntries(podRangesOf(spec.networkProfile).map(nodeMaskOf)),
    "cluster-signing-cert-file": file("ca.crt"),
    "cluster-signing-key-file": file("ca.key"),
    "root-ca-file": file("bundle.crt"),
    "service-account-private-key-file": file("sa.key"),
  };
}

export const schedulerArguments = (): Arguments => clientArguments("scheduler.conf");

export function kineArguments({ settings: { tls } }: Place): Arguments {
  return {
    "listen-address": kineAddress,
    "metrics-bind-address": "0",
    "ca-file": tls && file("store/ca.crt"),
    ...(tls?.caKey && { "cert-file": file("store/tls.crt"), "key-file": file("store/tls.key") }),
  };
}

/** The kubelet fills in the variables, so the password is in no manifest and on no command line. */
export function kineEndpoint({ settings }: Place): string {
  return settings.driver === "PostgreSQL"
    ? `postgres://$(DB_USER):$(DB_PASSWORD)@$(DB_CONNECTION_STRING)/$(DB_SCHEMA)${settings.tls ? "" : "?sslmode=disable"}`
    : "mysql://$(DB_USER):$(DB_PASSWORD)@tcp($(DB_CONNECTION_STRING))/$(DB_SCHEMA)";
}

export const konnectivityPorts = { agents: 8132, admin: 8133, health: 8134 };

export function konnectivityArguments({ controlPlane }: Spec): Arguments {
  return {
    ...{ mode: "grpc", "uds-name": socket, "delete-existing-uds-file": true, "server-port": 0 },
    "agent-port": konnectivityPorts.agents,
    "admin-port": konnectivityPorts.admin,
    "health-port": konnectivityPorts.health,
    "server-count": Math.max(1, controlPlane.deployment.replicas),
    "cluster-cert": file("apiserver.crt"),
    "cluster-key": file("apiserver.key"),
    kubeconfig: file("konnectivity-server.conf"),
    "agent-namespace": "kube-system",
    "agent-service-account": "konnectivity-agent",
    "authentication-audience": users.konnectivity,
  };
}

export const egressConfig = JSON.stringify({
  apiVersion: "apiserver.k8s.io/v1beta1",
  kind: "EgressSelectorConfiguration",
  egressSelections: [
    { name: "cluster", connection: { proxyProtocol: "GRPC", transport: { uds: { udsName: socket } } } },
  ],
});
