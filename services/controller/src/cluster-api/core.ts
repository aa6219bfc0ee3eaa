import { annotations, capiClusters, capiMachines, capiOwnerOf, capiVersions, clusterNameLabel } from "@ingot/api";
import type { CapiCluster, CapiMachine, KubeObject, MetalMachine } from "@ingot/api";
import { keyOf, type Cache, type Client, type WantedCondition } from "@ingot/kube";
import { isPaused } from "@ingot/lifecycle";

export const notPaused: WantedCondition = { type: "Paused", status: "False", reason: "NotPaused" };

export function pausedCondition(object: KubeObject, cluster: CapiCluster | undefined): WantedCondition {
  const paused = (message: string): WantedCondition => ({ type: "Paused", status: "True", reason: "Paused", message });
  if (isPaused(object))
    return paused(`It has the annotation ${annotations.clusterApiPaused} or ${annotations.paused}.`);
  if (cluster?.spec?.paused) return paused(`Cluster ${cluster.metadata.name} has spec.paused set.`);
  return notPaused;
}

export function isProvisioned({ status }: CapiCluster): boolean {
  return status?.initialization?.infrastructureProvisioned ?? status?.infrastructureReady ?? false;
}

/** Cluster API's own objects, in whichever version is served. There are none while it is not installed. */
export class Core {
  readonly clusters: Cache<CapiCluster>;
  readonly machines: Cache<CapiMachine, "cluster">;
  readonly #kube: Client;

  constructor(kube: Client) {
    const options = { optional: true, foreign: true, versions: capiVersions };
    this.#kube = kube;
    this.clusters = kube.cache(capiClusters(capiVersions[0]), options);
    this.machines = kube.cache(capiMachines(capiVersions[0]), {
      ...options,
      indexes: { cluster: ({ metadata, spec }) => [`${metadata.namespace ?? ""}/${spec.clusterName}`] },
    });
  }

  /** Why they cannot be read. Whoever asks has an object that suggests they can, so the caches try again at once. */
  fault(): string | undefined {
    const absent = [this.clusters, this.machines].filter(({ synced }) => !synced);
    for (const cache of absent) cache.lookAgain();
    return absent.length > 0 ? (absent[0]?.fault ?? "They have not been listed yet") : undefined;
  }

  /** The owner itself, not a namesake. */
  machineOf(metalMachine: MetalMachine): CapiMachine | undefined {
    const owner = capiOwnerOf(metalMachine, "Machine");
    const machine = owner && this.machines.get({ namespace: metalMachine.metadata.namespace, name: owner.name });
    return machine?.metadata.uid === owner?.uid ? machine : undefined;
  }

  /** Cluster API labels whatever it owns with its cluster's name. */
  clusterKeyOf(object: KubeObject): string | undefined {
    const { namespace = "", labels } = object.metadata;
    const machine = capiOwnerOf(object, "Machine");
    const name =
      capiOwnerOf(object, "Cluster")?.name ??
      labels?.[clusterNameLabel] ??
      (machine && this.machines.get({ namespace, name: machine.name })?.spec.clusterName);
    return name ? `${namespace}/${name}` : undefined;
  }

  /** Those that `clusterKeyOf` puts in this cluster. */
  metalMachinesOf(cache: Pick<Cache<MetalMachine, "cluster" | "machine">, "byIndex">, key: string): MetalMachine[] {
    const owned = this.machines.byIndex("cluster", key).flatMap((machine) => cache.byIndex("machine", keyOf(machine)));
    return [...new Set([...cache.byIndex("cluster", key), ...owned])];
  }

  /** A move creates the paused Cluster just before its machines, so a miss in the cache proves nothing. */
  async clusterOf(object: KubeObject): Promise<CapiCluster | undefined> {
    const key = this.clusterKeyOf(object);
    const cached = key === undefined ? undefined : this.clusters.get(key);
    if (!cached) this.fault();
    return cached ?? this.readClusterOf(object);
  }

  async readClusterOf(object: KubeObject): Promise<CapiCluster | undefined> {
    const key = this.clusterKeyOf(object);
    if (key === undefined) return undefined;
    for (const version of capiVersions) {
      const cluster = await this.#kube.get(capiClusters(version), key);
      if (cluster) return cluster;
    }
    return undefined;
  }
}
