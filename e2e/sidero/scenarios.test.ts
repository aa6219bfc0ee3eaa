import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { environments, metalMachines, serverBindings, serverClasses, servers } from "@ingot/api";
import { findCondition, nodes } from "@ingot/kube";
import { eventually, findProgram, runTool } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";
import { parseAllDocuments } from "yaml";
import { story } from "../src/lab/story.ts";
import { type ClusterMachine, installClusterApi, isBlank, isIn, Site, WorkloadCluster } from "../src/site/index.ts";

// Counterparts of the eighteen scenarios by which Sidero tests itself, in its order. One BMC call in ten fails with an
// error, and another one in ten pretends to succeed. The machines speak as Talos does, and talosctl judges their config.

const step = story();
const vendor = "Advanced Micro Devices";
const installPatch = "machine:\n  install:\n    disk: /dev/vda\n";
const configs: Record<string, string> = {};
let site: Site;
/** The clusters' machines, and one with another processor. */
let rack: Machine[], odd: Machine;

const talosctl = async (...args: string[]) => runTool(await findProgram("talosctl"), args);
const uuidsOf = (machines: Machine[]) => machines.map(({ uuid }) => uuid).toSorted();
const each = (machines: Machine[], act: (machine: Machine) => Promise<unknown>) => Promise.all(machines.map(act));
const machineNamed = (name: string) => [...rack, odd].find(({ uuid }) => uuid === name);
const lists = (name: string, status: object) =>
  eventually(async () => expect((await site.kube.get(serverClasses, name))?.status).toMatchObject(status));

async function validate(config: string) {
  const file = join(site.stack.dir, `${randomUUID()}.yaml`);
  await writeFile(file, config);
  await talosctl("validate", "--mode=metal", `--config=${file}`);
}

function environmentIsReady(name: string) {
  return eventually(async () => {
    const environment = await site.kube.get(environments, name);
    expect(environment?.status?.conditions).toMatchObject([{ status: "True" }, { status: "True" }]);
    return environment;
  });
}

beforeAll(async () => {
  const failures = {
    "test-power-simulated-explicit-failure-prob": 0.1,
    "test-power-simulated-silent-failure-prob": 0.1,
  };
  // A request for a network boot that is silently dropped is harmless, since these machines try the network first.
  site = await Site.open({ set: { "power-service": failures } });
  await installClusterApi(site);
  const out = join(site.stack.dir, "talos");
  await talosctl("gen", "config", "scenarios", "https://127.0.0.1:6443", `--output=${out}`, "--with-docs=false");
  for (const role of ["controlplane", "worker"]) configs[role] = await readFile(join(out, `${role}.yaml`), "utf8");
});
afterAll(() => site[Symbol.asyncDispose]());

describe("servers", () => {
  test(
    "1. every machine registers under its UUID",
    step(async () => {
      const discovered = (manufacturer: string) =>
        site.discovered({ bmc: "http", talos: true, talosChecksConfig: validate, processors: [{ manufacturer }] });
      [odd, ...rack] = await Promise.all(["Intel", vendor, vendor, vendor, vendor].map(discovered));
      expect((await site.kube.list(servers)).map(({ metadata }) => metadata.name)).toEqual(uuidsOf([...rack, odd]));
    }),
  );

  test(
    "2. they take a management API and strategic patches",
    step(async () => {
      await each([...rack, odd], async (machine) => {
        const spec = { managementApi: { endpoint: machine.managementApi.endpoint }, strategicPatches: [installPatch] };
        expect(await site.edit(machine, { spec })).toMatchObject({ spec });
        await eventually(async () => expect((await site.server(machine)).status?.power).toBe("on"));
      });
    }),
  );

  test(
    "3. a bad patch operation or boot method is rejected",
    step(async () => {
      const refused = (spec: object, message: RegExp) =>
        expect(site.edit(odd, { spec })).rejects.toMatchObject({ code: 422, message: expect.stringMatching(message) });
      await refused({ configPatches: [{ op: "frobnicate", path: "/machine" }] }, /configPatches.*op.*"frobnicate"/);
      await refused({ bootFromDiskMethod: "floppy" }, /bootFromDiskMethod.*"floppy"/);
    }),
  );

  test(
    "4. new Servers are unaccepted, and can be accepted",
    step(async () => {
      expect((await site.kube.list(servers)).map(({ spec }) => spec.accepted)).toEqual(Array(5).fill(false));
      await lists("any", { serversAvailable: [] });
      await site.accept(odd);
      await lists("any", { serversAvailable: [odd.uuid] });
    }),
  );

  test(
    "5. cordoning takes a Server out of any, and uncordoning puts it back",
    step(async () => {
      await site.edit(odd, { spec: { cordoned: true } });
      await lists("any", { serversAvailable: [] });
      await site.edit(odd, { spec: { cordoned: false } });
      await lists("any", { serversAvailable: [odd.uuid] });
    }),
  );

  test(
    "6. accepting leads to a wipe, ready and an InternalIP",
    step(async () => {
      expect(await each(rack, isBlank)).toEqual(Array(4).fill(false));
      await each(rack, (machine) => site.accept(machine));
      await each([...rack, odd], async (machine) => {
        const { status } = await site.reaches(machine, "Available", "Clean");
        expect(status).toMatchObject({ ready: true, isClean: true, addresses: [{ type: "InternalIP" }] });
        expect([await isBlank(machine), machine.state]).toEqual([true, "off"]);
      });
    }),
  );
});

