import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { crds, environments, metalMachines, serverClasses, servers } from "@ingot/api";
import { connect, leases, microTime, secretData, secrets, type Client } from "@ingot/kube";
import { choiceOf, recordsOf } from "@ingot/lifecycle";
import { eventually, startKubernetes, type LocalKubernetes } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { parse } from "yaml";
import { chartDir, helmFor, type Helm } from "../src/chart/helm.ts";
import { Sidero } from "../src/sidero/installation.ts";
import { provider, sideroNamespace } from "../src/sidero/manifests.ts";
import { ingot, ingotCommand, ingotSucceeds, writesOf } from "../src/site/index.ts";

// The tests are the steps of one take-over, with no service running. take-over.test.ts has the machines.
let cluster: LocalKubernetes, kube: Client, helm: Helm, sidero: Sidero;
let backup: string, plan: string, original: unknown;
const password = "correct-horse";

const kubectl = (line: string) => cluster.run(line.split(" "));
const migrate = (...args: string[]) => ingot(cluster.kubeconfig, "migrate", ...args, "--backup", backup);
const writes = async () => (await writesOf({ kubernetes: cluster })).filter((write) => write.startsWith("ingot "));
const crdsNow = async () => JSON.parse(await kubectl("get crds -o json")).items;

async function installation() {
  const { items } = JSON.parse(await kubectl("get crds,validatingwebhookconfigurations,providers -A -o json"));
  return items
    .filter(({ metadata }) => !metadata.name.endsWith(".ingot.dev"))
    .map(({ metadata: { name, labels, annotations }, spec, webhooks }) => ({
      name,
      labels,
      annotations,
      spec,
      webhooks,
    }));
}

beforeAll(async () => {
  cluster = await startKubernetes({ audit: true });
  kube = await connect({ name: "test", kubeconfig: cluster.kubeconfig });
  helm = await helmFor(cluster.kubeconfig, "ingot-system");
  backup = join(helm.dir, "backup.json");
  sidero = new Sidero(cluster, kube);
  await sidero.install();
  await sidero.apply(provider("other", "default"));

  const from = (key: string) => ({ secretKeyRef: { namespace: "default", name: "login", key } });
  const managed = { accepted: true, bmc: { endpoint: "127.0.0.1", userFrom: from("user"), passFrom: from("pass") } };
  await kube.create(secrets, {
    metadata: { namespace: "default", name: "login" },
    data: secretData({ user: "u", pass: password }),
  });
  await sidero.allocate(await sidero.register("installed", managed), { installed: "reported" });
  await sidero.allocate(await sidero.register("joined", managed), { installed: "joined" });
  await sidero.allocate(await sidero.register("installing", managed), { installed: false });
  await kube.delete(
    metalMachines,
    await sidero.allocate(await sidero.register("leaving", managed), { installed: "reported" }),
  );
  await sidero.register("clean", managed, true);
  await sidero.register("dirty", { ...managed, bmc: { ...managed.bmc, interface: "open" } });
  await sidero.register("unaccepted", { accepted: false, strategicPatches: [`token: [${password}`] });
  await kube.create(serverClasses, {
    metadata: { name: "moving" },
    spec: { configPatches: [{ op: "move", path: "/a" }] },
  });
  await kube.create(environments, {
    metadata: { name: "odd" },
    spec: { kernel: { sha512: "00", args: ["quiet && shell"] } },
  });
  await sidero.stop();
  original = await installation();
});

afterAll(async () => {
  await kube.close();
  await cluster[Symbol.asyncDispose]();
  await helm[Symbol.asyncDispose]();
});

test("a dry run says what becomes of each server, and what to check, even while Sidero runs", async () => {
  await kubectl(`-n ${sideroNamespace} scale deployment caps-controller-manager --replicas=1`);
  const { code, stdout } = await migrate("sidero", "--dry-run", "--yes");
  plan = stdout;
  expect(code).toBe(0);
  for (const said of [
    /installed {2}In use for default\/node-\w+\n +Keeps running, and boots from disk/,
    /joined {2}In use/,
    /installing {2}Installing for .*\n +Its install goes on/,
    /leaving {2}In use .*\n +WILL BE WIPED/,
    /clean {2}Clean\n +Switched on if it is off, and inspected/,
    /dirty {2}Dirty\n.*NOT wiped until you ask.\n +Note: Ingot has no driver/,
    /unaccepted {2}Unaccepted\n.*\n +Note: Ingot refuses spec.strategicPatches\[0\].*\n +Note: It has no BMC/,
    /ServerClass moving: Ingot refuses spec.configPatches\[0\]/,
    /Environment odd: Ingot refuses to boot it/,
    /Environment odd: Ingot checks its sha512/,
    /Delete ValidatingWebhookConfiguration sidero-validating-webhook-configuration/,
    /Sidero is running.*\n.*scale deployment caps-controller-manager --replicas=0/,
  ]) {
    expect(plan).toMatch(said);
  }
  expect(plan).not.toContain(password);
});

