// What `clusterctl init --infrastructure sidero` leaves in a cluster, as far as a take-over meets it.
// The schemas name each kind's own fields, so that Ingot's are dropped as Sidero's CRDs drop them.
export const sideroNamespace = "sidero-system";

const labels = {
  "clusterctl.cluster.x-k8s.io": "",
  "cluster.x-k8s.io/provider": "infrastructure-sidero",
  app: "sidero",
};
const anything = { "x-kubernetes-preserve-unknown-fields": true };
const metal = "metal.sidero.dev";
const infrastructure = "infrastructure.cluster.x-k8s.io";

type Manager = "sidero" | "caps";

const certificateOf = (manager: Manager): object => ({
  "cert-manager.io/inject-ca-from": `${sideroNamespace}/${manager}-serving-cert`,
});
const serviceOf = (manager: Manager, path: string): object => ({
  service: { name: `${manager}-webhook-service`, namespace: sideroNamespace, path, port: 443 },
});

function fields(names: string): object {
  return { type: "object", properties: Object.fromEntries(names.split(" ").map((name) => [name, anything])) };
}

function crd(group: string, kind: string, plural: string, versions: string[], spec: string, status?: string): object {
  const manager = group === metal ? "sidero" : "caps";
  const properties = { spec: fields(spec), ...(status && { status: fields(status) }) };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: {
      name: `${plural}.${group}`,
      labels: { ...labels, "cluster.x-k8s.io/v1beta1": "v1alpha3" },
      annotations: certificateOf(manager),
    },
    spec: {
      group,
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase() },
      scope: kind.startsWith("Metal") ? "Namespaced" : "Cluster",
      conversion: {
        strategy: "Webhook",
        webhook: { conversionReviewVersions: ["v1", "v1beta1"], clientConfig: serviceOf(manager, "/convert") },
      },
      versions: versions.map((name) => ({
        name,
        served: true,
        storage: name === versions.at(-1),
        ...(status && { subresources: { status: {} } }),
        schema: { openAPIV3Schema: { type: "object", properties } },
      })),
    },
  };
}

const metalVersions = ["v1alpha1", "v1alpha2"];
const capiVersions = ["v1alpha2", "v1alpha3"];
const booting = "environmentRef configPatches strategicPatches bootFromDiskMethod";
const server = `accepted cordoned pxeBootAlways hostname hardware bmc managementApi pxeMode ${booting}`;
const binding = "metalMachineRef serverClassRef siderolink addresses hostname";

export const sideroCrds = [
  crd(metal, "Server", "servers", metalVersions, server, "ready inUse isClean power addresses conditions"),
  crd(
    metal,
    "ServerClass",
    "serverclasses",
    metalVersions,
    `qualifiers selector ${booting}`,
    "serversAvailable serversInUse",
  ),
  crd(metal, "Environment", "environments", metalVersions, "kernel initrd", "conditions"),
  crd(infrastructure, "MetalCluster", "metalclusters", capiVersions, "controlPlaneEndpoint", "ready"),
  crd(
    infrastructure,
    "MetalMachine",
    "metalmachines",
    capiVersions,
    "providerID serverRef serverClassRef",
    "ready addresses conditions",
  ),
  crd(infrastructure, "MetalMachineTemplate", "metalmachinetemplates", capiVersions, "template"),
  crd(infrastructure, "ServerBinding", "serverbindings", ["v1alpha3"], binding, "ready conditions"),
];

export const providerCrd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "providers.clusterctl.cluster.x-k8s.io" },
  spec: {
    group: "clusterctl.cluster.x-k8s.io",
    names: { kind: "Provider", plural: "providers" },
    scope: "Namespaced",
    versions: [
      { name: "v1alpha3", served: true, storage: true, schema: { openAPIV3Schema: { type: "object", ...anything } } },
    ],
  },
};

export function provider(providerName: string, namespace = sideroNamespace): object {
  const metadata = { namespace, name: `infrastructure-${providerName}` };
  return {
    apiVersion: "clusterctl.cluster.x-k8s.io/v1alpha3",
    kind: "Provider",
    metadata,
    providerName,
    version: "v0.6.13",
  };
}

function webhook(manager: Manager, group: string, version: string, resource: string): object {
  const path = `/validate-${group.replaceAll(".", "-")}-${version}-${resource.slice(0, -1)}`;
  return {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: `${manager}-validating-webhook-configuration`, labels, annotations: certificateOf(manager) },
    webhooks: [
      {
        name: `v${resource}.${group}`,
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        failurePolicy: "Fail",
        clientConfig: serviceOf(manager, path),
        rules: [
          {
            apiGroups: [group],
            apiVersions: [version],
            resources: [resource],
            operations: ["CREATE", "UPDATE", "DELETE"],
          },
        ],
      },
    ],
  };
}

/** Nothing answers these, so they refuse every write to a Server. */
export const sideroWebhooks = [
  webhook("sidero", metal, "v1alpha2", "servers"),
  webhook("caps", infrastructure, "v1alpha3", "metalmachinetemplates"),
];

function deployment(manager: Manager, args: string[][]): object {
  const name = `${manager}-controller-manager`;
  const own = { ...labels, "control-plane": name };
  const containers = args.map((each, index) => ({ name: `c${index}`, image: "sidero", args: each }));
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { namespace: sideroNamespace, name, labels: own },
    spec: {
      replicas: 0,
      selector: { matchLabels: own },
      template: { metadata: { labels: own }, spec: { hostNetwork: manager === "sidero", containers } },
    },
  };
}

/** Scaled down. */
export const sideroDeployments = [
  deployment("sidero", [
    [
      "--api-endpoint=127.0.0.1",
      "--api-port=8091",
      "--extra-agent-kernel-args=-",
      "--boot-from-disk-method=http-404",
      "--auto-accept-servers=false",
      "--insecure-wipe=false",
      "--server-reboot-timeout=30m",
      "--ipmi-pxe-method=bios",
    ],
    ["--wireguard-endpoint=-", "--wireguard-port=51822"],
  ]),
  deployment("caps", [["--enable-leader-election"]]),
];
