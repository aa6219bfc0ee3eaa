import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { capiClusters, capiMachines, metalClusters, metalMachines, serverBindings, servers } from "@ingot/api";
import { tenantControlPlanes } from "@ingot/api";
import { connect, findCondition, nodes, secretData, secrets } from "@ingot/kube";
import { recordsOf } from "@ingot/lifecycle";
import { eventually, startKubernetes } from "@ingot/local-cluster";
import { checkout, containerOf, find, parseManifests } from "../src/chart/helm.ts";
import { startEtcd } from "../src/hosted/etcd.ts";
import { openHosting, running as withRealApiServer } from "../src/hosted/hosting.ts";
import { register } from "../src/hosted/store-server.ts";
import { applyAll, clusterctlIn, startCore } from "../src/lab/cluster-api.ts";
import { labContext } from "../src/lab/context.ts";
import { story } from "../src/lab/story.ts";
import { evidenceOf, isBlank, isIn, kubeconfigOf, polledAgain, Site } from "../src/site/index.ts";

const { dir } = labContext();
const { version } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
const step = story();
const undo = new AsyncDisposableStack();
const soon = (check) => eventually(check, { timeout: 180_000 });
const machinesKind = capiMachines("v1beta2");
const endpoint = { SIDERO_CONTROLLER_MANAGER_API_ENDPOINT: "192.0.2.1" };

let clusterctl, workload, workloadKube, source, target, machines;

const provider = async (variables, ...args) =>
  parseManifests(await clusterctl(["generate", "provider", "--infrastructure=ingot", ...args], variables));

/** Ingot and the core controller, on an API server of their own. */
async function managementCluster(name) {
  return withCore(undo.use(await Site.open({ dir: join(dir, name) })), name);
}

async function withCore(site, name) {
  const role = find(await provider(endpoint), "ClusterRole", "ingot-for-cluster-api");
  await applyAll(site.stack.kubernetes, [role]);
  undo.use(await startCore(site.stack.kubernetes, join(dir, name, "capi"), role.metadata.name));
  return site;
}

async function running(site, count) {
  return soon(async () => {
    const all = await site.kube.list(machinesKind);
    expect(all.map(({ status }) => [status?.phase, !!status?.nodeRef])).toEqual(Array(count).fill(["Running", true]));
    return all;
  });
}

const move = (from, to) =>
  clusterctl([
    "move",
    `--kubeconfig=${from.stack.kubernetes.kubeconfig}`,
    `--to-kubeconfig=${to.stack.kubernetes.kubeconfig}`,
  ]);
const inUse = () => machines.filter(({ state }) => state === "running");

beforeAll(async () => {
  clusterctl = await clusterctlIn(join(dir, "clusterctl"));
  workload = undo.use(await startKubernetes());
  workloadKube = await connect({ name: "kubelet", kubeconfig: workload.kubeconfig });
  undo.defer(() => workloadKube.close());
});
afterAll(() => undo.disposeAsync());

test("clusterctl fills in the components, the API server accepts them, and each service its arguments", async () => {
  await expect(provider({})).rejects.toThrow(/\[SIDERO_CONTROLLER_MANAGER_API_ENDPOINT\] is not set/);
  const objects = await provider(
    {
      ...endpoint,
      SIDERO_CONTROLLER_MANAGER_AUTO_ACCEPT_SERVERS: "true",
      SIDERO_CONTROLLER_MANAGER_CONTAINER_API_PORT: "9091",
      SIDERO_CONTROLLER_MANAGER_EXTRA_AGENT_KERNEL_ARGS: "console=ttyS1 quiet",
    },
    "--target-namespace=metal",
  );
  const boot = containerOf(objects, "boot-service");
  expect(boot.args).toEqual(
    expect.arrayContaining([
      "--api-endpoint=192.0.2.1",
      "--http-port=9091",
      "--extra-agent-kernel-args=console=ttyS1 quiet",
    ]),
  );
  expect(boot.ports).toContainEqual(expect.objectContaining({ name: "http", containerPort: 9091 }));
  expect(containerOf(objects, "agent-api").args).toContain("--auto-accept-servers=true");
  expect(containerOf(objects, "link-service").args).toContain("--wireguard-endpoint=192.0.2.1");

  await applyAll(workload, [find(objects, "Namespace", "metal")]);
  await applyAll(workload, objects, "--dry-run=server");
  for (const service of [
    "controller",
    "agent-api",
    "boot-service",
    "link-service",
    "metadata-service",
    "power-service",
  ]) {
    const args = containerOf(objects, service).args.map((arg) => arg.replace("$(POD_NAMESPACE)", "metal"));
    expect(args.join()).not.toContain("ingot-system");
    // With no cluster to connect to, that is the first complaint that a service with good flags has.
    const main = join(checkout, "services", service, "src/main.ts");
    expect(() => execFileSync(process.execPath, [main, ...args], { env: {}, stdio: "pipe" })).toThrow(
      "No cluster to connect to",
    );
  }
});

