import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { serverClasses } from "@ingot/api";
import { findCondition, secretText, secrets } from "@ingot/kube";
import { recordsOf } from "@ingot/lifecycle";
import { eventually, findProgram } from "@ingot/local-cluster";
import { parseKeyRing, signToken } from "@ingot/pki/tokens";
import { parseAllDocuments } from "yaml";
import { installClusterApi, isIn, polledAgain, powerLogOf, Site, WorkloadCluster } from "../src/site/index.ts";

let site: Site;
let cluster: WorkloadCluster;
beforeAll(async () => {
  site = await Site.open();
  await installClusterApi(site);
  cluster = await WorkloadCluster.create(site, { name: "talos" });
  await talosctl("gen", "config", "talos", "https://127.0.0.1:6443", "--output-types=controlplane,worker");
});
afterAll(() => site[Symbol.asyncDispose]());

const disks = [{ sizeBytes: 2 << 20 }];
const reopenCondition = async (machine) =>
  findCondition((await site.server(machine)).status.conditions, "ConfigReopened");
const annotate = (machine, code) =>
  site.edit(machine, { metadata: { annotations: { "ingot.dev/reopen-config": code } } });
const generated = (role: string) => readFile(join(site.stack.dir, `${role}.yaml`), "utf8");

async function talosctl(...args: string[]): Promise<string> {
  const { dir } = site.stack;
  return (await promisify(execFile)(await findProgram("talosctl"), args, { cwd: dir, env: { HOME: dir } })).stdout;
}

async function validate(config: string): Promise<string> {
  const file = join(site.stack.dir, randomUUID());
  await writeFile(file, config);
  return talosctl("validate", "--mode=metal", `--config=${file}`);
}

async function reopen(machine): Promise<string> {
  const code = await eventually(async () => (await site.server(machine)).status.reopenCode.valueOf());
  await annotate(machine, code);
  await eventually(async () => expect(await reopenCondition(machine)).toMatchObject({ status: "True" }));
  return code;
}

/** Empties the disk and restarts the machine, then waits until it has installed itself and the config is closed. */
async function reinstall(machine): Promise<void> {
  await machine.disks[0].write(Buffer.alloc(disks[0].sizeBytes));
  machine.powerCycle();
  await eventually(async () => {
    expect(machine.configs.length).toBeGreaterThan(1);
    expect(await reopenCondition(machine)).toBeUndefined();
  });
  await isIn(machine, "running");
  expect(await machine.disks[0].installedSystem()).toEqual({ config: machine.configs[0] });
}

test.concurrent.each(["controlplane", "worker"])("talosctl accepts the patched config that a %s gets", async (role) => {
  const system = { productName: role };
  const extension = "apiVersion: v1alpha1\nkind: ExtensionServiceConfig\nname: nut\nenvironment: [A=1]";
  await site.kube.create(serverClasses, {
    metadata: { name: role },
    spec: {
      qualifiers: { hardware: [{ system }] },
      configPatches: [{ op: "replace", path: "/machine/install/disk", value: "/dev/nvme0n1" }],
      strategicPatches: [`machine:\n  sysctls:\n    vm.swappiness: 0\n---\n${extension}`],
    },
  });
  const machine = await site.available({ system, disks, talos: true });
  const configPatches = [{ op: "copy", from: "/machine/sysctls", path: "/machine/nodeAnnotations" }];
  await site.edit(machine, {
    spec: { configPatches, strategicPatches: ["machine: {env: {absent: {$patch: delete}}}"] },
  });
  const member = await cluster.addMachine({ serverClassRef: { name: role }, config: await generated(role) });
  const name = await cluster.serverOf(member);

  const failing = await cluster.reaches(member, "ConfigServed", "PatchFailed");
  expect(findCondition(failing.status.conditions, "ConfigServed").message).toContain(
    `Server ${name}: strategicPatches[0] failed`,
  );
  await site.edit(machine, { spec: { strategicPatches: ["machine: {install: {wipe: true}}"] } });
  await site.reaches(machine, "Provisioned");

  const [config] = machine.configs;
  expect(await validate(config)).toContain("is valid for metal mode");
  const [first, ...others] = parseAllDocuments(config).map((each) => each.toJS());
  expect(first.machine).toMatchObject({
    install: { disk: "/dev/nvme0n1", wipe: true },
    nodeAnnotations: { "vm.swappiness": 0 },
    kubelet: { extraArgs: { "node-labels": `metal.sidero.dev/uuid=${name}` } },
  });
  const kinds = ["ExtensionServiceConfig", "SideroLinkConfig", "EventSinkConfig", "KmsgLogConfig"];
  expect(others.map(({ kind }) => kind).slice(-4)).toEqual(kinds);
});