describe("Environments and classes", () => {
  test(
    "7. default is ready, and comes back when it is deleted",
    step(async () => {
      const before = await environmentIsReady("default");
      await site.kube.delete(environments, before);
      expect((await environmentIsReady("default")).metadata.uid).not.toBe(before.metadata.uid);
    }),
  );

  test(
    "8. a new Environment becomes ready",
    step(async () => {
      const { kernel, initrd } = (await environmentIsReady("default")).spec;
      const spec = { kernel: { ...kernel, args: [...kernel.args, "scenario=8"] }, initrd };
      await site.kube.create(environments, { metadata: { name: "talos" }, spec });
      await environmentIsReady("talos");
    }),
  );

  test(
    "9. any lists every server, and comes back when it is deleted",
    step(async () => {
      await lists("any", { serversAvailable: uuidsOf([...rack, odd]) });
      await site.kube.delete(serverClasses, "any");
      await lists("any", { serversAvailable: uuidsOf([...rack, odd]), serversInUse: [] });
    }),
  );

  test(
    "10. a processor qualifier gathers the machines that have it",
    step(async () => {
      const qualifiers = { hardware: [{ compute: { processors: [{ manufacturer: vendor }] } }] };
      const spec = { qualifiers, environmentRef: { name: "talos" } };
      await site.kube.create(serverClasses, { metadata: { name: "rack" }, spec });
      await lists("rack", { serversAvailable: uuidsOf(rack) });
    }),
  );
});