test(
  "a cluster from the template comes up, and its Machines run with a Node each",
  step(async () => {
    source = await managementCluster("source");
    machines = await Promise.all([1, 2, 3].map(() => source.available({ disks: [{ sizeBytes: 2 << 20 }] })));
    const text = await clusterctl(
      [
        ...["generate", "cluster", "lab", `--infrastructure=ingot:v${version}`, "--target-namespace=default"],
        ...[
          "--worker-machine-count=2",
          "--kubernetes-version=v1.34.3",
          `--kubeconfig=${source.stack.kubernetes.kubeconfig}`,
        ],
      ],
      {
        CONTROL_PLANE_ENDPOINT: "127.0.0.1",
        CONTROL_PLANE_SERVERCLASS: "any",
        WORKER_SERVERCLASS: "any",
        TALOS_VERSION: "v1.13",
      },
    );

    // Talos's providers are not here. In their place: ready-made Secrets, and a control plane Machine made by hand.
    const objects = parseManifests(text).filter(({ kind }) => !kind.startsWith("Talos"));
    const bootstrap = { dataSecretName: "bootstrap" };
    delete find(objects, "Cluster", "lab").spec.controlPlaneRef;
    find(objects, "MachineDeployment", "lab-workers").spec.template.spec.bootstrap = bootstrap;
    const labels = { "cluster.x-k8s.io/cluster-name": "lab", "clusterctl.cluster.x-k8s.io/move": "" };
    const values = {
      bootstrap: "version: v1alpha1\nmachine:\n  type: worker\n",
      "lab-kubeconfig": await kubeconfigOf(workload),
    };
    for (const [name, value] of Object.entries(values)) {
      await source.kube.create(secrets, {
        metadata: { namespace: "default", name, labels },
        data: secretData({ value }),
      });
    }
    await applyAll(source.stack.kubernetes, objects);
    const metadata = { namespace: "default", name: "lab-cp", labels: { "cluster.x-k8s.io/control-plane": "" } };
    await source.kube.create(metalMachines, {
      metadata,
      spec: find(objects, "MetalMachineTemplate", "lab-cp").spec.template.spec,
    });
    const infrastructureRef = { apiGroup: metalMachines.group, kind: metalMachines.kind, name: "lab-cp" };
    await source.kube.create(machinesKind, { metadata, spec: { clusterName: "lab", bootstrap, infrastructureRef } });

    for (const machine of machines) {
      await soon(() => expect(machine.state).toBe("running"));
      const { name } = (await source.server(machine)).metadata;
      await workloadKube.create(nodes, { metadata: { name, labels: { "metal.sidero.dev/uuid": name } } });
    }
    for (const { spec, status } of await running(source, 3)) {
      expect(spec.providerID).toBe(`sidero://${status.nodeRef.name}`);
      expect(status.addresses).toContainEqual(expect.objectContaining({ type: "InternalIP" }));
    }
    await soon(async () => {
      for (const { status } of await source.kube.list(machinesKind)) {
        expect(findCondition(status.conditions, "InfrastructureReady")).toMatchObject({ status: "True" });
      }
    });
  }),
);

test(
  "scaling down wipes that one server",
  step(async () => {
    const before = await Promise.all(machines.map(evidenceOf));
    await source.kubectl("scale", "machinedeployment/lab-workers", "--replicas=1");
    const kept = (await running(source, 2)).map(({ status }) => status.nodeRef.name);
    for (const [index, machine] of machines.entries()) {
      if (kept.includes((await source.server(machine)).metadata.name)) {
        expect(await evidenceOf(machine)).toEqual(before[index]);
      } else {
        await source.reaches(machine, "Available");
        expect(await isBlank(machine)).toBe(true);
      }
    }
    expect(inUse()).toHaveLength(2);
  }),
);