test.concurrent("a reset Talos node gets its config again once it is reopened, by disk or by network", async () => {
  const machine = await site.available({ disks, talos: true });
  const name = (await site.server(machine)).metadata.name;
  const member = await cluster.addMachine({ serverRef: { name } });
  await site.reaches(machine, "Provisioned");
  // A boot from disk closes a reopened config, so this one must have been heard first.
  await eventually(async () => {
    const log = await readFile(site.stack.services["link-service"].log, "utf8");
    expect(
      log
        .split("\n")
        .filter((line) => line.includes(name))
        .join(),
    ).toContain("Sequence boot started");
  });
  await cluster.join(name);
  await cluster.reaches(member, "ProviderSet");

  // What the node finds on its own kernel command line, a day later.
  const keys = await site.kube.get(secrets, { namespace: "ingot-system", name: "ingot-boot-keys" });
  const { server: uid, allocation } = recordsOf(await site.server(machine)).holder;
  const expired = signToken(
    parseKeyRing(secretText(keys, "token-keys")),
    { purpose: "config", server: name, uid, allocation },
    -1,
  );
  const fromDisk = async () => {
    const response = await fetch(
      `http://${site.stack.addresses.http}/configdata?token=${expired}&uuid=${machine.uuid}`,
    );
    return [response.status, await response.text()];
  };
  expect(await fromDisk()).toEqual([401, expect.stringContaining("reopen its config")]);

  const powerLog = powerLogOf(machine);
  const code = await reopen(machine);
  await eventually(async () => expect(await fromDisk()).toEqual([200, machine.configs[0]]));
  await polledAgain(machine);
  expect(powerLogOf(machine)).toEqual(powerLog);

  await reinstall(machine);
  await eventually(async () => expect((await fromDisk())[0]).toBe(401));

  await annotate(machine, code);
  await eventually(async () =>
    expect((await site.eventsOf(await site.server(machine))).join()).toContain("Each code works once"),
  );
  expect((await site.server(machine)).metadata.annotations).not.toHaveProperty(["ingot.dev/reopen-config"]);
  expect((await fromDisk())[0]).toBe(401);
});

test.concurrent("a claim's own mark does not close a reopened config, and its installer's does", async () => {
  const { machine, claim } = await site.provisioned({ disks });
  await site.kubectl("annotate", "serverclaim", claim.metadata.name, "ingot.dev/installed=true");
  await reopen(machine);
  await reinstall(machine);
  expect(machine.configs[0]).toBe(claim.config);
});

test.concurrent("the controller closes a reopened config when its time is up", async () => {
  const { machine } = await site.provisioned({ disks });
  await reopen(machine);
  const soon = { ...recordsOf(await site.server(machine)).reopened, until: new Date(Date.now() + 1000).toISOString() };
  await site.edit(machine, { metadata: { annotations: { "records.ingot.dev/reopened": JSON.stringify(soon) } } });
  await eventually(async () => expect(await reopenCondition(machine)).toBeUndefined());
  await eventually(async () =>
    expect((await site.eventsOf(await site.server(machine))).join()).toContain("closed again"),
  );
});
