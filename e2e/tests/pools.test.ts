import { createPublicKey, randomUUID, X509Certificate } from "node:crypto";
import { join } from "node:path";
import { create, toBinary } from "@bufbuild/protobuf";
import { images, managedClusters, type NodePool, nodePools, serverClaims, serverClasses } from "@ingot/api";
import { csrs, pods, signers } from "@ingot/clusters";
import { mib, rawImage, sha256 } from "@ingot/disk-image/testing";
import { type Client, configMaps, findCondition, namespaces, nodes, secretData, secrets } from "@ingot/kube";
import { eventually, softwareTpm } from "@ingot/local-cluster";
import { createCsr, nodeSubject } from "@ingot/pki/csr";
import { NodeRequestSchema } from "@ingot/proto";
import type { Machine, MachineOptions } from "@ingot/simulator";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { AgentClient, configFile, isBlank, isIn, type Origin, Prover, reasonOf } from "../src/site/index.ts";
import { SecondCluster, Site, startOrigin } from "../src/site/index.ts";
import { startSilentServer } from "../src/site/silent-server.ts";

const parts = new AsyncDisposableStack();
let site: Site;
let second: SecondCluster;
let origin: Origin;
let raw: Buffer;
const coredns = { namespace: "kube-system", name: "coredns" };

async function publish(name: string, file: Buffer) {
  await site.kube.create(images, {
    metadata: { name },
    spec: { url: origin.publish(file), checksum: sha256(file), format: "raw" },
  });
}

beforeAll(async () => {
  [site, second, origin] = await Promise.all([
    Site.open().then((each) => parts.use(each)),
    SecondCluster.start().then((each) => parts.use(each)),
    startOrigin().then((each) => parts.use(each)),
  ]);
  await publish("linux", (raw = await rawImage(site.stack.dir)));
  await second.register(site.kube, "second");
  await second.kube.create(configMaps, { metadata: coredns, data: { Corefile: "", hosts: "192.0.2.1 theirs\n" } });
});

afterAll(() => parts.disposeAsync());

const newChip = () => parts.use(softwareTpm(join(site.stack.dir, "tpms", randomUUID()))).powerOn;
const apply = (object: object) => second.kubernetes.run(["apply", "-f", "-"], JSON.stringify(object));
const addressOf = ({ quirks }: Machine) => quirks.addresses[0]!.replace(/\/.*/, "");
const hosts = async () => (await second.kube.get(configMaps, coredns))?.data?.hosts;
const claimsOf = ({ metadata }: NodePool) =>
  site.kube.list(serverClaims, { labelSelector: `ingot.dev/node-pool=${metadata.name}` });
const scale = ({ metadata }: NodePool, replicas: number) =>
  site.kubectl("scale", "nodepool", metadata.name, `--replicas=${replicas}`);

const says = (kind: typeof nodePools | typeof managedClusters, name: string, reason: string, type = "Ready") =>
  eventually(async () => {
    const { status, metadata } = (await site.kube.get(kind as typeof nodePools, { namespace: "default", name }))!;
    expect(status?.observedGeneration).toBe(metadata.generation);
    const condition = findCondition(status?.conditions, type);
    expect(condition).toMatchObject({ reason });
    return { ...status, message: condition?.message };
  });
const poolSays = ({ metadata }: NodePool, reason: string) => says(nodePools, metadata.name, reason);

/** Clean machines in a class of their own, and a pool of that class with no replicas. */
async function poolOf(
  count: number,
  spec: Partial<NodePool["spec"]> = {},
  options: Partial<MachineOptions> = {},
  namespace = "default",
) {
  const name = `pool-${randomUUID().slice(0, 8)}`;
  await site.kube.create(serverClasses, { metadata: { name }, spec: { selector: { matchLabels: { own: name } } } });
  const machines = await Promise.all(
    Array.from({ length: count }, async () => {
      const machine = await site.available({ disks: [{ sizeBytes: 16 * mib }], ...options });
      await site.edit(machine, { metadata: { labels: { own: name } } });
      return machine;
    }),
  );
  const pool = await site.kube.create(nodePools, {
    metadata: { namespace, name },
    spec: {
      replicas: 0,
      serverClassRef: { name },
      imageRef: { name: "linux" },
      clusterRef: { kind: "ManagedCluster", name: "second" },
      ...spec,
    },
  });
  return { pool, machines, machine: machines[0]! };
}

async function boots(machine: Machine) {
  await site.reaches(machine, "Provisioned");
  await isIn(machine, "running");
  return second.startKubelet(machine);
}