test(
  "clusterctl moves the cluster and moves it back, and its servers stay powered and unwiped",
  step(async () => {
    target = await managementCluster("target");
    const live = inUse();
    const before = await Promise.all(live.map(evidenceOf));

    for (const [from, to] of [
      [source, target],
      [target, source],
    ]) {
      await move(from, to);
      await running(to, 2);
      for (const machine of live) {
        const { metadata } = await to.reaches(machine, "Provisioned");
        expect((await to.kube.get(serverBindings, metadata.name)).spec.serverClassRef.name).toBe("any");
        await from.reaches(machine, "Held", "BindingLost");
        await polledAgain(machine);
      }
      expect(await from.kube.list(serverBindings)).toEqual([]);
      expect(await Promise.all(live.map(evidenceOf))).toEqual(before);
      for (const site of [from, to]) {
        expect((await site.kube.list(servers)).flatMap((server) => recordsOf(server).wipe ?? [])).toEqual([]);
      }
    }
  }),
);

test(
  "deleting the cluster finishes, and wipes its servers",
  step(async () => {
    const live = inUse();
    expect(live).toHaveLength(2);
    await source.kube.delete(capiClusters("v1beta2"), "default/lab");
    await soon(async () => {
      for (const kind of [capiClusters("v1beta2"), machinesKind, metalMachines, metalClusters, serverBindings]) {
        expect(await source.kube.list(kind)).toEqual([]);
      }
    });
    for (const machine of live) {
      await source.reaches(machine, "Available");
      await isIn(machine, "off");
      expect(await isBlank(machine)).toBe(true);
    }
  }),
);

test("a TenantControlPlane is a Cluster's control plane, beside a MetalCluster and a Machine", async () => {
  const { site, tenants } = undo.use(await openHosting({ dir: join(dir, "hosting") }));
  await withCore(site, "hosting");
  await register(site.kube, "default", undo.use(await startEtcd()).settings);
  const machine = await site.available();
  const [metadata, clusters] = [{ namespace: "default", name: "hosted" }, capiClusters("v1beta2")];
  const ref = ({ group, kind }, name = metadata.name) => ({ apiGroup: group, kind, name });
  await tenants.create(withRealApiServer(), "hosted-plane");
  await site.kube.create(metalClusters, { metadata, spec: {} });
  const spec = { infrastructureRef: ref(metalClusters), controlPlaneRef: ref(tenantControlPlanes, "hosted-plane") };
  await site.kube.create(clusters, { metadata, spec });
  await site.kube.create(secrets, {
    metadata,
    data: secretData({ value: "version: v1alpha1\nmachine:\n  type: worker\n" }),
  });
  await site.kube.create(metalMachines, { metadata, spec: { serverClassRef: { name: "any" } } });
  const bootstrap = { dataSecretName: metadata.name };
  await site.kube.create(machinesKind, {
    metadata,
    spec: { clusterName: "hosted", bootstrap, infrastructureRef: ref(metalMachines) },
  });

  const { status } = await tenants.says("hosted-plane", "Ready");
  await soon(async () => {
    const cluster = await site.kube.get(clusters, metadata);
    expect(Object.values(cluster.spec.controlPlaneEndpoint ?? {}).join(":")).toBe(status.controlPlaneEndpoint);
    expect(cluster.status).toMatchObject({ phase: "Provisioned", initialization: { controlPlaneInitialized: true } });
    for (const type of ["ControlPlaneAvailable", "RemoteConnectionProbe"]) {
      expect(findCondition(cluster.status.conditions, type)).toMatchObject({ status: "True" });
    }
  });
  expect((await tenants.files("hosted", "ca"))["tls.crt"]).toBe((await tenants.files("hosted-plane", "ca"))["ca.crt"]);
  await isIn(machine, "running");
  const { name } = (await site.server(machine)).metadata;
  await (
    await tenants.client("hosted-plane")
  ).create(nodes, { metadata: { name, labels: { "metal.sidero.dev/uuid": name } } });
  await running(site, 1);

  await site.kube.patch(clusters, metadata, { spec: { paused: true } });
  await tenants.says("hosted-plane", "Paused");
  await site.kube.patch(clusters, metadata, { spec: { paused: false } });
  await site.kube.delete(clusters, metadata);
  await soon(async () =>
    expect([await site.kube.list(clusters), await site.kube.list(tenantControlPlanes)]).toEqual([[], []]),
  );
  await site.reaches(machine, "Available");
});
