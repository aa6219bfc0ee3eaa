import { Resolver } from "node:dns/promises";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { annotations, nodePools, serverClasses, servers } from "@ingot/api";
import { isNodeReady } from "@ingot/clusters";
import { configMaps, findCondition, nodes, secretData, secrets } from "@ingot/kube";
import { findOlderKubernetes, findProgram } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { stringify } from "yaml";
import { startEtcd } from "../../src/hosted/etcd.ts";
import { etcdctl } from "../../src/hosted/etcdctl.ts";
import { startPostgresql } from "../../src/hosted/sql.ts";
import { writeSteadily } from "../../src/hosted/steady-writer.ts";
import { register } from "../../src/hosted/store-server.ts";
import { namespace } from "../../src/hosted/tenants.ts";
import { floatAddress, supportImage } from "../../src/lab/cluster/index.ts";
import { SANDBOXED_KUBELET } from "../../src/lab/cluster/node.ts";
import { command } from "../../src/lab/command.ts";
import { type HostCluster, ON_HOSTING_NODE, startHostCluster } from "../../src/lab/hosted/host-cluster.ts";
import { archiveOf, REGISTRY, VERSIONS } from "../../src/lab/hosted/images.ts";
import { joinByKubeadm } from "../../src/lab/hosted/kubeadm-node.ts";
import { CLAIMED_ADDRESS, imageMachine, type ImageRig, ONE_HOST_KEY, startImageRig } from "../../src/lab/image-rig.ts";
import { afterBoot, createVm, ingot, labContext, type LabNetwork, MIB, serverOf } from "../../src/lab/index.ts";
import { soon, startNetwork, story, type Vm } from "../../src/lab/index.ts";
import { ip } from "../../src/lab/network.ts";
import { makeNodeDisk, MOUNT_NODE_PROGRAMS } from "../../src/lab/node-disk.ts";

const parts = new AsyncDisposableStack();
const step = story();
const { dir } = labContext();
const POD_RANGE = "10.245.0.0/16";
let network: LabNetwork;
let { cluster, release, tenants } = {} as HostCluster;
let rig: ImageRig;
let vm: Vm;

beforeAll(async () => {
  network = parts.use(await startNetwork());
  const host = parts.use(await startHostCluster(network, Object.values(VERSIONS)));
  ({ cluster, release, tenants } = host);
  const endpoint = parts.use(floatAddress(cluster.nodes, network.spareAddress(), "8081/boot.ipxe"));
  await host.install({
    "global.endpoint": endpoint.address,
    "boot-service.flags.extra-agent-kernel-args": "ingot.lldp-wait=1",
  });
  rig = parts.use(await startImageRig(cluster, network.host));

  const kubelet = join(await findOlderKubernetes("node"), "kubelet");
  const extraArgs = await makeNodeDisk({ kubelet, images: [archiveOf("kube-proxy")] });
  const disks = [{ bus: "virtio", serial: "ROOT", sizeBytes: 2048 * MIB, usedBytes: 4 * MIB, discards: true }] as const;
  vm = parts.use(await createVm(network, { ...imageMachine, memoryMb: 1536, disks, extraArgs }, { withBmc: true }));
  await cluster.kube.patch(serverClasses, "any", { spec: { warmServers: 1 } });
  vm.powerOn();
});

afterAll(() => parts.disposeAsync());

async function kubeconfigOf(tenant: string) {
  const file = join(dir, `${tenant}.conf`);
  await writeFile(file, await ingot(cluster.kubeconfig, ["kubeconfig", tenant]));
  return file;
}

/** kubectl for a tenant, with its kubeconfig as that is now. */
async function kubectlFor(tenant: string) {
  const [program, KUBECONFIG] = [await findProgram("kubectl"), await kubeconfigOf(tenant)];
  return (...args: string[]) => command(program, args, { KUBECONFIG, KUBECACHEDIR: `${KUBECONFIG}.cache` });
}

const exposedAt = (port: number) => ({
  controlPlane: { deployment: ON_HOSTING_NODE, service: { serviceType: "NodePort" } },
  networkProfile: { address: cluster.nodes[0].address, port, serviceCidr: "10.97.0.0/16", podCidr: POD_RANGE },
});

const poolIsReady = () =>
  afterBoot(async () => {
    const { status } = await cluster.kube.get(nodePools, { namespace, name: "shop" });
    expect(findCondition(status?.conditions, "Ready")).toMatchObject({ reason: "Ready" });
  });

/** A Node stays Ready for a while without its kubelet. Only one that watches, and can log in, starts a new pod. */
async function runsPod(name: string) {
  const kubectl = await kubectlFor("shop");
  await soon(() => kubectl("run", name, `--image=${supportImage("pause")}`));
  await kubectl("wait", `pod/${name}`, "--for=condition=Ready", "--timeout=8m");
  expect((await (await tenants.client("shop")).list(nodes)).map(isNodeReady)).toEqual([true]);
}

