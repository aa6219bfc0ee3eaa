import type { z } from "zod";
import { addonCompliances, addons, clusterAddons } from "./addons.ts";
import { metalClusters, metalMachines, metalMachineTemplates } from "./cluster-api.ts";
import {
  debuggingConfigurations,
  environments,
  images,
  managedClusters,
  nodePools,
  serverBindings,
  serverClaims,
  serverClasses,
  servers,
  subnetAddresses,
  subnets,
} from "./kinds.ts";
import type { Kind, KubeObject } from "./object.ts";
import { addonSpec, addonStatus } from "./schemas/addon/addon.ts";
import { clusterAddonSpec, clusterAddonStatus } from "./schemas/addon/cluster-addon.ts";
import { complianceSpec, complianceStatus } from "./schemas/addon/compliance.ts";
import * as provider from "./schemas/cluster-api.ts";
import { debuggingConfigurationSpec, debuggingConfigurationStatus } from "./schemas/debugging-configuration.ts";
import { rules } from "./schemas/common.ts";
import { dataStoreSpec, dataStoreStatus } from "./schemas/data-store.ts";
import { environmentSpec, environmentStatus } from "./schemas/environment.ts";
import { imageSpec, imageStatus, oneSystemRule } from "./schemas/image.ts";
import { managedClusterSpec, managedClusterStatus } from "./schemas/managed-cluster.ts";
import { nodePoolSpec, nodePoolStatus } from "./schemas/node-pool.ts";
import { serverSpec, serverStatus } from "./schemas/server.ts";
import { virtualMediaRules } from "./schemas/server-boot.ts";
import { serverBindingSpec, serverBindingStatus } from "./schemas/server-binding.ts";
import { serverClaimSpec, serverClaimStatus } from "./schemas/server-claim.ts";
import { serverClassSpec, serverClassStatus } from "./schemas/server-class.ts";
import { subnetAddressSpec, subnetAddressStatus, subnetSpec, subnetStatus } from "./schemas/subnet.ts";
import { tenantRules, tenantSpec } from "./schemas/tenant/spec.ts";
import { tenantStatus } from "./schemas/tenant/status.ts";
import { dataStores, tenantControlPlanes } from "./tenants.ts";
import * as v1alpha2 from "./versions/infrastructure-v1alpha2.ts";
import { environmentV1alpha1, serverClassV1alpha1, serverV1alpha1 } from "./versions/metal-v1alpha1.ts";
import type { OlderVersion } from "./versions/older-version.ts";

interface Column {
  name: string;
  type: "string" | "boolean" | "integer" | "date";
  jsonPath: string;
  priority?: number;
}

/** Everything that the CRD and the reference page of one kind are made from. */
export interface Definition {
  kind: Kind<KubeObject>;
  description: string;
  spec: z.ZodType;
  status: z.ZodType;
  columns: Column[];
  older?: OlderVersion;
  /** Besides `ingot`. */
  categories?: string[];
  statusSubresource?: false;
  /** The path of what `kubectl scale` sets. It also has status.replicas and status.selector. */
  scales?: string;
  maxNameLength?: number;
  namePattern?: RegExp;
  shortNames?: string[];
  /** Of its CRD, in a group that has none for all. */
  labels?: Record<string, string>;
  /** In CEL, about the whole object. */
  rules?: [rule: string, message: string][];
}

const column = (name: string, jsonPath: string, type: Column["type"] = "string"): Column => ({ name, type, jsonPath });
const wide = (name: string, jsonPath: string): Column => ({ ...column(name, jsonPath), priority: 1 });
const ready = (field: string): string => `.status.conditions[?(@.type=="Ready")].${field}`;

const clusterName = ".metadata.labels['cluster\\.x-k8s\\.io/cluster-name']";