test("it refuses while a Deployment, a pod or a Lease says that Sidero runs", async () => {
  const name = "controller-leader-election-sidero-controller-manager";
  const spec = { holderIdentity: "sidero", leaseDurationSeconds: 3600, renewTime: microTime() };
  const lease = await kube.create(leases, { metadata: { namespace: sideroNamespace, name }, spec });
  await kubectl(`-n ${sideroNamespace} run last --image=sidero --labels=control-plane=sidero-controller-manager`);
  const { code, stderr } = await migrate("sidero", "--yes");
  expect(code).toBe(1);
  expect(stderr).toMatch(/Sidero is running.*\n +Deployment .*\n +Pod sidero-system\/last .*\n +Lease /);

  await kubectl(`-n ${sideroNamespace} scale deployment caps-controller-manager --replicas=0`);
  await kubectl(`-n ${sideroNamespace} delete pod last`);
  await kube.patch(leases, lease, { spec: { renewTime: microTime(new Date(0)) } });
});

test("without consent, or without a backup, it changes nothing", async () => {
  expect(await migrate("sidero")).toMatchObject({ code: 1, stderr: expect.stringContaining("Add --yes") });

  // script(1) gives it a terminal.
  const line = [...ingotCommand, "migrate", "sidero", "--kubeconfig", cluster.kubeconfig, "--backup", backup];
  const terminal = spawn("script", ["-qec", line.map((word) => `'${word}'`).join(" "), "/dev/null"]);
  let shown = "";
  terminal.stdout.on("data", (chunk) => (shown += chunk));
  await eventually(() => expect(shown).toContain('Type "yes"'));
  terminal.stdin.write("y\n");
  expect(await once(terminal, "exit")).toEqual([1, null]);

  const notes = join(helm.dir, "notes.txt");
  await writeFile(notes, "mine");
  const elsewhere = (path: string) => ingot(cluster.kubeconfig, "migrate", "sidero", "--yes", "--backup", path);
  expect((await elsewhere(notes)).stderr).toContain("is no backup");
  expect((await elsewhere(join(helm.dir, "missing", "backup.json"))).stderr).toContain("Cannot write the backup");
  expect(await readFile(notes, "utf8")).toBe("mine");
  expect(existsSync(backup)).toBe(false);
  expect(await writes()).toEqual([]);
});

