import { imageTag, objectName } from "./global-values.ts";
import {
  choice,
  type Fields,
  group,
  integer,
  list,
  object,
  port,
  type Schema,
  stringMap,
  text,
  toggle,
} from "./schema.ts";

export const quantity = String.raw`^\d+(\.\d+)?([mkMGTPE]|[KMGTPE]i)?$`;

const anyObject: Schema = { type: "object" };
const keys = (...names: string[]): Fields => Object.fromEntries(names.map((name) => [name, {}]));
const positive: Schema = { type: "integer", minimum: 1 };
const amounts: Schema = { type: "object", additionalProperties: { type: ["string", "number"], pattern: quantity } };
const peer = group(keys("ipBlock", "namespaceSelector", "podSelector"));

const probe = (description: string, periodSeconds: number, failureThreshold: number): Schema =>
  group(
    {
      initialDelaySeconds: { type: "integer", minimum: 0 },
      periodSeconds: positive,
      timeoutSeconds: positive,
      failureThreshold: positive,
    },
    { description, default: { periodSeconds, timeoutSeconds: 5, failureThreshold } },
  );

export const imageValues = (repository: string, tag: string): Schema =>
  group({
    repository: text("A name with a slash is used as it is. One without is put under the registry.", repository, {
      pattern: String.raw`^([\w.-]+(:\d+)?/)?[a-z\d._/-]+$`,
    }),
    tag: text("The image's tag. For Ingot's services, empty means `global.imageTag`.", tag, imageTag),
    digest: text("Pins the image, as `sha256:…`.", "", { pattern: String.raw`^(sha256:[a-f\d]{64})?$` }),
  });

export const resourceValues = (memory: string, limit: string, description: string): Schema =>
  group(
    { requests: amounts, limits: amounts },
    { description, default: { requests: { cpu: "100m", memory }, limits: { memory: limit } } },
  );

/** What the services and NATS all take. */
export const podValues: Fields = {
  enabled: toggle("Whether the umbrella chart installs it.", true),
  resources: resourceValues("256Mi", "2Gi", "The container's requests and limits. The defaults suit 10,000 Servers."),
  probes: group({
    startup: probe("Timing of the startup probe.", 2, 90),
    readiness: probe("Timing of the readiness probe.", 3, 3),
    liveness: probe("Timing of the liveness probe.", 10, 6),
  }),
  podDisruptionBudget: group({
    enabled: toggle("Limit how many pods a drain takes at once.", true),
    maxUnavailable: integer("That limit. A single replica can always be drained.", 1, positive),
  }),
  networkPolicy: group({
    enabled: toggle("Close every port but those that it serves. Outgoing traffic is not limited.", false),
    from: list("NetworkPolicy peers that may use it. Empty means everyone.", peer),
    metricsFrom: list("Peers that may reach its health and metrics port. Empty means everyone.", peer),
  }),
  nodeSelector: stringMap("As in a pod."),
  tolerations: list("As in a pod.", group(keys("key", "operator", "value", "effect", "tolerationSeconds"))),
  affinity: group(keys("nodeAffinity", "podAffinity", "podAntiAffinity"), { description: "As in a pod.", default: {} }),
  priorityClassName: text("As in a pod.", "", objectName),
  podSecurityContext: object("The pod's `securityContext`.", {
    runAsNonRoot: true,
    runAsUser: 65_532,
    runAsGroup: 65_532,
    fsGroup: 65_532,
    seccompProfile: { type: "RuntimeDefault" },
  }),
  env: list(
    "More variables, as in a container.",
    group({ name: { type: "string" }, value: { type: "string" }, valueFrom: anyObject }, { required: ["name"] }),
  ),
  annotations: stringMap("For the Deployment or StatefulSet."),
  podAnnotations: stringMap("For its pods."),
  podLabels: stringMap("For its pods."),
};

export const healthPort = (value: number): Schema => port("Where probes and metrics are served.", value);

/** What the services take besides. */
export const serviceValues: Fields = {
  replicas: integer("`null` starts one and leaves the number to `kubectl scale`. Ignored with autoscaling.", null, {
    type: ["integer", "null"],
    minimum: 0,
  }),
  healthPort: healthPort(9440),
  spread: group({
    topologyKeys: list("Node labels over which replicas are spread.", { type: "string" }, ["kubernetes.io/hostname"]),
    whenUnsatisfiable: choice("Whether spreading is a wish or a rule.", ["ScheduleAnyway", "DoNotSchedule"]),
  }),
  autoscaling: group({
    enabled: toggle("Add a HorizontalPodAutoscaler.", false),
    minReplicas: integer("The fewest replicas.", 2, positive),
    maxReplicas: integer("The most replicas.", 5, positive),
    targetCPUUtilization: integer("In percent of the CPU request.", 80, positive),
  }),
  serviceMonitor: group({
    enabled: toggle("Add a ServiceMonitor. Needs the Prometheus Operator.", false),
    interval: text("How often to scrape.", "30s", { pattern: String.raw`^(\d+(ms|s|m|h))+$` }),
    labels: stringMap("Labels by which your Prometheus selects it."),
  }),
};
