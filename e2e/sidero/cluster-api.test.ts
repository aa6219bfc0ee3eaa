import { readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { capiClusters, capiMachines, metalClusters, metalMachines, serverBindings } from "@ingot/api";
import { serverClaims, serverClasses, servers } from "@ingot/api";
import { findCondition, namespaces, nodes, secretData, secrets } from "@ingot/kube";
import { recordsOf } from "@ingot/lifecycle";
import { eventually } from "@ingot/local-cluster";
import { evidenceOf, installClusterApi, isBlank, isIn, kubeconfigOf, polledAgain } from "../src/site/index.ts";
import { Site, WorkloadCluster, writesOf } from "../src/site/index.ts";

let site: Site;
beforeAll(async () => {
  site = await Site.open({ audit: true });
});
afterAll(() => site[Symbol.asyncDispose]());

const disks = [{ sizeBytes: 2 << 20 }];
const nameOf = async (machine) => (await site.server(machine)).metadata.name;
const refOf = ({ metadata: { namespace, name } }) => ({ namespace, name });
const messageOf = (object, type) => findCondition(object.status.conditions, type).message;
const isGone = (kind, target) => eventually(async () => expect(await site.kube.get(kind, target)).toBeUndefined());

function says(object, type, expected) {
  return eventually(async () => {
    const now = await site.kube.get(metalMachines, refOf(object));
    expect(findCondition(now.status?.conditions, type)).toMatchObject(expected);
    return now;
  });
}

/** A cluster of one machine, drawn from a class of its own, that runs and has joined. */
async function running(name, options = {}) {
  const system = { productName: name };
  await site.kube.create(serverClasses, { metadata: { name }, spec: { qualifiers: { hardware: [{ system }] } } });
  const [machine, cluster] = await Promise.all([
    site.available({ system, disks }),
    WorkloadCluster.create(site, { name, ...options }),
  ]);
  const created = await cluster.addMachine({ serverClassRef: { name } });
  const server = await cluster.serverOf(created);
  await isIn(machine, "running");
  await cluster.join(server);
  const member = await cluster.reaches(created, "ProviderSet");
  return { machine, cluster, server, member, owner: created.machine, evidence: await evidenceOf(machine) };
}

async function expectUntouched({ machine, evidence }) {
  await polledAgain(machine);
  expect(await evidenceOf(machine)).toEqual(evidence);
  expect(recordsOf(await site.server(machine)).wipe).toBeUndefined();
}

async function expectKept(story, why) {
  await isGone(metalMachines, story.member);
  const server = await site.reaches(story.machine, "Held", "BindingLost");
  await expectUntouched(story);
  if (why) await eventually(async () => expect((await site.eventsOf(server)).join()).toContain(why));
}

/** Creates what a backup or a move would: the same object with a new UID and no status. */
function copyOf(kind, { metadata: { namespace, name, labels, annotations, finalizers }, spec }, metadata = {}) {
  return site.kube.create(kind, { metadata: { namespace, name, labels, annotations, finalizers, ...metadata }, spec });
}

test("a MetalMachine says that Cluster API is missing, and the controller follows when it comes", async () => {
  const early = await site.kube.create(metalMachines, {
    metadata: { namespace: "default", name: "early" },
    spec: { serverClassRef: { name: "any" } },
  });
  await says(early, "Ready", { status: "False", reason: "ClusterApiMissing" });
  await installClusterApi(site);
  await site.kube.patch(metalMachines, early, { metadata: { labels: { look: "again" } } });
  await says(early, "Ready", { reason: "WaitingForMachine" });
  await site.kube.delete(metalMachines, early);
  await isGone(metalMachines, early);

  const lines = (await readFile(site.stack.services.controller.log, "utf8")).split("\n");
  const complaints = lines.filter((line) => line.includes("Going on without"));
  expect(complaints).toEqual(Array(2).fill(expect.stringContaining('"level":"info"')));
});

describe("with Cluster API installed", () => {
  test.concurrent("a MetalMachine gets a server, mirrors its binding, and its deletion wipes", async () => {
    const { machine, cluster, server, member } = await running("whole");
    expect(await site.kube.get(metalClusters, cluster.metalCluster)).toMatchObject({
      metadata: { finalizers: ["metalcluster.infrastructure.cluster.x-k8s.io"] },
      status: { ready: true, initialization: { provisioned: true } },
    });
    expect(member).toMatchObject({
      spec: { providerID: `sidero://${server}`, serverRef: { kind: "Server", name: server } },
      status: { ready: true, initialization: { provisioned: true } },
    });
    expect((await site.kube.get(nodes, `node-${server}`)).spec.providerID).toBe(`sidero://${server}`);
    expect(await site.kube.get(serverBindings, server)).toMatchObject({
      metadata: { labels: { "cluster.x-k8s.io/cluster-name": "whole" } },
      spec: {
        metalMachineRef: { kind: "MetalMachine", ...refOf(member), uid: member.metadata.uid },
        serverClassRef: { name: "whole" },
      },
    });
    await cluster.reaches(member, "Ready");

    await site.kube.patch(serverBindings, server, { spec: { addresses: ["192.0.2.7"], hostname: "talos-7" } });
    const failed = { type: "TalosConfigLoaded", status: "False", severity: "Error", reason: "TalosConfigLoadFailed" };
    await site.kube.patchStatus(serverBindings, server, {
      conditions: [{ ...failed, lastTransitionTime: "2026-01-01T00:00:00Z" }],
      config: { error: { reason: "PatchFailed", message: "Patch 2 does not apply." } },
    });
    await says(member, "ConfigServed", { status: "False", reason: "PatchFailed" });
    expect((await says(member, failed.type, failed)).status.addresses).toEqual([
      { type: "InternalIP", address: "192.0.2.7" },
      { type: "Hostname", address: "talos-7" },
    ]);

    await site.kube.patch(metalMachines, member, { spec: { serverRef: null } });
    await eventually(async () => expect((await site.kube.get(metalMachines, member)).spec).toEqual(member.spec));

    await cluster.remove();
    await site.reaches(machine, "Available");
    expect(await isBlank(machine)).toBe(true);
  });

  test.concurrent("it waits for each thing in turn, and a named server gets the same checks", async () => {
    const [machine, cluster] = await Promise.all([
      site.discovered({ disks }),
      WorkloadCluster.create(site, { name: "waits" }),
    ]);
    const server = await nameOf(machine);
    const member = await cluster.addMachine({ serverRef: { name: server }, serverClassRef: { name: "unheard-of" } });
    const waits = (reason) => cluster.reaches(member, "Ready", reason);
    await waits("ServerNotAvailable");

    await site.kube.delete(secrets, refOf(member));
    const bootstrap = (value) =>
      site.kube.patch(capiMachines("v1beta2"), member.machine, { spec: { bootstrap: value } });
    await bootstrap({ dataSecretName: null, configRef: { apiGroup: "b.example", kind: "Config", name: "c" } });
    await waits("WaitingForBootstrapData");
    const provisioned = (infrastructureProvisioned) =>
      site.kube.patchStatus(capiClusters("v1beta2"), "default/waits", {
        initialization: { infrastructureProvisioned },
      });
    await provisioned(false);
    await waits("WaitingForClusterInfrastructure");
    await provisioned(true);
    await bootstrap({ dataSecretName: "late" });
    await waits("ConfigMissing");

    await cluster.pause();
    await cluster.reaches(member, "Paused");
    await site.kube.create(secrets, {
      metadata: { namespace: "default", name: "late" },
      data: secretData({ value: member.config }),
    });
    await site.accept(machine);
    await site.reaches(machine, "Available");
    await polledAgain(machine);
    expect(await site.kube.get(serverBindings, server)).toBeUndefined();

    await cluster.pause(false);
    expect(await cluster.serverOf(member)).toBe(server);
    expect((await site.kube.get(serverBindings, server)).spec.serverClassRef).toBeUndefined();
  });

  test.concurrent("only a Node that has lived since the hand-out marks the machine installed", async () => {
    const cluster = await WorkloadCluster.create(site, { name: "joins" });
    const machine = await site.discovered({ disks });
    const server = await nameOf(machine);
    const stale = await cluster.join(server, "stale");
    await site.accept(machine);
    await site.reaches(machine, "Available");
    await polledAgain(machine);
    // This machine never reports an install, as Talos without SideroLink does not.
    const patches = [{ op: "remove", path: "/no/such/field" }];
    await site.edit(machine, { spec: { configPatches: patches } });

    const member = await cluster.addMachine({ serverRef: { name: server } });
    await says(member, "ProviderSet", { status: "False", message: expect.stringContaining("no life since") });
    await cluster.join(server);
    await says(member, "ProviderSet", { reason: "ProviderUpdateFailed", message: expect.stringContaining("2 Nodes") });
    expect(recordsOf(await site.server(machine)).installed).toBeUndefined();

    await site.kube.delete(nodes, stale);
    await cluster.reaches(member, "ProviderSet");
    await site.reaches(machine, "Provisioned");
  });

  test.concurrent("a silent cluster delays no other, and a kubeconfig that runs a program is refused", async () => {
    const sockets = [];
    const silent = createServer((socket) => sockets.push(socket.on("error", () => undefined)));
    await new Promise((resolve) => silent.listen(0, "127.0.0.1", resolve));
    using _ = { [Symbol.dispose]: () => void (silent.close(), sockets.forEach((socket) => socket.destroy())) };
    const good = await kubeconfigOf(site.stack.kubernetes);
    const kubeconfig = good.replace(site.stack.kubernetes.url, `https://127.0.0.1:${silent.address().port}`);
    const cluster = await WorkloadCluster.create(site, { name: "silent", kubeconfig });
    const member = await cluster.addMachine({ serverRef: { name: await nameOf(await site.available({ disks })) } });
    await cluster.join(await cluster.serverOf(member));
    await eventually(() => expect(sockets).not.toEqual([]));
    await running("neighbour");

    const replace = (value) => site.kube.patch(secrets, "default/silent-kubeconfig", { data: secretData({ value }) });
    await replace(good.replace(/token: .*/, "exec: { command: /bin/false }"));
    await says(member, "ProviderSet", { status: "False", message: expect.stringContaining("uses exec") });
    await replace(good);
    await cluster.reaches(member, "ProviderSet");
  });

  test.concurrent("a claim with a MetalMachine's name and annotation neither gets nor wipes its server", async () => {
    const story = await running("twins");
    const { member, server, cluster } = story;
    await cluster.pause();
    await cluster.reaches(member, "Paused");
    await site.kube.delete(serverBindings, server);
    const twin = await site.kube.create(serverClaims, {
      metadata: { ...refOf(member), annotations: member.metadata.annotations, finalizers: ["ingot.dev/release"] },
      spec: { serverRef: { name: server }, configSecretRef: { name: member.metadata.name } },
    });
    await site.claimReaches(twin, "Pending", "ServerNotAvailable");
    await site.release(twin);
    await cluster.pause(false);
    await site.reaches(story.machine, "Provisioned");
    await expectUntouched(story);
  });

  test.concurrent("deleted while its Cluster is paused, it keeps the server, which a copy then gets back", async () => {
    const story = await running("moved");
    const { cluster, member, server, machine } = story;
    await cluster.pause();
    await site.kube.delete(metalMachines, member);
    await expectKept(story, "its Cluster was paused");

    const copy = await copyOf(metalMachines, member, { ownerReferences: member.metadata.ownerReferences });
    await cluster.reaches(copy, "Paused");
    expect(await site.kube.get(serverBindings, server)).toBeUndefined();
    await cluster.pause(false);
    await cluster.reaches(copy, "ProviderSet");
    expect((await site.kube.get(serverBindings, server)).spec.serverClassRef.name).toBe("moved");
    await expectUntouched(story);

    await cluster.removeMachine(copy);
    await site.reaches(machine, "Available");
  });

  test.concurrent("a restored copy that the garbage collector deletes wipes nothing", async () => {
    const story = await running("collected");
    const { member, owner } = story;
    await site.kube.patch(metalMachines, member, { metadata: { annotations: { "cluster.x-k8s.io/paused": "" } } });
    await site.kube.delete(metalMachines, member);
    await expectKept(story, "it was paused");

    await site.kube.delete(capiMachines("v1beta2"), owner);
    await copyOf(capiMachines("v1beta2"), owner);
    const copy = await copyOf(metalMachines, member, { ownerReferences: member.metadata.ownerReferences });
    await site.kube.delete(metalMachines, copy);
    await expectKept(story, "it was a copy");
  });

  test.concurrent.each([
    ["without its Node, as from a stale backup, wipes nothing", "stale", false],
    ["whose Node is there wipes when it is deleted", "faithful", true],
  ])("a copy under a living Machine %s", async (_, name, hasNode) => {
    const story = await running(name);
    const { cluster, member, server } = story;
    if (!hasNode) {
      await site.kube.delete(nodes, `node-${server}`);
      await cluster.reaches(member, "ProviderSet", "False");
    }
    await site.kube.patch(metalMachines, member, { metadata: { annotations: { "cluster.x-k8s.io/paused": "" } } });
    await site.kube.delete(metalMachines, member);
    await expectKept(story, "it was paused");

    const copy = await copyOf(metalMachines, member, { ownerReferences: member.metadata.ownerReferences });
    await cluster.reaches(copy, "ProviderSet", hasNode ? "True" : "False");
    await site.kube.delete(metalMachines, copy);
    if (hasNode) await site.reaches(story.machine, "Available");
    else await expectKept(story, "it was a copy");
  });

  test.concurrent("deleted with its namespace, it wipes nothing", async () => {
    await site.kube.create(namespaces, { metadata: { name: "doomed" } });
    const story = await running("doomed", { namespace: "doomed" });
    await site.kube.delete(namespaces, "doomed");
    await site.kube.delete(metalMachines, story.member);
    await expectKept(story, "its namespace was deleted");
  });

  test.concurrent("deletion needs no Machine, Cluster, Secret or BMC", async () => {
    const { machine, cluster, member, owner } = await running("bare");
    await site.edit(machine, { spec: { bmc: { passFrom: { secretKeyRef: { name: "lost" } } } } });
    await site.kube.delete(capiMachines("v1beta2"), owner);
    await site.kube.delete(capiClusters("v1beta2"), cluster.cluster);
    for (const name of [member.metadata.name, "bare-kubeconfig"]) await site.kube.delete(secrets, `default/${name}`);
    await site.kube.delete(metalMachines, member);
    await site.kube.delete(metalClusters, cluster.metalCluster);
    await isGone(metalMachines, member);
    await isGone(metalClusters, cluster.metalCluster);
    expect(recordsOf(await site.server(machine)).wipe.cause).toBe("Released");
  });

  test.concurrent("one that names a server on its own word alone leaves it be, and keeps others off it", async () => {
    const system = { productName: "promised" };
    await site.kube.create(serverClasses, {
      metadata: { name: "promised" },
      spec: { qualifiers: { hardware: [{ system }] } },
    });
    const machine = await site.available({ system, disks });
    const [server, evidence] = [await nameOf(machine), await evidenceOf(machine)];
    const stray = await site.kube.create(metalMachines, {
      metadata: { namespace: "default", name: "stray" },
      spec: { serverRef: { name: server }, providerID: `sidero://${server}` },
    });
    expect(messageOf(await says(stray, "Ready", { reason: "AdoptionNeeded" }), "Ready")).toContain(
      `ingot adopt ${server}`,
    );
    const [named, drawn] = [
      await site.claimMachine(machine),
      await site.claim({ serverClassRef: { name: "promised" } }),
    ];
    expect(messageOf(await site.claimReaches(named, "Pending", "ServerNotAvailable"), "Ready")).toContain(
      "default/stray",
    );
    await site.claimReaches(drawn, "Pending", "NoServerAvailable");
    await expectUntouched({ machine, evidence });

    await site.release(named);
    await site.kube.delete(metalMachines, stray);
    await site.runs(machine, drawn);
  });

  test.concurrent.each([
    ["live", undefined],
    ["restored", "an-earlier-uid"],
  ])(
    "what Sidero allocated (%s) is kept as it is, and its deletion wipes unless it is a copy",
    async (name, earlierUid) => {
      const machine = await site.discovered({ disks });
      const [server, evidence] = [await nameOf(machine), await evidenceOf(machine)];
      const member = await site.kube.create(metalMachines, {
        metadata: { namespace: "default", name, finalizers: ["metalmachine.infrastructure.cluster.x-k8s.io"] },
        spec: { serverRef: { kind: "Server", name: server }, providerID: `sidero://${server}` },
      });
      const binding = await site.kube.create(serverBindings, {
        metadata: { name: server },
        spec: {
          metalMachineRef: { ...refOf(member), uid: earlierUid ?? member.metadata.uid },
          serverClassRef: { name: "any" },
        },
      });
      await says(member, "Allocated", { status: "True" });
      await site.accept(machine);
      await site.reaches(machine, "Provisioned");
      expect(await site.kube.get(serverBindings, server)).toMatchObject({
        metadata: { uid: binding.metadata.uid },
        spec: { serverClassRef: { name: "any" }, allocation: binding.metadata.uid },
      });
      expect((await evidenceOf(machine)).digests).toEqual(evidence.digests);

      await site.kube.delete(metalMachines, member);
      await site.reaches(machine, earlierUid ? "Held" : "Available");
      expect(await isBlank(machine)).toBe(!earlierUid);
    },
  );
});

test("idle, it writes nothing; Cluster API's removal wipes nothing; and one that serves only v1beta1 works", async () => {
  const story = await running("last");
  const writes = async () =>
    (await writesOf(site.stack)).filter((line) => / (metal\w+|nodes|serverbindings) /.test(line));
  await polledAgain(story.machine);
  const before = await writes();
  await polledAgain(story.machine);
  expect(await writes()).toEqual(before);
  const metrics = await (await fetch(`http://${site.stack.services.controller.health}/metrics`)).text();
  expect(metrics).toMatch(/^ingot_metal_machines\{ready="true",reason="Installed"\} [1-9]/m);
  expect(metrics).toMatch(/^ingot_workload_clusters\{state="reachable"\} [1-9]/m);

  await site.kubectl("delete", "crd", "clusters.cluster.x-k8s.io", "machines.cluster.x-k8s.io");
  await site.kube.delete(metalMachines, story.member);
  await expectKept(story, "Cluster API's CRDs were deleted");

  await installClusterApi(site, { only: "v1beta1" });
  const { member } = await running("older", { version: "v1beta1" });
  expect(await site.kube.get(servers, member.spec.serverRef.name)).toMatchObject({ status: { inUse: true } });
});