async function underWrites(what: string, work: () => Promise<unknown>) {
  await using writer = await writeSteadily(() => tenants.client("shop", "admin.conf"), 100);
  await work();
  const tally = await writer.finish();
  console.log(`${what}: ${JSON.stringify(tally)}`);
  expect(tally.lost).toEqual([]);
  return tally;
}

test(
  "a tenant runs on PostgreSQL through kine, and its database goes with it",
  step(async () => {
    await using postgresql = await startPostgresql(network.host);
    await register(cluster.kube, "sql", postgresql.settings);
    await tenants.create(
      { dataStore: "sql", dataStoreSchema: "wiki", controlPlane: { deployment: ON_HOSTING_NODE } },
      "wiki",
    );
    await tenants.says("wiki", "Ready");
    await (
      await kubectlFor("wiki")
    )("create", "configmap", "page");
    const { DB_USER: user, DB_PASSWORD: password } = await tenants.files("wiki", "datastore-config");
    const found = await postgresql.sql("SELECT name FROM kine WHERE name LIKE '%/page'", {
      user,
      password,
      schema: "wiki",
    });
    expect(found).toBe("/registry/configmaps/default/page\n");
    await tenants.remove("wiki");
    expect(await postgresql.sql("SELECT datname FROM pg_database")).not.toContain("wiki");
  }),
);

test(
  "plain kubeadm joins a node to a tenant, whose logs come through Konnectivity",
  step(async () => {
    const configurationJSONPatches = Object.entries(SANDBOXED_KUBELET).map(([key, value]) => ({
      op: "add",
      path: `/${key}`,
      value,
    }));
    const program = (part: string) => ({ image: `${REGISTRY}/proxy-${part}`, version: "dev" });
    const konnectivity = {
      server: { ...program("server"), port: 30_132 },
      agent: { ...program("agent"), hostNetwork: true, extraArgs: ["--v=1"] },
    };
    await tenants.create(
      { ...exposedAt(30_444), kubernetes: { kubelet: { configurationJSONPatches } }, addons: { konnectivity } },
      "blog",
    );
    await tenants.says("blog", "Ready");
    const args = ["token", "create", "--print-join-command", `--kubeconfig=${await kubeconfigOf("blog")}`];
    await using _node = await joinByKubeadm(network, "joined", await command(await findProgram("kubeadm"), args));
    const kubectl = await kubectlFor("blog");
    for (const state of ["create", "condition=Ready"])
      await kubectl("wait", "node/joined", `--for=${state}`, "--timeout=5m");
    // The node has no route to the pods of the cluster that hosts its control plane.
    await afterBoot(async () =>
      expect(await kubectl("logs", "--namespace=kube-system", "daemonset/konnectivity-agent")).toContain("AgentID"),
    );
  }),
);

test(
  "one file with a TenantControlPlane and a NodePool makes a second tenant",
  step(async () => {
    await cluster.kube.patch(servers, await afterBoot(() => serverOf(cluster.kube, vm)), { spec: { accepted: true } });
    const resolver = `write_files: [{path: /etc/resolv.conf, content: "nameserver ${network.host}"}]`;
    const value = [
      "#cloud-config",
      ONE_HOST_KEY,
      MOUNT_NODE_PROGRAMS,
      resolver,
      "runcmd: [modprobe nf_conntrack]",
      "",
    ].join("\n");
    await cluster.kube.create(secrets, { metadata: { namespace, name: "node" }, data: secretData({ value }) });
    const images = { imageRepository: REGISTRY, imageTag: "dev" };
    const specs = {
      TenantControlPlane: {
        ...exposedAt(30_443),
        kubernetes: { version: VERSIONS.older },
        addons: { coreDNS: images, kubeProxy: images },
      },
      NodePool: {
        ...{ replicas: 1, serverClassRef: { name: "any" }, imageRef: { name: "debian" }, subnetRef: { name: "lab" } },
        ...{ clusterRef: { kind: "TenantControlPlane", name: "shop" }, configSecretRef: { name: "node" } },
        sshAuthorizedKeys: rig.sshAuthorizedKeys,
      },
    };
    const documents = Object.entries(specs).map(([kind, spec]) =>
      stringify({ apiVersion: "ingot.dev/v1alpha1", kind, metadata: { name: "shop" }, spec }),
    );
    await writeFile(join(dir, "shop.yaml"), documents.join("---\n"));
    await cluster.kubectl("apply", "--filename", join(dir, "shop.yaml"));
    await tenants.says("shop", "Ready");
  }),
);