export const definitions: Definition[] = [
  {
    kind: servers,
    older: serverV1alpha1,
    description: "One physical machine. Ingot creates it when the machine first boots from the network.",
    spec: serverSpec.meta(rules(...virtualMediaRules)).default({ accepted: false }),
    status: serverStatus,
    columns: [
      column("Hostname", ".spec.hostname"),
      wide("BMC IP", ".spec.bmc.endpoint"),
      column("Accepted", ".spec.accepted", "boolean"),
      column("Cordoned", ".spec.cordoned", "boolean"),
      column("Allocated", ".status.inUse", "boolean"),
      column("Clean", ".status.isClean", "boolean"),
      column("Power", ".status.power"),
      column("Phase", ".status.phase"),
      wide("Reason", ready("reason")),
      wide("Owner", ".status.owner"),
    ],
  },
  {
    kind: serverClasses,
    older: serverClassV1alpha1,
    description: "A set of accepted, uncordoned Servers, chosen by labels and hardware, that claims draw from.",
    spec: serverClassSpec.meta(rules(oneSystemRule)).default({}),
    status: serverClassStatus,
    columns: [column("Available", ".status.serversAvailable"), column("In Use", ".status.serversInUse")],
  },
  {
    kind: environments,
    older: environmentV1alpha1,
    description: "A kernel, an initial RAM disk and a command line that an allocated machine boots.",
    spec: environmentSpec.default({}),
    status: environmentStatus,
    columns: [
      column("Kernel", ".spec.kernel.url"),
      column("Initrd", ".spec.initrd.url"),
      column("Ready", ready("status")),
    ],
  },
  {
    kind: images,
    description: "A whole disk, such as a distribution's cloud image, that the agent writes to a claimed machine.",
    spec: imageSpec,
    status: imageStatus,
    columns: [column("Format", ".spec.format"), column("Ready", ready("status")), column("Reason", ready("reason"))],
  },
  {
    kind: serverBindings,
    description: "The lock that gives the Server of the same name to one owner. The controller makes and removes it.",
    spec: serverBindingSpec.default({ metalMachineRef: {} }),
    status: serverBindingStatus,
    columns: [
      column("Ready", ".status.ready"),
      wide("Server", ".metadata.name"),
      wide("ServerClass", ".spec.serverClassRef.name"),
      wide("MetalMachine", ".spec.metalMachineRef.name"),
      wide("Cluster", clusterName),
    ],
  },
  {
    kind: metalClusters,
    older: v1alpha2.metalClusterV1alpha2,
    categories: ["cluster-api"],
    description: "The infrastructure of a Cluster API Cluster. On bare metal that is only its endpoint.",
    spec: provider.metalClusterSpec.default({}),
    status: provider.metalClusterStatus,
    columns: [
      column("Cluster", clusterName),
      column("Ready", ".status.ready"),
      wide("Endpoint", ".spec.controlPlaneEndpoint.host"),
    ],
  },
  {
    kind: metalMachines,
    older: v1alpha2.metalMachineV1alpha2,
    categories: ["cluster-api"],
    description: "The server of a Cluster API Machine. Deleting it wipes the server.",
    spec: provider.metalMachineSpec.default({}),
    status: provider.metalMachineStatus,
    columns: [
      column("Ready", ".status.ready"),
      wide("Cluster", clusterName),
      wide("Machine", '.metadata.ownerReferences[?(@.kind=="Machine")].name'),
      wide("Server", ".spec.serverRef.name"),
      wide("Reason", ready("reason")),
    ],
  },
  {
    kind: metalMachineTemplates,
    older: v1alpha2.metalMachineTemplateV1alpha2,
    categories: ["cluster-api"],
    statusSubresource: false,
    description: "What a MachineDeployment or a control plane makes its MetalMachines from.",
    spec: provider.metalMachineTemplateSpec.optional(),
    status: provider.metalMachineTemplateStatus,
    columns: [],
  },
  {
    kind: serverClaims,
    description:
      "A request for one server, with an Image or an Environment, and a config. Deleting it wipes the server.",
    spec: serverClaimSpec,
    status: serverClaimStatus,
    columns: [
      column("Phase", ".status.phase"),
      column("Server", ".status.serverName"),
      column("Address", '.status.addresses[?(@.type=="InternalIP")].address'),
      column("Ready", ready("status")),
      column("Reason", ready("reason")),
      wide("Class", ".spec.serverClassRef.name"),
      wide("Image", ".status.image"),
      wide("Node", ".status.node.reason"),
    ],
  },
  {
    kind: managedClusters,
    description: "A Kubernetes cluster that machines can join, known by its kubeconfig.",
    spec: managedClusterSpec,
    status: managedClusterStatus,
    columns: [
      column("Version", ".status.version"),
      column("Ready", ready("status")),
      column("Reason", ready("reason")),
    ],
  },
  {
    kind: nodePools,
    description: "A number of servers that are nodes of one cluster. Deleting it drains and wipes them.",
    spec: nodePoolSpec,
    status: nodePoolStatus,
    scales: ".spec.replicas",
    // With a node's suffix, it is still a host name and a label's value.
    maxNameLength: 57,
    columns: [
      column("Cluster", ".spec.clusterRef.name"),
      column("Replicas", ".spec.replicas", "integer"),
      column("Nodes ready", ".status.readyReplicas", "integer"),
      column("Up to date", ".status.updatedReplicas", "integer"),
      column("Ready", ready("status")),
      column("Reason", ready("reason")),
      wide("Class", ".spec.serverClassRef.name"),
      wide("Image", ".spec.imageRef.name"),
    ],
  },
  {
    kind: tenantControlPlanes,
    description: "A Kubernetes control plane that runs as pods. Deleting it removes its data from its DataStore.",
    spec: tenantSpec,
    status: tenantStatus,
    rules: tenantRules,
    scales: ".spec.controlPlane.deployment.replicas",
    // It is also its Service's name.
    maxNameLength: 63,
    namePattern: /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
    shortNames: ["tcp"],
    // Cluster API reads here which version meets its contracts, and `clusterctl move` that the kind is a provider's.
    labels: {
      "cluster.x-k8s.io/v1beta1": tenantControlPlanes.version,
      "cluster.x-k8s.io/v1beta2": tenantControlPlanes.version,
      "clusterctl.cluster.x-k8s.io": "",
    },
    columns: [
      column("Version", ".status.version"),
      column("Status", ".status.kubernetesResources.version.status"),
      column("Endpoint", ".status.controlPlaneEndpoint"),
      column("DataStore", ".status.storage.dataStoreName"),
      column("Ready", ready("status")),
      column("Reason", ready("reason")),
    ],
  },
  {
    kind: dataStores,
    description: "An etcd, PostgreSQL or MySQL in which TenantControlPlanes keep their data, each apart from the rest.",
    spec: dataStoreSpec,
    status: dataStoreStatus,
    columns: [
      column("Driver", ".spec.driver"),
      column("Ready", ready("status")),
      column("Reason", ready("reason")),
      wide("Used by", ".status.usedBy"),
    ],
  },
  {
    kind: addons,
    description: "Manifests, a kustomization or a Helm chart, kept on the clusters that it selects once policy allows.",
    spec: addonSpec,
    status: addonStatus,
    // It is also a label's value, and by default a Helm release's name.
    maxNameLength: 53,
    columns: [
      column("Clusters", ".status.selectedClusters", "integer"),
      column("Ready on", ".status.readyClusters", "integer"),
      column("Ready", ready("status")),
      column("Reason", ready("reason")),
      wide("Selector", ".spec.clusterSelector"),
    ],
  },
  {
    kind: clusterAddons,
    description: "How one Addon stands on one cluster. addon-service makes and removes it.",
    spec: clusterAddonSpec,
    status: clusterAddonStatus,
    columns: [
      column("Addon", ".spec.addonRef.name"),
      column("Cluster", ".spec.clusterRef.name"),
      column("Ready", ready("status")),
      column("Reason", ready("reason")),
      column("Violations", ".status.violationCount", "integer"),
      wide("Revision", ".status.revision"),
      wide("Message", ready("message")),
    ],
  },
  {
    kind: addonCompliances,
    description: "Policies that an Addon's bundle must pass, before any of it reaches the clusters that this selects.",
    spec: complianceSpec,
    status: complianceStatus,
    columns: [
      column("Mode", ".spec.mode"),
      column("Clusters", ".status.selectedClusters", "integer"),
      column("Violating", ".status.violatingAddons", "integer"),
      column("Ready", ready("status")),
      column("Reason", ready("reason")),
      wide("Selector", ".spec.clusterSelector"),
    ],
  },
  {
    kind: subnets,
    description: "An IPv4 network on which Ingot serves DHCP, hands static addresses to claims, or both.",
    spec: subnetSpec,
    status: subnetStatus,
    columns: [
      column("CIDR", ".spec.cidr"),
      column("Leased", ".status.leased"),
      column("Claimed", ".status.claimed"),
      column("Free", ".status.free"),
      column("Ready", ready("status")),
      column("Reason", ready("reason")),
    ],
  },
  {
    kind: subnetAddresses,
    description: "The lock on the address that it is named after. boot-service and the controller make and remove it.",
    spec: subnetAddressSpec,
    status: subnetAddressStatus,
    columns: [
      column("Subnet", ".spec.subnet"),
      column("Use", ".spec.use"),
      column("MAC", ".spec.mac"),
      column("Owner", ".spec.owner"),
      column("Free after", ".spec.freeAfter"),
    ],
  },
  {
    kind: debuggingConfigurations,
    description: "Sets the log level of services while they run. Deleting it returns them to their --log-level.",
    spec: debuggingConfigurationSpec.default({}),
    status: debuggingConfigurationStatus,
    columns: [column("Levels", ".status.levels"), column("Ready", ready("status")), column("Reason", ready("reason"))],
  },
];
