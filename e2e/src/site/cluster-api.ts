import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { capiClusters, capiMachines, clusterNameLabel, metalClusters, metalMachines } from "@ingot/api";
import { nodeServerLabel } from "@ingot/api";
import type {
  CapiCluster,
  CapiMachine,
  Kind,
  KubeObject,
  MetalCluster,
  MetalMachine,
  OwnerReference,
} from "@ingot/api";
import { findCondition, nodes, secretData, secrets, type Client, type Node } from "@ingot/kube";
import { eventually, findClusterApiManifests, type LocalKubernetes } from "@ingot/local-cluster";
import { parse } from "yaml";
import type { Site } from "./site.ts";

type Version = "v1beta1" | "v1beta2";

interface Crd {
  spec: { versions: { name: string; storage: boolean }[] };
}

/**
 * Applies Cluster API's real CRDs for Cluster and Machine. No controller runs to convert between versions, so with
 * `only` the CRDs serve that one version, as an older or a later Cluster API does.
 */
export async function installClusterApi({ stack }: Site, { only }: { only?: Version } = {}): Promise<void> {
  const bases = join(await findClusterApiManifests(), "crd", "bases");
  const crds = await Promise.all(
    ["clusters", "machines"].map(async (plural) => {
      const crd = parse(await readFile(join(bases, `cluster.x-k8s.io_${plural}.yaml`), "utf8")) as Crd;
      const versions = crd.spec.versions
        .filter(({ name }) => name === only)
        .map((each) => ({ ...each, storage: true }));
      return only ? { ...crd, spec: { ...crd.spec, versions } } : crd;
    }),
  );
  await stack.kubernetes.applyCrds(crds);
}

/** An administrator's kubeconfig with everything embedded, as a control plane provider writes it. */
export const kubeconfigOf = ({ run }: LocalKubernetes): Promise<string> =>
  run(["config", "view", "--raw", "--flatten"]);

interface ClusterOptions {
  name: string;
  /** It must exist. */
  namespace?: string;
  version?: Version;
  /** By default the site's own API server also plays the workload cluster's. Null makes no Secret. */
  kubeconfig?: string | null;
}

interface MachineOptions {
  name?: string;
  serverClassRef?: { name: string };
  serverRef?: { name: string };
  /** The bootstrap data. */
  config?: string;
  labels?: Record<string, string>;
  imageRef?: { name: string };
}

/** A MetalMachine as it was created. Its Machine and its bootstrap Secret have the same name. */
export type ClusterMachine = MetalMachine & { machine: CapiMachine; config: string };

function ownedBy({ apiVersion, kind, metadata: { name, uid } }: KubeObject): OwnerReference[] {
  return [{ apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true }];
}

function infrastructureRef(version: Version, { group, version: ours, kind }: Kind<KubeObject>, name: string): object {
  return version === "v1beta1" ? { apiVersion: `${group}/${ours}`, kind, name } : { apiGroup: group, kind, name };
}

async function remove<T extends KubeObject>(kube: Client, kind: Kind<T>, { metadata }: KubeObject): Promise<void> {
  const ref = { namespace: metadata.namespace, name: metadata.name };
  await kube.delete(kind, ref);
  await eventually(async () => {
    if (await kube.get(kind, ref)) throw new Error(`${kind.kind} ${ref.name} is still there.`);
  });
}

/** Does by hand what Cluster API's core controller, and the kubelets of a workload cluster, would. */
export class WorkloadCluster {
  readonly cluster: CapiCluster;
  readonly metalCluster: MetalCluster;
  readonly #kube: Client;
  readonly #version: Version;

  private constructor(kube: Client, version: Version, cluster: CapiCluster, metalCluster: MetalCluster) {
    this.#kube = kube;
    this.#version = version;
    this.cluster = cluster;
    this.metalCluster = metalCluster;
  }

