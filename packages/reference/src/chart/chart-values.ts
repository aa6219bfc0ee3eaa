import { objectName } from "./global-values.ts";
import { healthPort, imageValues, podValues, quantity, resourceValues } from "./pod-values.ts";
import { choice, type Fields, group, integer, list, port, type Schema, stringMap, text, toggle } from "./schema.ts";

const nodePort = (what: string, value: number): Schema => port(`The node port for ${what}.`, value, 1);

const etcdPodValues = ["nodeSelector", "tolerations", "affinity", "priorityClassName", "podDisruptionBudget"];

/** What only one subchart takes, or takes with another default. */
export const ownValues: Record<string, Fields> = {
  controller: {
    crds: group({ enabled: toggle("Install and upgrade the CRDs. They are never deleted.", true) }),
    webhook: group({
      enabled: toggle("Serve [older API versions](../api-versions.md), and refuse mistakes that no CRD can see.", true),
    }),
  },
  "boot-service": {
    exposure: choice("How machines reach it. The last two need a DHCP relay.", [
      "hostNetwork",
      "loadBalancer",
      "nodePort",
    ]),
    // Many operators that share a node's network take 9440.
    healthPort: healthPort(19_440),
    ports: group({
      http: port("TCP port of scripts, kernels and configs.", 8081),
      agentApi: port("TCP port that is relayed to agent-api.", 8083),
    }),
    cache: group(
      { sizeLimit: { type: "string", pattern: quantity }, medium: { enum: ["", "Memory"] } },
      { description: "The emptyDir for the files of Environments and Images: `sizeLimit` and `medium`.", default: {} },
    ),
    service: group({
      annotations: stringMap("For the Service, such as those that ask a load balancer for an address."),
      externalTrafficPolicy: choice("`Cluster` hides the relay's address, and can break DHCP.", ["Local", "Cluster"]),
      loadBalancerIP: text("As in a Service.", ""),
      loadBalancerClass: text("As in a Service.", ""),
      loadBalancerSourceRanges: list("As in a Service.", { type: "string" }),
      nodePorts: group({
        dhcp: nodePort("UDP 67", 30_067),
        tftp: nodePort("UDP 69", 30_069),
        pxe: nodePort("UDP 4011", 30_411),
        http: nodePort("HTTP, which machines are told", 30_081),
        agentApi: nodePort("the agent API, which machines are told", 30_083),
      }),
    }),
  },
  "link-service": {
    // Without a default, so that the umbrella chart's condition passes on to the global value.
    enabled: { type: "boolean", description: "Unset follows `global.siderolink.enabled`." },
    tunDevice: text("The nodes' `/dev/net/tun`, for wireguard-go. Only kernels without WireGuard need it.", "", {
      pattern: "^(/.+)?$",
    }),
  },
  "control-plane-service": {
    enabled: toggle("Install it, for [hosted control planes](../hosted.md).", false),
    kubernetesRegistry: text(
      "Required. Where the images of Kubernetes and etcd are. Empty means `global.imageRegistry`.",
      "",
    ),
    etcd: group({
      enabled: toggle("Add an etcd for tenants, as the DataStore `default`.", false),
      replicas: integer("Its members. Their number cannot change later.", 3, { minimum: 1, maximum: 7 }),
      image: imageValues("etcd", "3.6.5-0"),
      extraArgs: list("More flags for etcd.", { type: "string" }),
      resources: resourceValues("256Mi", "8Gi", "Each member's requests and limits."),
      persistence: group({
        size: text("Of each member's PersistentVolumeClaim. etcd stops writing at 8 GiB.", "16Gi", {
          pattern: quantity,
        }),
        storageClassName: text("Empty means the cluster's default.", "", objectName),
      }),
      ...Object.fromEntries(Object.entries(podValues).filter(([key]) => etcdPodValues.includes(key))),
    }),
  },
  "addon-service": { enabled: toggle("Install it, for [add-ons](../addons.md).", false) },
  console: {
    enabled: toggle("Install [the web console](../console.md).", false),
    tokenHeader: text("A header in which your proxy passes the person's token, if that is not `Authorization`.", "", {
      pattern: String.raw`^[\w-]*$`,
    }),
    ingress: group({
      enabled: toggle("Add an Ingress, with TLS.", false),
      host: text("Required with it. The name at which people reach the console.", "", objectName),
      className: text("Empty means the cluster's default.", "", objectName),
      tlsSecret: text("The Secret with its certificate. Empty means the ingress controller's default.", "", objectName),
      annotations: stringMap("For the Ingress, such as those that ask for a certificate or a sign-in proxy."),
    }),
  },
  nats: {
    image: imageValues("nats", "2.11.8-alpine"),
    resources: resourceValues("128Mi", "1Gi", "The container's requests and limits."),
    persistence: group({
      enabled: toggle("Keep timelines on a PersistentVolumeClaim. Otherwise they go with the pod.", false),
      size: text("The claim's size.", "1Gi", { pattern: quantity }),
      storageClassName: text("Empty means the cluster's default.", "", objectName),
    }),
  },
};

export const umbrellaValues: Fields = {
  prometheusRule: group({
    enabled: toggle("Add the alert rules. Needs the Prometheus Operator.", false),
    labels: stringMap("Labels by which your Prometheus selects them."),
  }),
  dashboard: group({
    enabled: toggle("Add the Grafana dashboard as a ConfigMap.", false),
    namespace: text("Its namespace. Empty means the release's.", "", objectName),
    labels: stringMap("Labels by which Grafana's sidecar finds it.", { grafana_dashboard: "1" }),
  }),
};
