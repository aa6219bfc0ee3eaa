import { dataStores, type Kind, type KubeObject } from "@ingot/api";
import { progressFlag } from "../../hosted/etcd.ts";
import { forOldEtcd, Tenants } from "../../hosted/tenants.ts";
import { type Cluster, packageChart, type Release, startCluster, supportImage } from "../cluster/index.ts";
import type { ClusterNode } from "../cluster/node.ts";
import type { LabNetwork } from "../network.ts";
import { soon } from "../story.ts";
import { archiveOf, imageOf, importControlPlanes, REGISTRY } from "./images.ts";

const MEMBERS = 3;
const volumes: Kind<KubeObject & { spec: object }> = {
  group: "",
  version: "v1",
  kind: "PersistentVolume",
  plural: "persistentvolumes",
  namespaced: false,
};

/** Only the second node has the images of tenants. */
export const ON_HOSTING_NODE = {
  replicas: 1,
  nodeSelector: { "kubernetes.io/hostname": "node-2" },
  extraArgs: { apiServer: [forOldEtcd] },
};

export interface HostCluster extends AsyncDisposable {
  cluster: Cluster;
  release: Release;
  tenants: Tenants;
  /** Installs the chart with control-plane-service and its etcd, and waits for the DataStore. */
  install(values: Record<string, string>): Promise<void>;
}

async function addVolume({ kube }: Cluster, node: ClusterNode, name: string): Promise<void> {
  const path = `/var/lib/${name}`;
  await node.run("mkdir", ["-m", "777", path]);
  const onNode = { matchExpressions: [{ key: "kubernetes.io/hostname", operator: "In", values: [node.name] }] };
  const spec = {
    capacity: { storage: "16Gi" },
    accessModes: ["ReadWriteOnce"],
    hostPath: { path },
    nodeAffinity: { required: { nodeSelectorTerms: [onNode] } },
  };
  await kube.create(volumes, { metadata: { name }, spec });
}

/** Two real nodes that can run tenants of these versions. */
export async function startHostCluster(network: LabNetwork, versions: string[]): Promise<HostCluster> {
  await using undo = new AsyncDisposableStack();
  const cluster = undo.use(await startCluster(network));
  const [first, second] = cluster.nodes as [ClusterNode, ClusterNode];
  await Promise.all([
    importControlPlanes(second, versions),
    ...cluster.nodes.map((node) => node.ctr("images", "import", archiveOf("etcd"))),
  ]);
  for (let at = 0; at < MEMBERS; at++) await addVolume(cluster, at % 2 === 0 ? first : second, `etcd-${at}`);
  await cluster.kubectl("label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted");
  const release = await packageChart(cluster);
  const tenants = undo.use(new Tenants(cluster.kube, 10 * 60_000));

  const image = (prefix: string, name: string): Record<string, string> => {
    const [repository = "", tag = ""] = name.split(":");
    return { [`${prefix}.image.repository`]: repository, [`${prefix}.image.tag`]: tag };
  };
  async function install(values: Record<string, string>): Promise<void> {
    await release.install({
      ...image("nats", supportImage("nats")),
      ...image("control-plane-service.etcd", imageOf("etcd")),
      "control-plane-service.enabled": "true",
      "control-plane-service.etcd.enabled": "true",
      "control-plane-service.etcd.extraArgs[0]": progressFlag,
      "control-plane-service.kubernetesRegistry": REGISTRY,
      "control-plane-service.flags.kine-image": imageOf("kine"),
      ...values,
    });
    await soon(async () => {
      const { status } = (await cluster.kube.get(dataStores, "default")) ?? {};
      if (!status?.ready) throw new Error(`The DataStore is not Ready: ${JSON.stringify(status)}`);
    });
  }
  const parts = undo.move();
  return { cluster, release, tenants, install, [Symbol.asyncDispose]: () => parts.disposeAsync() };
}
