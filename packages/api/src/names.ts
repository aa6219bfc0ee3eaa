/** Annotations that people set. */
export const annotations = {
  /** On a Server, claim, Addon or cluster: Ingot leaves it alone. Any value. */
  paused: "ingot.dev/paused",
  /** On a Server: asks for a wipe. The value is its status.wipeCode, so a copy or a repeat of the request is void. */
  wipe: "ingot.dev/wipe",
  /** On a Server: reopens its config for a node that was reset. The value is its status.reopenCode. */
  reopenConfig: "ingot.dev/reopen-config",
  /** On a Server: asks for one of `actionNames`. */
  action: "ingot.dev/action",
  /** Beside an action that would interrupt a server in use. The value is its status.overrideCode. */
  override: "ingot.dev/override",
  /** On a claim, as "true": its machine is installed. */
  installed: "ingot.dev/installed",
  /** On a ServerClaim: installs its Image anew. The value is its status.reimageCode. */
  reimage: "ingot.dev/reimage",
  /** On a NodePool, or a ServerClaim that is a node: a claim's deletion evicts no pod, and does not wait for its cluster. Any value. */
  skipDrain: "ingot.dev/skip-drain",
  /** On a DataStore, as "true": tenants that name none get this one. */
  defaultDataStore: "ingot.dev/default-data-store",
  /** On a TenantControlPlane: each new value rotates its CA. */
  rotateCa: "ingot.dev/rotate-ca",
  /** On a TenantControlPlane: nothing needs the old CA any longer. The value is its status.certificates.ca.code. */
  confirmCa: "ingot.dev/confirm-ca",
  /** On a TenantControlPlane: its deletion leaves its data in the store, and does not wait for the store. Any value. */
  keepData: "ingot.dev/keep-data",
  /** On an add-on's object: "false" keeps it from being deleted, and "true" allows that for a kind that holds data. */
  prune: "ingot.dev/prune",
  /** On an add-on's object, as "false": others may change it. It is still put back if it is deleted. */
  repair: "ingot.dev/repair",
  /** On an Addon: each new value has its bundle rendered and rolled out again, hooks included. */
  reapply: "ingot.dev/reapply",
  clusterApiPaused: "cluster.x-k8s.io/paused",
  /** clusterctl sets it on what it deletes from the old cluster during a move. */
  deletedForMove: "clusterctl.cluster.x-k8s.io/delete-for-move",
} as const;

export const finalizers = {
  server: "storage.finalizers.server.k8s.io",
  claim: "ingot.dev/release",
  nodePool: "ingot.dev/node-pool",
  tenant: "ingot.dev/tenant-data",
  dataStore: "ingot.dev/data-store",
  addon: "ingot.dev/addon",
  metalCluster: "metalcluster.infrastructure.cluster.x-k8s.io",
  metalMachine: "metalmachine.infrastructure.cluster.x-k8s.io",
} as const;

/** On a pool's claims and Nodes: the pool's name. */
export const nodePoolLabel = "ingot.dev/node-pool";
/** On a Service in a joined cluster's kube-system: the name that it gets in the hosts data. */
export const internalNameLabel = "ingot.dev/internal-name";

/** On what runs a tenant: its TenantControlPlane's name. */
export const tenantLabel = "ingot.dev/tenant";
/** On a Secret that a DataStore names: "in-use" while that has tenants, and otherwise "idle". */
export const dataStoreSecretLabel = "ingot.dev/data-store-secret";
/** On a pool's claim for a tenant: the tenant's status.certificates.ca.code when the claim was made. */
export const clusterCaAnnotation = "ingot.dev/cluster-ca";

/** On a ClusterAddon: its Addon's name. On what an Addon has applied: NAMESPACE.NAME of that, shortened if need be. */
export const addonLabel = "ingot.dev/addon";

export const anyClassName = "any";
export const defaultEnvironmentName = "default";

/** The kernel arguments that Sidero gives both its agent and Talos. */
export const baseKernelArgs: readonly string[] = [
  "init_on_alloc=1",
  "slab_nomerge=",
  "pti=on",
  "consoleblank=0",
  "nvme_core.io_timeout=4294967295",
  "printk.devkmsg=on",
  "selinux=1",
  "module.sig_enforce=1",
  "proc_mem.force_override=never",
  "console=tty0",
  "console=ttyS0",
  "initrd=initramfs.xz",
];

/** The services that machines depend on. */
export const machineServiceNames = [
  "controller",
  "agent-api",
  "boot-service",
  "metadata-service",
  "power-service",
  "link-service",
] as const;

/** The services that work with nobody watching. */
export const unattendedServiceNames = [...machineServiceNames, "control-plane-service", "addon-service"] as const;

export const serviceNames = [...unattendedServiceNames, "console"] as const;

/** Labels an object, or a CRD's objects, that `clusterctl move` is to take along. */
export const moveLabel = { "clusterctl.cluster.x-k8s.io/move": "" };