test("a run that breaks off at any step is finished by the next, which keeps the first backup", async () => {
  const config = JSON.parse(await kubectl("config view --raw --flatten -o json"));
  await kubectl("create serviceaccount operator");
  config.users[0].user = { token: (await kubectl("create token operator")).trim() };
  const kubeconfig = join(helm.dir, "operator.json");
  await writeFile(kubeconfig, JSON.stringify(config));
  const rbac = "rbac.authorization.k8s.io";
  const rules: object[] = [];
  async function allow(verb: string, resource: string, resourceNames?: string[]) {
    const kind = { apiVersion: `${rbac}/v1`, metadata: { name: "operator" } };
    rules.push({ apiGroups: ["*"], verbs: verb.split(","), resources: [resource], resourceNames });
    await sidero.apply(
      { ...kind, kind: "ClusterRole", rules },
      {
        ...kind,
        kind: "ClusterRoleBinding",
        roleRef: { apiGroup: rbac, kind: "ClusterRole", name: "operator" },
        subjects: [{ kind: "ServiceAccount", namespace: "default", name: "operator" }],
      },
    );
  }
  const run = () => ingot(kubeconfig, "migrate", "sidero", "--yes", "--backup", backup);

  // Each run is cut off by the first right that it lacks, and is then given it.
  await allow("get,list", "*");
  for (const [verb, resource, names] of [
    ["delete", "validatingwebhookconfigurations"],
    ["delete", "providers"],
    ["patch", "servers"],
    ["patch", "metalmachines"],
    ["patch", "customresourcedefinitions", (await crdsNow()).map(({ metadata }) => metadata.name)],
    ["create", "customresourcedefinitions"],
    ["patch", "customresourcedefinitions"],
  ]) {
    const { code, stderr } = await run();
    expect(stderr).toMatch(new RegExp(`cannot ${verb} resource "${resource}".*\\n.*Run the same command again`));
    expect(code).toBe(1);
    await allow(verb, resource, names);
  }
  expect(await run()).toMatchObject({ code: 0, stderr: "" });

  expect((await stat(backup)).mode & 0o777).toBe(0o600);
  const { items } = JSON.parse(await readFile(backup, "utf8"));
  expect(items.map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual(
    expect.arrayContaining(["Secret login", "Server dirty", "ServerBinding joined", "Provider infrastructure-sidero"]),
  );
  expect(JSON.stringify(items)).not.toContain("ingot");
});

test("each allocation is then on record, and nothing of Sidero's has a hold on the CRDs", async () => {
  for (const owner of await kube.list(metalMachines)) {
    const { name } = owner.spec.serverRef;
    const { holder, installed } = recordsOf(await kube.get(servers, name));
    expect(holder).toMatchObject({ owner: `default/${owner.metadata.name}`, tokenless: true });
    expect(choiceOf(owner)).toEqual({ server: name, allocation: holder.allocation });
    expect(installed !== undefined).toBe(name !== "installing");
  }
  expect(await kubectl("get validatingwebhookconfigurations,providers -A -o name")).toBe(
    "provider.clusterctl.cluster.x-k8s.io/infrastructure-other\n",
  );
  expect(JSON.stringify(await crdsNow())).not.toMatch(/infrastructure-sidero|inject-ca-from|-webhook-service/);
  // `clusterctl move` looks for this label, which Sidero's seven kinds and TenantControlPlane have.
  expect((await kubectl("get crds -l clusterctl.cluster.x-k8s.io -o name")).trim().split("\n")).toHaveLength(8);
});

test("running it again writes nothing", async () => {
  const before = await writes();
  expect(before).not.toEqual([]);
  expect((await migrate("sidero", "--yes")).code).toBe(0);
  expect(await writes()).toEqual(before);
});

test("Helm installs the chart with the printed values, and alone manages the CRDs", async () => {
  const values = parse(/^Helm values.*\n((?: .*\n)+)/m.exec(plan)[1]);
  expect(values).toMatchObject({
    global: {
      endpoint: "127.0.0.1",
      observeOnly: true,
      serverRebootTimeout: "30m",
      siderolink: { enabled: true, wireguardPort: 51_822 },
    },
    "boot-service": { exposure: "hostNetwork", ports: { http: 8091 }, flags: { "boot-from-disk-method": "http-404" } },
    "agent-api": { flags: { "insecure-wipe": false } },
    "power-service": { flags: { "ipmi-pxe-method": "bios" } },
  });
  await helm.run(["install", "ingot", chartDir, "--create-namespace"], values);

  const { items } = JSON.parse(
    await kubectl("get crds -l app.kubernetes.io/part-of=ingot -o json --show-managed-fields"),
  );
  expect(items).toHaveLength(crds.length);
  const owners = items.flatMap(({ metadata }) => metadata.managedFields.filter(({ fieldsV1 }) => fieldsV1["f:spec"]));
  expect(new Set(owners.map(({ manager }) => manager))).toEqual(new Set(["helm"]));
  for (const service of ["controller", "agent-api", "boot-service", "metadata-service", "power-service"]) {
    expect(await kubectl(`-n ingot-system get deployment ingot-${service} -o json`)).toContain("--observe-only=true");
  }
});

test("the way back refuses while Ingot runs, and then restores what Sidero had", async () => {
  expect((await migrate("back", "--yes")).stderr).toMatch(/Ingot is running.*\n +Deployment ingot-system\//);
  await helm.run(["uninstall", "ingot"]);
  const big = await kube.create(serverClasses, {
    metadata: { name: "big" },
    spec: { qualifiers: { expression: "memory.gib > 64" } },
  });
  const before = await writes();
  const { stdout } = await migrate("back", "--dry-run");
  expect(stdout).toContain("dirty  Is no longer accepted");
  expect(stdout).toContain("Sidero ignores the expression of ServerClass big");
  expect(await writes()).toEqual(before);
  await kube.delete(serverClasses, big);

  await ingotSucceeds(cluster.kubeconfig, "migrate", "back", "--yes", "--backup", backup);
  expect(await installation()).toEqual(original);
  const verdicts = await Promise.all(
    ["installed", "joined", "installing", "clean", "dirty"].map((name) => sidero.verdictOn(name)),
  );
  expect(verdicts).toEqual(["boots from disk", "boots from disk", "installs", "hands out", "leaves alone"]);

  const done = await writes();
  expect((await migrate("back", "--yes")).code).toBe(0);
  expect(await writes()).toEqual(done);
  expect((await migrate("sidero", "--yes")).stderr).toContain("the backup of another take-over");
});