describe("a ManagedCluster", () => {
  async function managed(kubeconfig?: string) {
    const metadata = { namespace: "default", name: `cluster-${randomUUID().slice(0, 8)}` };
    if (kubeconfig) await site.kube.create(secrets, { metadata, data: secretData({ value: kubeconfig }) });
    await site.kube.create(managedClusters, {
      metadata,
      spec: { kubeconfigSecretRef: { name: metadata.name, key: "value" } },
    });
    return metadata;
  }
  const edited = async (edit: (config: { clusters: { cluster: object }[]; users: { user: object }[] }) => void) => {
    const config = JSON.parse(await second.kubeconfig());
    edit(config);
    return JSON.stringify(config);
  };

  test("reports its version, and writes no names while nothing joins it", async () => {
    expect(await says(managedClusters, "second", "Reachable")).toMatchObject({
      version: await second.kube.serverVersion(),
    });
    expect(await hosts()).toBe("192.0.2.1 theirs\n");
  });

  test.each([
    ["exec", { exec: { command: "id" } }],
    ["tokenFile", { tokenFile: "/etc/hostname" }],
    ["client-key", { "client-key": "/etc/hostname" }],
  ])("refuses a kubeconfig with %s", async (field, user) => {
    const { name } = await managed(await edited(({ users }) => (users[0]!.user = user)));
    expect((await says(managedClusters, name, "KubeconfigRefused")).message).toContain(`uses ${field}`);
  });

  test("says where a kubeconfig is broken, without quoting it", async () => {
    const notPem = await edited(({ clusters }) =>
      Object.assign(clusters[0]!.cluster, { "certificate-authority-data": "aGVsbG8=" }),
    );
    for (const [kubeconfig, cause] of [
      ["users:\n\t- token: precious\n", "(see line 2)"],
      ["contexts: []\nclusters: []\nusers: precious\n", "(see users)"],
      [notPem, "is not a PEM certificate"],
    ]) {
      const { message } = await says(managedClusters, (await managed(kubeconfig)).name, "KubeconfigRefused");
      expect(message).toContain(cause);
      expect(message).not.toContain("precious");
    }
  });

  test("follows its Secret from missing, through a wrong login, to reachable", async () => {
    const metadata = await managed();
    await says(managedClusters, metadata.name, "KubeconfigMissing");
    const wrong = await edited(({ users }) => (users[0]!.user = { token: "wrong" }));
    await site.kube.create(secrets, { metadata, data: secretData({ value: wrong }) });
    expect((await says(managedClusters, metadata.name, "Unreachable")).message).toContain("Unauthorized");
    await site.kube.patch(secrets, metadata, { data: secretData({ value: await second.kubeconfig() }) });
    await says(managedClusters, metadata.name, "Reachable");
  });

  test("is looked at while twenty others leave their requests unanswered", async () => {
    await using silent = await startSilentServer();
    const kubeconfig = await edited(({ clusters }) =>
      Object.assign(clusters[0]!.cluster, { server: `https://${silent.address}` }),
    );
    const stuck = await Promise.all(Array.from({ length: 20 }, () => managed(kubeconfig)));
    await eventually(() => expect(silent.connections()).toBeGreaterThanOrEqual(20));
    await says(managedClusters, (await managed(await second.kubeconfig())).name, "Reachable");
    // None of them has timed out yet, so nothing waited for one to.
    expect(silent.hasLostOne()).toBe(false);
    await Promise.all(stuck.map((each) => site.kube.delete(managedClusters, each)));
  });
});