  static async create({ kube, stack }: Site, options: ClusterOptions): Promise<WorkloadCluster> {
    const { name, namespace = "default", version = "v1beta2" } = options;
    const labels = { [clusterNameLabel]: name };
    const spec = { paused: false, infrastructureRef: infrastructureRef(version, metalClusters, name) };
    const cluster = await kube.create(capiClusters(version), { metadata: { namespace, name }, spec });
    const metalCluster = await kube.create(metalClusters, {
      metadata: { namespace, name, labels, ownerReferences: ownedBy(cluster) },
      spec: { controlPlaneEndpoint: { host: "127.0.0.1", port: 6443 } },
    });
    const value = options.kubeconfig === undefined ? await kubeconfigOf(stack.kubernetes) : options.kubeconfig;
    if (value !== null) {
      const metadata = { namespace, name: `${name}-kubeconfig`, labels };
      await kube.create(secrets, { metadata, type: "cluster.x-k8s.io/secret", data: secretData({ value }) });
    }

    await eventually(async () => {
      if (!(await kube.get(metalClusters, metalCluster))?.status?.ready)
        throw new Error("The MetalCluster is not ready.");
    });
    const status =
      version === "v1beta1" ? { infrastructureReady: true } : { initialization: { infrastructureProvisioned: true } };
    return new WorkloadCluster(
      kube,
      version,
      await kube.patchStatus(capiClusters(version), cluster, status),
      metalCluster,
    );
  }

  async addMachine({ serverClassRef, serverRef, imageRef, ...options }: MachineOptions): Promise<ClusterMachine> {
    const { namespace, name: clusterName } = this.cluster.metadata;
    const { name = `${clusterName}-${randomUUID().slice(0, 8)}` } = options;
    const { config = `version: v1alpha1\nmachine:\n  type: worker\n  network:\n    hostname: ${name}\n` } = options;
    const metadata = { namespace, name, labels: { [clusterNameLabel]: clusterName, ...options.labels } };
    await this.#kube.create(secrets, { metadata, data: secretData({ value: config }) });
    const spec = {
      clusterName,
      bootstrap: { dataSecretName: name },
      infrastructureRef: infrastructureRef(this.#version, metalMachines, name),
    };
    const machine = await this.#kube.create(capiMachines(this.#version), {
      metadata: { ...metadata, ownerReferences: ownedBy(this.cluster) },
      spec,
    });
    const metalMachine = await this.#kube.create(metalMachines, {
      metadata: { ...metadata, ownerReferences: ownedBy(machine) },
      spec: { serverClassRef, serverRef, imageRef },
    });
    return { ...metalMachine, machine, config };
  }

  /** Waits until the MetalMachine has a condition with this status or reason, and returns it as it then is. */
  reaches({ metadata }: MetalMachine, type: string, statusOrReason = "True"): Promise<MetalMachine> {
    return eventually(async () => {
      const now = await this.#kube.get(metalMachines, { namespace: metadata.namespace, name: metadata.name });
      const condition = findCondition(now?.status?.conditions, type);
      if (now && [condition?.status, condition?.reason].includes(statusOrReason)) return now;
      throw new Error(
        `Expected ${type} ${statusOrReason}, but its conditions are ${JSON.stringify(now?.status?.conditions)}`,
      );
    });
  }

  /** Waits until the MetalMachine has a server, and returns that server's name. */
  async serverOf(metalMachine: MetalMachine): Promise<string> {
    return (await this.reaches(metalMachine, "Allocated")).spec.serverRef?.name ?? "";
  }

  /** Creates the server's Node, in the site's own API server. */
  join(serverName: string, nodeName = `node-${serverName}`): Promise<Node> {
    return this.#kube.create(nodes, { metadata: { name: nodeName, labels: { [nodeServerLabel]: serverName } } });
  }

  async pause(paused = true): Promise<void> {
    await this.#kube.patch(capiClusters(this.#version), this.cluster, { spec: { paused } });
  }

  /** In the core controller's order: the MetalMachine, then the Node, then the Machine. */
  async removeMachine(metalMachine: MetalMachine): Promise<void> {
    const server = (await this.#kube.get(metalMachines, metalMachine))?.spec.serverRef?.name;
    const joined = server ? await this.#kube.list(nodes, { labelSelector: `${nodeServerLabel}=${server}` }) : [];
    await remove(this.#kube, metalMachines, metalMachine);
    for (const node of joined) await this.#kube.delete(nodes, node);
    await remove(this.#kube, capiMachines(this.#version), metalMachine);
    await remove(this.#kube, secrets, metalMachine);
  }

  async remove(): Promise<void> {
    const { namespace, name } = this.cluster.metadata;
    const machines = await this.#kube.list(metalMachines, { namespace, labelSelector: `${clusterNameLabel}=${name}` });
    await Promise.all(machines.map((each) => this.removeMachine(each)));
    await remove(this.#kube, metalClusters, this.metalCluster);
    await this.#kube.delete(secrets, { namespace, name: `${name}-kubeconfig` });
    await remove(this.#kube, capiClusters(this.#version), this.cluster);
  }
}