describe("clusters", () => {
  let cluster: WorkloadCluster;
  let controlPlane: ClusterMachine[], workers: ClusterMachine[];

  const add = (role: string, to = cluster, name = "rack") =>
    to.addMachine({ serverClassRef: { name }, config: configs[role] });

  /** Waits until its machine runs Talos from disk, and joins that to the cluster. */
  async function comesUp(metalMachine: ClusterMachine, of = cluster) {
    const name = await of.serverOf(metalMachine);
    await of.reaches(metalMachine, "TalosInstalled");
    await isIn(machineNamed(name), "running");
    const node = await of.join(name);
    const { spec, status } = await of.reaches(metalMachine, "ProviderSet");
    expect([spec.providerID, (await site.kube.get(nodes, node)).spec.providerID]).toEqual(
      Array(2).fill(`sidero://${name}`),
    );
    expect(status).toMatchObject({
      ready: true,
      addresses: expect.arrayContaining([{ type: "Hostname", address: machineNamed(name).hostname }]),
    });
    return metalMachine;
  }

  const grow = (role: string, count: number) =>
    Promise.all(Array.from({ length: count }, async () => comesUp(await add(role))));
  const remove = (machines: ClusterMachine[]) => Promise.all(machines.map((one) => cluster.removeMachine(one)));

  /** The first cluster's servers run their own configs, and every other is clean and off. */
  async function settles() {
    const members = [...controlPlane, ...workers];
    const used = await Promise.all(members.map((member) => cluster.serverOf(member)));
    const free = rack.filter(({ uuid }) => !used.includes(uuid));
    await lists("rack", { serversInUse: used.toSorted(), serversAvailable: uuidsOf(free) });
    await each(free, (machine) =>
      eventually(async () => {
        await site.reaches(machine, "Available", "Clean");
        expect([await isBlank(machine), machine.state]).toEqual([true, "off"]);
      }),
    );
    for (const [index, name] of used.entries()) {
      const { config } = await machineNamed(name).disks[0].installedSystem();
      expect(config).toContain(`type: ${index < controlPlane.length ? "controlplane" : "worker"}`);
      expect(machineNamed(name).state).toBe("running");
    }
  }

  test(
    "11. a class's patch shows in the config, and a bound Server survives its deletion",
    step(async () => {
      const spec = {
        qualifiers: { hardware: [{ compute: { processors: [{ manufacturer: "Intel" }] } }] },
        configPatches: [{ op: "add", path: "/machine/certSANs", value: ["from-the-class"] }],
      };
      await site.kube.create(serverClasses, { metadata: { name: "odd" }, spec });
      cluster = await WorkloadCluster.create(site, { name: "first" });
      const member = await comesUp(await add("worker", cluster, "odd"));
      expect(parseAllDocuments(odd.configs[0])[0].toJS().machine).toMatchObject({
        certSANs: ["from-the-class"],
        install: { disk: "/dev/vda" },
        kubelet: { extraArgs: { "node-labels": `metal.sidero.dev/uuid=${odd.uuid}` } },
      });

      await site.kube.delete(servers, odd.uuid);
      await site.reaches(odd, "Provisioned", "DeletionPending");
      expect(odd.state).toBe("running");
      await cluster.removeMachine(member);
      await eventually(async () => expect(await site.kube.get(servers, odd.uuid)).toBeUndefined());
    }),
  );

  test(
    "12. a bad config is reported, and once the class is mended the machine comes up",
    step(async () => {
      const configPatches = [{ op: "add", path: "/machine/noSuchSetting", value: true }];
      await site.kube.patch(serverClasses, "rack", { spec: { configPatches } });
      const first = await add("controlplane");
      const { status } = await cluster.reaches(first, "TalosConfigLoaded", "TalosConfigLoadFailed");
      expect(findCondition(status.conditions, "TalosConfigLoaded")).toMatchObject({
        status: "False",
        severity: "Error",
      });

      await site.kube.patch(serverClasses, "rack", { spec: { configPatches: null } });
      controlPlane = [await comesUp(first)];
      await cluster.reaches(first, "TalosConfigLoaded");
    }),
  );

  test(
    "13. a cluster of one and one comes up, on as many servers as it has Machines",
    step(async () => {
      workers = await grow("worker", 1);
      await settles();
      const { bootLog } = machineNamed(await cluster.serverOf(workers[0]));
      expect(bootLog.find(({ what }) => what === "installer").commandLine).toContain("scenario=8");
    }),
  );

  test.each([
    ["workers", "worker", () => workers],
    ["control plane", "controlplane", () => controlPlane],
  ])("14. the %s can be scaled to 3 and back to 1", (_, role, members) =>
    step(async () => {
      members().push(...(await grow(role, 2)));
      await settles();
      await remove(members().splice(0, 2));
      await settles();
    })(),
  );

  test(
    "14. the control plane scales to 3 and back without waiting",
    step(async () => {
      const [hasty, bound] = await Promise.all([add("controlplane"), add("controlplane")]);
      await Promise.all([remove([hasty]), cluster.serverOf(bound).then(() => remove([bound]))]);
      await settles();
    }),
  );

  test(
    "15. a deleted Machine is replaced",
    step(async () => {
      [, workers] = await Promise.all([remove(workers), grow("worker", 1)]);
      await settles();
    }),
  );

  test(
    "16. a cleared serverRef is restored from the binding",
    step(async () => {
      const name = await cluster.serverOf(workers[0]);
      const binding = await site.kube.get(serverBindings, name);
      const cleared = await site.kube.patch(metalMachines, workers[0], { spec: { serverRef: null } });
      expect(cleared.spec.serverRef).toBeUndefined();
      await eventually(async () =>
        expect((await site.kube.get(metalMachines, cleared)).spec.serverRef?.name).toBe(name),
      );
      expect((await site.kube.get(serverBindings, name)).metadata.uid).toBe(binding.metadata.uid);
      await settles();
    }),
  );

  test(
    "17. workers that are scaled to 0 end up clean",
    step(async () => {
      await remove(workers.splice(0));
      await settles();
    }),
  );

  test(
    "18. a second cluster is made and deleted",
    step(async () => {
      const second = await WorkloadCluster.create(site, { name: "second" });
      await Promise.all(["controlplane", "worker"].map(async (role) => comesUp(await add(role, second), second)));
      await second.remove();
      await settles();
    }),
  );
});

test("all that happened while BMC calls were failing", async () => {
  const metrics = await (await fetch(`http://${site.stack.services["power-service"].health}/metrics`)).text();
  expect(Number(/^ingot_bmc_errors_total\{.*\} (\d+)$/m.exec(metrics)?.[1])).toBeGreaterThan(10);
});