describe("an attested node's life", () => {
  let pool: NodePool;
  let machine: Machine;
  let kubelet: { name: string; kube: Client };
  const node = async () => (await second.kube.get(nodes, kubelet.name))!;
  const ownTaints = async () =>
    (await node()).spec?.taints?.filter(({ key }) => !key.startsWith("node.kubernetes.io/"));

  async function renew(use: "client" | "serving", names: string[], subject = nodeSubject(kubelet.name)) {
    const { csr } = await createCsr({ subject, hosts: names });
    const usages = ["digital signature", use === "client" ? "client auth" : "server auth"];
    const made = await kubelet.kube.create(csrs, {
      metadata: { name: randomUUID() },
      spec: { request: btoa(csr), signerName: signers[use], usages },
    });
    return eventually(async () => {
      const { certificate, conditions } = (await second.kube.get(csrs, made))!.status!;
      expect(certificate ?? conditions?.find(({ type }) => type === "Denied")).toBeDefined();
      return certificate ? new X509Certificate(atob(certificate)) : conditions![0];
    });
  }

  test("kubectl scale gets a Node, with certificates from the cluster's own signer", async () => {
    const spec: Partial<NodePool["spec"]> = {
      attestation: { verifier: "tpm" },
      labels: { "node-role.kubernetes.io/worker": "", tier: "gold" },
      serverLabels: ["rack"],
      taints: [{ key: "pool", value: "a", effect: "NoSchedule" }],
      podRanges: [
        { cidr: "10.1.0.0/16", prefixLength: 24 },
        { cidr: "fd00:1::/48", prefixLength: 64 },
      ],
      kubelet: { maxPods: 7, rotateCertificates: false },
    };
    ({ pool, machine } = await poolOf(1, spec, { tpmChip: newChip() }));
    const labels = { rack: "r7", "topology.kubernetes.io/zone": "hall-1", private: "x" };
    const server = await site.edit(machine, {
      metadata: { labels },
      spec: { nodeTaints: [{ key: "slow", effect: "PreferNoSchedule" }] },
    });
    await scale(pool, 1);
    await poolSays(pool, "NodeNotReady");
    kubelet = await boots(machine);
    expect(await poolSays(pool, "Ready")).toMatchObject({ replicas: 1, readyReplicas: 1, updatedReplicas: 1 });

    const { metadata, spec: given } = await node();
    expect(given).toMatchObject({
      providerID: `sidero://${server.metadata.name}`,
      podCIDRs: ["10.1.0.0/24", "fd00:1::/64"],
    });
    expect(metadata.labels).toMatchObject({
      ...spec.labels,
      rack: "r7",
      "topology.kubernetes.io/zone": "hall-1",
      "hardware.ingot.dev/tpm": "2.0",
    });
    expect(metadata.labels).not.toHaveProperty("private");
    expect(await ownTaints()).toEqual([{ key: "slow", effect: "PreferNoSchedule" }, ...spec.taints!]);

    const pem = await configFile(machine, "node/server.pem");
    const serving = new X509Certificate(pem);
    expect(serving.subjectAltName).toBe(`DNS:${kubelet.name}, IP Address:${addressOf(machine)}`);
    expect(serving.verify(new X509Certificate(second.ca).publicKey)).toBe(true);
    expect(serving.publicKey.equals(createPublicKey(pem.slice(pem.indexOf("-----BEGIN PRIVATE"))))).toBe(true);
    expect(await configFile(machine, "node/ca.crt")).toBe(second.ca);
    expect(JSON.parse(await configFile(machine, "node/config.yaml"))).toMatchObject({
      maxPods: 7,
      rotateCertificates: true,
    });
    expect(await second.kube.list(csrs)).toEqual([]);
  });

  test("labels and taints follow the pool and the Server, drift is repaired, and other people's stay", async () => {
    const theirs = { key: "theirs", effect: "NoExecute" } as const;
    await second.kubernetes.run(["taint", "node", kubelet.name, "theirs:NoExecute"]);
    await second.kubernetes.run([
      "label",
      "node",
      kubelet.name,
      "--overwrite",
      "theirs=1",
      "node-role.kubernetes.io/worker-",
    ]);
    await site.edit(machine, {
      metadata: { labels: { rack: "r8", "topology.kubernetes.io/zone": null } },
      spec: { nodeTaints: null },
    });
    await site.kube.patch(nodePools, pool, {
      spec: { labels: { tier: null }, taints: [{ key: "pool", value: "b", effect: "NoSchedule" }] },
    });
    await eventually(async () => {
      const labels = Object.entries((await node()).metadata.labels!).filter(
        ([key]) => !/ingot\.dev|sidero\.dev/.test(key),
      );
      expect(Object.fromEntries(labels)).toEqual({ "node-role.kubernetes.io/worker": "", rack: "r8", theirs: "1" });
      expect(await ownTaints()).toEqual([theirs, { key: "pool", value: "b", effect: "NoSchedule" }]);
    });
  });

  test("renewals are approved for its own names, and denied for another address", async () => {
    expect(await renew("client", [])).toMatchObject({ subject: `O=system:nodes\nCN=system:node:${kubelet.name}` });
    expect(await renew("serving", [addressOf(machine)])).toMatchObject({
      subjectAltName: `IP Address:${addressOf(machine)}`,
    });
    expect(await renew("client", [], [...nodeSubject(kubelet.name), "O=system:masters"])).toMatchObject({
      reason: "WrongSubject",
    });
    expect(await renew("serving", [kubelet.name, "192.0.2.99"])).toMatchObject({ reason: "WrongNames" });
    await eventually(async () =>
      expect((await site.server(machine)).status?.lastRefusal?.message).toContain('names ["192.0.2.99"]'),
    );
  });

  test("the hosts data has the node and labelled Services beside other lines, and is repaired", async () => {
    const service = (name: string, namespace: string, clusterIP: string) =>
      apply({
        apiVersion: "v1",
        kind: "Service",
        metadata: { name, namespace, labels: { "ingot.dev/internal-name": name } },
        spec: { clusterIP, ports: [{ port: 1 }] },
      });
    await Promise.all([
      service("api", "kube-system", "10.96.0.9"),
      service("etcd", "kube-system", "None"),
      service("mine", "default", "10.96.0.8"),
    ]);
    await apply({
      ...{ apiVersion: "discovery.k8s.io/v1", kind: "EndpointSlice", addressType: "IPv4" },
      metadata: { name: "etcd", namespace: "kube-system", labels: { "kubernetes.io/service-name": "etcd" } },
      endpoints: [{ addresses: ["10.0.0.1"] }, { addresses: ["10.0.0.2"], conditions: { ready: false } }],
    });
    const lines = [
      "10.0.0.1\tetcd.second.internal",
      "10.96.0.9\tapi.second.internal",
      `${addressOf(machine)}\t${kubelet.name} ${kubelet.name}.second.internal`,
    ];
    const wanted = [
      "192.0.2.1 theirs",
      "# BEGIN ingot second.internal",
      ...lines.toSorted(),
      "# END ingot second.internal",
      "",
    ].join("\n");
    await eventually(async () => expect(await hosts()).toBe(wanted));
    await second.kube.patch(configMaps, coredns, { data: { hosts: wanted.replace("10.96.0.9", "10.96.0.66") } });
    await eventually(async () => expect(await hosts()).toBe(wanted));
    await says(managedClusters, "second", "Published", "NamesPublished");

    await site.kube.patch(managedClusters, "default/second", { spec: { names: { configMap: "own" } } });
    await eventually(async () => {
      expect(await hosts()).toBe("192.0.2.1 theirs\n");
      expect((await second.kube.get(configMaps, "kube-system/own"))?.data?.hosts).toBe(wanted.replace(/.*\n/, ""));
    });
    await site.kube.patch(managedClusters, "default/second", { spec: { names: null } });
    await eventually(async () => expect(await hosts()).toBe(wanted));
  });

  test("scaling to 0 cordons, waits for a disruption budget, deletes the Node, and only then wipes", async () => {
    const pod = (name: string, more = {}) => ({
      ...{ apiVersion: "v1", kind: "Pod", metadata: { namespace: "default", name, labels: { app: name }, ...more } },
      spec: { nodeName: kubelet.name, terminationGracePeriodSeconds: 0, containers: [{ name: "c", image: "none" }] },
    });
    const ownerReferences = [{ apiVersion: "apps/v1", kind: "DaemonSet", name: "d", uid: "1", controller: true }];
    const budget = {
      apiVersion: "policy/v1",
      kind: "PodDisruptionBudget",
      metadata: { name: "db" },
      spec: { minAvailable: 1, selector: { matchLabels: { app: "db" } } },
    };
    await apply({
      apiVersion: "v1",
      kind: "List",
      items: [pod("db"), pod("web"), pod("daemon", { ownerReferences }), budget],
    });
    await kubelet.kube.patchStatus(pods, "default/db", {
      phase: "Running",
      conditions: [{ type: "Ready", status: "True" }],
    } as object);
    const podNames = async () => (await second.kube.list(pods)).map(({ metadata }) => metadata.name);

    await scale(pool, 0);
    await eventually(async () =>
      expect((await poolSays(pool, "DrainBlocked")).message).toContain("The disruption budget db needs 1 healthy pods"),
    );
    expect([(await node()).spec?.unschedulable, await podNames()]).toEqual([true, ["daemon", "db"]]);
    expect([(await site.server(machine)).status?.phase, machine.state, await isBlank(machine)]).toEqual([
      "Provisioned",
      "running",
      false,
    ]);

    await second.kubernetes.run(["delete", "pdb", "db"]);
    await site.reaches(machine, "Available");
    // Once for the install, and once for the wipe, when the pool's claim had gone.
    expect(machine.consoleLog.filter((line) => line === "Attested by tpm")).toHaveLength(2);
    expect([await node(), await podNames(), await isBlank(machine), await claimsOf(pool)]).toEqual([
      undefined,
      ["daemon"],
      true,
      [],
    ]);
    await eventually(async () => expect(await hosts()).toBe("192.0.2.1 theirs\n"));
  });
});

