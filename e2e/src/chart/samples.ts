import { rootCertificates } from "node:tls";

export const services = ["controller", "agent-api", "boot-service", "metadata-service", "power-service"];

/** With those that are off by default. */
export const allServices = [...services, "link-service", "control-plane-service", "addon-service", "console"];

export const endpoint = "192.0.2.10";

const peers = [{ namespaceSelector: { matchLabels: { team: "metal" } } }];

const podOptions = {
  networkPolicy: { enabled: true, from: peers, metricsFrom: peers },
  resources: { requests: { cpu: 0.5 }, limits: { memory: "2Gi" } },
  probes: { liveness: { initialDelaySeconds: 5 } },
  nodeSelector: { rack: "1" },
  tolerations: [{ key: "node-role.kubernetes.io/control-plane", operator: "Exists", effect: "NoSchedule" }],
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{ matchExpressions: [{ key: "boot", operator: "Exists" }] }],
      },
    },
  },
  priorityClassName: "system-cluster-critical",
  env: [{ name: "TZ", value: "UTC" }],
  annotations: { note: "yes" },
  podAnnotations: { note: "a: b" },
  podLabels: { team: "metal" },
};

const serviceOptions = {
  ...podOptions,
  autoscaling: { enabled: true },
  serviceMonitor: { enabled: true, labels: { release: "prometheus" } },
  spread: { topologyKeys: ["kubernetes.io/hostname", "topology.kubernetes.io/zone"] },
  flags: { "log-level": "debug", "kube-burst": 2_000_000, "kube-qps": 0.5 },
};

/** Every option turned on, at a closed site, behind a load balancer. */
export const everything = {
  global: {
    endpoint,
    serverRebootTimeout: "45m",
    imageRegistry: "localhost:5000/site",
    imageTag: "1.2.3",
    imagePullSecrets: ["first", { name: "second" }],
    assetMirror: "https://mirror.example/assets",
    proxy: { http: "http://proxy.example:3128", https: "http://proxy.example:3128", noProxy: "10.0.0.0/8,.example" },
    privateCA: rootCertificates[0],
    siderolink: { enabled: true },
  },
  ...Object.fromEntries(services.map((name) => [name, serviceOptions])),
  "agent-api": { ...serviceOptions, flags: { "insecure-wipe": false, "bmc-secret-namespace": "kube-public" } },
  "boot-service": {
    ...serviceOptions,
    flags: { "extra-agent-kernel-args": "console=ttyS0,115200 a=$(b)" },
    exposure: "loadBalancer",
    cache: { sizeLimit: "10Gi" },
    service: {
      annotations: { pool: "boot" },
      loadBalancerIP: endpoint,
      loadBalancerClass: "example.com/balancer",
      loadBalancerSourceRanges: ["192.0.2.0/24"],
    },
  },
  "link-service": { ...serviceOptions, tunDevice: "/dev/net/tun" },
  "control-plane-service": {
    ...serviceOptions,
    enabled: true,
    etcd: { enabled: true, nodeSelector: podOptions.nodeSelector, extraArgs: ["--log-level=warn"] },
  },
  "addon-service": { ...serviceOptions, enabled: true },
  console: {
    ...serviceOptions,
    enabled: true,
    tokenHeader: "X-Forwarded-Access-Token",
    ingress: { enabled: true, host: "ingot.example", className: "inside", tlsSecret: "tls", annotations: { a: "b" } },
  },
  nats: { ...podOptions, persistence: { enabled: true, storageClassName: "fast" } },
  prometheusRule: { enabled: true },
  dashboard: { enabled: true },
};

/** The choices that `everything` cannot make at the same time. */
export const alternatives = {
  global: { endpoint, nats: { url: "tls://nats.example:4222", authSecret: "site-nats" } },
  nats: { enabled: false },
  controller: { replicas: 3, webhook: { enabled: false }, crds: { enabled: false } },
  "boot-service": { exposure: "nodePort", flags: { "disable-dhcp-proxy": true } },
};

/** Stand-ins for the Prometheus Operator's kinds. They check an object's metadata, not its spec. */
export const monitoringCrds = ["ServiceMonitor", "PrometheusRule"].map((kind) => {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.monitoring.coreos.com` },
    spec: {
      group: "monitoring.coreos.com",
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
});

/** A mistake, and what the refusal must name. */
export const mistakes: [values: object, names: RegExp][] = [
  [{}, /missing property 'endpoint'/],
  [{ global: { endpoint: "http://192.0.2.10:8081" } }, /\/global\/endpoint/],
  [{ global: { endpoint: "192.0.2.300" } }, /\/global\/endpoint/],
  [{ global: { endpoint: "[2001:db8::10]:8081" } }, /\/global\/endpoint/],
  [{ global: { endpoint, pxeEndpoint: "2001:db8::10" } }, /\/global\/pxeEndpoint/],
  [{ global: { endpoint, imageRegistery: "x" } }, /imageRegistery/],
  [{ global: { endpoint }, "boot-service": { ports: { http: null } } }, /\/ports.*'http'/],
  [{ global: { endpoint }, "boot-service": { ports: { http: 8083 } } }, /agent-api and http are both TCP 8083/],
  [{ global: { endpoint }, "agent-api": { healthPort: 8083 } }, /healthPort and agent-api are both TCP 8083/],
  [{ global: { endpoint }, controller: { flags: { "enable-leader-election": false } } }, /election cannot be set/],
  [{ global: { endpoint }, controller: { probes: null } }, /missing property 'probes'/],
  [
    { global: { endpoint }, "control-plane-service": { enabled: true } },
    /Set control-plane-service\.kubernetesRegistry/,
  ],
  [{ global: { endpoint }, console: { enabled: true, ingress: { enabled: true } } }, /needs console\.ingress\.host/],
  [{ global: { endpoint }, console: { enabled: true, ingress: { host: "https://a.example" } } }, /\/ingress\/host/],
  [{ global: { endpoint }, console: { enabled: true, tokenHeader: "X-Token: a" } }, /\/tokenHeader/],
  [{ global: { endpoint }, bootService: {} }, /bootService/],
  [{ global: { endpoint }, controller: { replicas: "two" } }, /controller:\n.*\/replicas/],
  [{ global: { endpoint }, "agent-api": { flags: { "insecure-wype": false } } }, /insecure-wype/],
  [{ global: { endpoint }, "power-service": { flags: { "power-poll-interval": "5" } } }, /power-poll-interval/],
  [{ global: { endpoint }, controller: { flags: { "server-reboot-timeout": "5m" } } }, /global\.serverRebootTimeout/],
  [
    { global: { endpoint, siderolink: { enabled: true } }, "boot-service": { exposure: "nodePort" } },
    /link-service\.flags\.api-port=30081/,
  ],
  [{ global: { endpoint, nats: { url: "nats://nats.example" } } }, /nats\.enabled=false/],
  [
    { global: { endpoint }, "boot-service": { replicas: 2, nodeSelector: { "kubernetes.io/hostname": "a" } } },
    /boot-service\.nodeSelector names one node/,
  ],
];