test(
  "two tenants share the chart's etcd, and neither's credentials can read the other's keys",
  step(async () => {
    const member = `${await release.kubectl("get", "pod/ingot-etcd-0", "--output=jsonpath={.status.podIP}")}:2379`;
    for (const [own, other] of [
      ["shop", "blog"],
      ["blog", "shop"],
    ]) {
      const login = await tenants.files(own, "datastore-certificate");
      // Its certificate has only names, which this namespace cannot look up.
      const read = (prefix: string) =>
        etcdctl([member], login, "--insecure-skip-tls-verify", "get", "--prefix", "--keys-only", prefix);
      const prefixOf = async (name: string) => `/${(await tenants.get(name)).spec.dataStoreSchema}/namespaces/`;
      expect(await read(await prefixOf(own))).toContain("namespaces/kube-system");
      for (const prefix of [await prefixOf(other), "/", "ingot/"])
        await expect(read(prefix)).rejects.toThrow("permission denied");
    }
    await tenants.remove("blog");
  }),
);

test(
  "that file turns a blank VM into a Ready node that runs a pod",
  step(async () => {
    for (const scope of ["", `-n ${cluster.nodes[0].name} `])
      await ip(`${scope}route add ${POD_RANGE} via ${CLAIMED_ADDRESS}`);
    await poolIsReady();
    await runsPod("first");
  }),
);

test(
  "an upgrade from 1.33 to 1.34 loses no write, and the node goes on",
  step(async () => {
    const version = async () => (await tenants.client("shop")).serverVersion();
    expect(await version()).toMatch(/^v1\.33\./);
    await underWrites("Upgrade", async () => {
      await tenants.edit("shop", { kubernetes: { version: VERSIONS.newer } });
      await tenants.says("shop", "Upgrading");
      await tenants.says("shop", "Ready", ({ status }) => status.version === VERSIONS.newer);
    });
    expect(await version()).toMatch(/^v1\.34\./);
    await runsPod("upgraded");
  }),
);

test(
  "a migration to a new etcd loses no write, and the kubelet and a watcher go on with no restart",
  step(async () => {
    await register(cluster.kube, "spare", parts.use(await startEtcd({ host: network.host })).settings);
    const kubeletPid = () => rig.ssh("node", "sudo systemctl show --property=MainPID --value kubelet");
    const before = await kubeletPid();
    const client = await tenants.client("shop");
    const watcher = client.cache(configMaps, { namespace, fieldSelector: "metadata.name=afterwards" });
    await watcher.start();
    const { refused } = await underWrites("Migration", async () => {
      await tenants.edit("shop", { dataStore: "spare" });
      await tenants.says(
        "shop",
        "Ready",
        ({ status: { storage } }) => storage.dataStoreName === "spare" && !storage.leftovers,
      );
    });
    expect(refused).toBeGreaterThan(0);
    await client.create(configMaps, { metadata: { namespace, name: "afterwards" } });
    await soon(() => expect(watcher.size).toBe(1));
    await runsPod("migrated");
    expect(await kubeletPid()).toBe(before);
  }),
);

test("the node's CoreDNS reaches the API server through kube-proxy", async () => {
  const kubectl = await kubectlFor("shop");
  await kubectl(
    "--namespace=kube-system",
    "wait",
    "pods",
    "--selector=k8s-app=kube-dns",
    "--for=condition=Ready",
    "--timeout=4m",
  );
  const resolver = new Resolver();
  resolver.setServers([
    await kubectl(
      "get",
      "pods",
      "--namespace=kube-system",
      "--selector=k8s-app=kube-dns",
      "--output=jsonpath={.items[0].status.podIP}",
    ),
  ]);
  await soon(async () =>
    expect(await resolver.resolve4("kubernetes.default.svc.cluster.local")).toEqual(["10.97.0.1"]),
  );
});

test(
  "a CA rotation loses no write, keeps the old node working until its pool replaces it, and ends with a Ready node",
  step(async () => {
    // The emulated node would take minutes to start them again.
    await tenants.edit("shop", { addons: null });
    const old = await tenants.client("shop");
    await underWrites("CA rotation", async () => {
      await cluster.kubectl("annotate", "nodepool", "shop", `${annotations.paused}=`);
      await tenants.annotate("shop", annotations.rotateCa, "1");
      await tenants.says("shop", "RollingNodes");
      await runsPod("both-trusted");
      await cluster.kubectl("annotate", "nodepool", "shop", `${annotations.paused}-`);
      const { status } = await tenants.says("shop", "AwaitingConfirmation");
      await poolIsReady();
      await tenants.annotate("shop", annotations.confirmCa, status.certificates.ca.code);
      await tenants.says("shop", "Ready");
    });
    await runsPod("rotated");
    await expect(old.list(nodes)).rejects.toThrow(/certificate|signature/);
  }),
);