test("each bad join is refused for its own reason, which the Server shows", async () => {
  const { pool, machine } = await poolOf(1, { attestation: { verifier: "tpm" } }, { tpmChip: newChip(), bmc: "none" });
  await machine.powerOff();
  using client = new AgentClient(site.stack);
  async function isRefused(call: Promise<unknown>, reason: string) {
    expect(await reasonOf(call)).toBe(reason);
    await eventually(async () => expect((await site.server(machine)).status?.lastRefusal).toMatchObject({ reason }));
  }
  await isRefused(
    client.rpc.getNodeIdentity({}, (await client.register(machine.uuid, machine.macs[0]!)).session),
    "NotAllocated",
  );

  await scale(pool, 1);
  await site.reaches(machine, "Provisioning", "Booting");
  const prover = await eventually(async () => {
    const each = await Prover.register(client, machine);
    expect(await reasonOf(client.rpc.getNodeIdentity({}, each.session))).toContain("must be attested first");
    return each;
  });
  await prover.attest();
  const { cluster, nodeName } = await client.rpc.getNodeIdentity({}, prover.session);
  const csr = async (names: string[] = [], subject = nodeSubject(nodeName)) =>
    (await createCsr({ subject, hosts: names })).csr;
  const encode = async (changes: object = {}) =>
    toBinary(
      NodeRequestSchema,
      create(NodeRequestSchema, { cluster, clientCsr: await csr(), servingCsr: await csr([nodeName]), ...changes }),
    );
  const joins = async (changes?: object) =>
    client.rpc.join(await prover.prove("Join", await encode(changes)), prover.session);

  await isRefused(joins({ cluster: "ManagedCluster/default/another" }), "ForeignCluster");
  await isRefused(joins({ clientCsr: await csr([], [...nodeSubject(nodeName), "O=system:masters"]) }), "WrongSubject");
  await isRefused(joins({ servingCsr: await csr([nodeName, "kubernetes.default"]) }), "WrongNames");
  await isRefused(joins({ servingCsr: "nonsense" }), "CsrInvalid");
  await isRefused(joins({ clientCsr: await csr([nodeName]) }), "WrongNames");
  const proven = await prover.prove("Join", await encode());
  await isRefused(client.rpc.join({ ...proven, request: await encode() }, prover.session), "RequestAltered");
  expect(await second.kube.get(nodes, nodeName)).toBeUndefined();

  await second.kube.create(nodes, { metadata: { name: nodeName } });
  await isRefused(joins(), "NameTaken");
  await second.kube.delete(nodes, nodeName);
  const request = await prover.prove("Join", await encode());
  expect((await client.rpc.join(request, prover.session)).clientCertificate).toContain("BEGIN CERTIFICATE");
  await isRefused(client.rpc.join(request, prover.session), "Replayed");
  await second.kube.patchStatus(nodes, nodeName, { conditions: [{ type: "Ready", status: "True" }] });
  await isRefused(joins(), "NameTaken");

  await site.kube.delete(nodePools, pool);
  await eventually(async () =>
    expect([await site.kube.get(nodePools, pool), await second.kube.get(nodes, nodeName)]).toEqual([
      undefined,
      undefined,
    ]),
  );
});

test("pod ranges avoid other Nodes', do not overlap across a restart, run out, and are freed with their Node", async () => {
  await second.kube.create(nodes, { metadata: { name: "theirs" }, spec: { podCIDRs: ["10.2.0.0/23"] } });
  const { pool, machines } = await poolOf(3, { podRanges: [{ cidr: "10.2.0.0/22", prefixLength: 24 }] });
  const ranges = async () => (await claimsOf(pool)).flatMap(({ status }) => status?.node?.podRanges ?? []).toSorted();
  await scale(pool, 1);
  await eventually(async () => expect(await ranges()).toEqual(["10.2.2.0/24"]));
  await site.stack.services.controller.stop();
  await site.stack.services.controller.start();
  await scale(pool, 3);
  await Promise.all(machines.map(boots));
  expect((await poolSays(pool, "PodRangesExhausted")).message).toContain("10.2.0.0/22 has no /24 left");
  await eventually(async () => expect(await ranges()).toEqual(["10.2.2.0/24", "10.2.3.0/24"]));

  await second.kube.delete(nodes, "theirs");
  await poolSays(pool, "Ready");
  expect(await ranges()).toEqual(["10.2.0.0/24", "10.2.2.0/24", "10.2.3.0/24"]);
});

test("another Image replaces one node at a time, and a broken one replaces none", async () => {
  const { pool, machines } = await poolOf(2);
  await scale(pool, 2);
  const first = (await Promise.all(machines.map(boots))).map(({ name }) => name);
  await poolSays(pool, "Ready");
  const remaining = async () =>
    (await claimsOf(pool)).filter(({ metadata }) => first.includes(metadata.name) && !metadata.deletionTimestamp)
      .length;

  await site.kube.patch(nodePools, pool, { spec: { imageRef: { name: "newer" } } });
  await poolSays(pool, "ImageNotReady");
  expect(await remaining()).toBe(2);

  const newer = Buffer.from(raw).fill("new", 2 * mib, 2 * mib + 3);
  await publish("newer", newer);
  const waiting = new Set(machines);
  for (const left of [1, 0]) {
    const next = await eventually(async () => {
      for (const each of waiting) if ((await each.disks[0]!.read(2 * mib, 3)).toString() === "new") return each;
      throw new Error("No further machine has the new Image.");
    });
    waiting.delete(next);
    await poolSays(pool, "NodeNotReady");
    expect(await remaining()).toBe(left);
    await boots(next);
  }
  expect(await poolSays(pool, "Ready")).toMatchObject({ readyReplicas: 2, updatedReplicas: 2 });
});

describe("a node is not wiped", () => {
  test("while its cluster cannot be reached, until someone gives up the drain", async () => {
    await second.register(site.kube, "lost");
    const { pool, machine } = await poolOf(1, { clusterRef: { kind: "ManagedCluster", name: "lost" } });
    await scale(pool, 1);
    await boots(machine);
    await poolSays(pool, "Ready");
    await site.kube.delete(managedClusters, "default/lost");
    await poolSays(pool, "ClusterNotFound");
    expect((await claimsOf(pool))[0]!.status?.node).not.toHaveProperty("ready");
    await scale(pool, 0);
    await eventually(async () =>
      expect((await poolSays(pool, "ClusterNotFound")).message).toContain("ingot.dev/skip-drain"),
    );
    expect([machine.state, await isBlank(machine)]).toEqual(["running", false]);
    await site.kubectl("annotate", "nodepool", pool.metadata.name, "ingot.dev/skip-drain=");
    await site.reaches(machine, "Available");
  });

  test("or drained when its pool goes with its namespace. This one joined a Cluster API Cluster", async () => {
    const namespace = "doomed";
    await site.kube.create(namespaces, { metadata: { name: namespace } });
    await site.kube.create(secrets, {
      metadata: { namespace, name: "capi-kubeconfig" },
      data: secretData({ value: await second.kubeconfig() }),
    });
    const { pool, machine } = await poolOf(1, { clusterRef: { kind: "Cluster", name: "capi" } }, {}, namespace);
    await site.kube.patch(nodePools, pool, { spec: { replicas: 1 } });
    const { name } = await boots(machine);
    await eventually(async () => expect((await site.kube.get(nodePools, pool))?.status?.readyReplicas).toBe(1));

    // As the namespace controller would.
    await site.kube.delete(namespaces, namespace);
    await site.kubectl("delete", "nodepools,serverclaims", "--all", "--namespace", namespace);
    await site.reaches(machine, "Held", "BindingLost");
    expect([machine.state, (await second.kube.get(nodes, name))?.spec?.unschedulable]).toEqual(["running", undefined]);
  });
});

test.each([
  [{ podRanges: [{ cidr: "10.0.0.1/16", prefixLength: 24 }] }, "cidr must be a network"],
  [{ podRanges: [{ cidr: "10.0.0.0/16", prefixLength: 8 }] }, "prefixLength must be at least"],
  [{ podRanges: ["10.0.0.0/16", "10.1.0.0/16"].map((cidr) => ({ cidr, prefixLength: 24 })) }, "one of each"],
  [{ labels: { "not a key": "x" } }, "each key must be a label's"],
  [{ attestation: { verifier: "machineKey", vendorCAs: "makers" } }, "need the verifier tpm"],
])("the API server refuses a pool with %j", async (spec, message) => {
  await expect(poolOf(0, spec as object)).rejects.toThrow(message);
});
