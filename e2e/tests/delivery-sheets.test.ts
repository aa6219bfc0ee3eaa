import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { machineServiceNames, servers } from "@ingot/api";
import { secretData, secrets, secretText } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { evidenceOf, ingot, ingotCommand, ingotSucceeds, randomMac, Site } from "../src/site/index.ts";
import { kubeconfigOfPerson } from "../src/site/person.ts";

const password = 'a,b;"c" =d';
const bmcOptions = { users: [{ name: "admin", password }] };
const header = "Serial,UUID,MAC,BMC IP,BMC User,BMC Password,Labels";

let site: Site;
let kubeconfig: string;

beforeAll(async () => {
  site = await Site.open({ services: machineServiceNames });
  kubeconfig = site.stack.kubernetes.kubeconfig;
});
afterAll(() => site[Symbol.asyncDispose]());

async function fileOf(...lines: string[]): Promise<string> {
  const path = join(site.stack.dir, `${randomUUID()}.csv`);
  await writeFile(path, lines.join("\r\n"));
  return path;
}

const importing = async (lines: string[], ...flags: string[]) =>
  ingot(kubeconfig, "import", await fileOf(...lines), ...flags);
const loginOf = ({ bmc }: Machine, secret = password) =>
  `${bmc.host}:${bmc.port},admin,"${secret.replaceAll('"', '""')}"`;
const names = async () => (await site.kube.list(servers)).map(({ metadata }) => metadata.name);
const secretOf = (server: string) => site.kube.get(secrets, { namespace: "default", name: `${server}-bmc` });

/** All that an import could write. */
async function everything() {
  const [all, logins] = await Promise.all([site.kube.list(servers), site.kube.list(secrets, { namespace: "default" })]);
  return [...all.map(({ metadata, spec }) => ({ name: metadata.name, labels: metadata.labels, spec })), ...logins];
}

test("the example is checked without a write, imported by an operator, and imported again with no change", async () => {
  // Its addresses are for documentation, and nothing may be sent there.
  await site.stack.services["power-service"].stop();
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(async () => {
    await site.kubectl("delete", "servers", "--all");
    await site.stack.services["power-service"].start();
  });
  const empty = await everything();
  const example = join(import.meta.dirname, "../../examples/delivery.csv");
  expect(await ingotSucceeds(kubeconfig, "import", example, "--dry-run")).toContain("3 created");
  expect(await everything()).toEqual(empty);

  const operator = await kubeconfigOfPerson(site.stack, {
    name: "operator",
    roles: ["ingot-operator", "ingot-bmc-logins"],
  });
  const first = await ingot(operator, "import", example);
  expect(first).toMatchObject({ code: 0, stderr: 'Ignoring 1 column: "Item".\n' });
  expect(first.stdout).toMatch(/^5 +ex7a002 +created$/m);
  const server = await site.kube.get(servers, "ex7a002");
  expect(server).toMatchObject({
    metadata: { labels: { rack: "r7", role: "worker" } },
    spec: {
      accepted: false,
      bmc: { endpoint: "192.0.2.12", passFrom: { secretKeyRef: { name: "ex7a002-bmc", key: "pass" } } },
      hardware: { network: { interfaces: [{ mac: "00:00:5e:00:53:12" }, { mac: "00:00:5e:00:53:13" }] } },
    },
  });
  expect(secretText(await secretOf("ex7a002"), "pass")).toBe("change,me,2");
  expect((await secretOf("ex7a002")).metadata.ownerReferences).toMatchObject([{ uid: server.metadata.uid }]);

  const before = await everything();
  const [node, main] = ingotCommand;
  const input = await readFile(example);
  const second = spawnSync(node, [main, "import", "-", "--kubeconfig", kubeconfig], { input, encoding: "utf8" });
  expect(second.stdout).toContain("0 created, 0 updated, 3 unchanged");
  expect(await everything()).toEqual(before);

  // As an interruption would leave it.
  await site.kube.delete(secrets, await secretOf("ex7a003"));
  expect(await ingotSucceeds(operator, "import", example)).toMatch(/ex7a003 +updated: login/);
  expect(secretText(await secretOf("ex7a003"), "pass")).toBe("change-me-3");
});

test("every bad line is named, also one that only the API server refuses, and nothing is made", async () => {
  const matchConstraints = {
    resourceRules: [{ apiGroups: [servers.group], apiVersions: ["*"], resources: ["servers"], operations: ["CREATE"] }],
  };
  const validations = [{ expression: "object.metadata.name != 'banned'", message: "This site bans that name." }];
  const shared = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name: "site" } };
  const items = [
    { ...shared, kind: "ValidatingAdmissionPolicy", spec: { matchConstraints, validations } },
    { ...shared, kind: "ValidatingAdmissionPolicyBinding", spec: { policyName: "site", validationActions: ["Deny"] } },
  ];
  await site.stack.kubernetes.run(
    ["create", "--validate=false", "-f", "-"],
    JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  );
  const banned = { metadata: { name: "banned" }, spec: { accepted: false } };
  await eventually(() => expect(site.kube.create(servers, banned, { dryRun: true })).rejects.toThrow("bans"));
  await site.kube.create(secrets, {
    metadata: { namespace: "default", name: "taken-bmc" },
    data: secretData({ pass: "x" }),
  });

  const before = await everything();
  const mac = randomMac();
  const { code, stdout, stderr } = await importing([
    header,
    `good,,${mac},127.0.0.1:1,admin,hunter2,`,
    `banned,,${randomMac()},,,,`,
    "",
    `4.56E+11,,hunter2,,,,`,
    `copy,,${mac.toUpperCase()},,,,`,
    `taken,,${randomMac()},127.0.0.1:2,admin,hunter2,`,
  ]);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr.trimEnd().split("\n")).toEqual([
    "ingot: Nothing was imported, because of 4 bad lines.",
    expect.stringMatching(/line 3: .*This site bans that name/),
    expect.stringMatching(/line 5: "Serial" .*Format the column as text/),
    expect.stringMatching(/line 5: "MAC" is not a MAC/),
    expect.stringMatching(/line 6: It has the same MAC as line 2/),
    expect.stringMatching(/line 7: Secret default\/taken-bmc exists/),
  ]);
  expect(stderr).not.toContain("hunter2");

  const good = await fileOf(header, `good,,${mac},127.0.0.1:1,admin,hunter2,`);
  const noSecrets = await kubeconfigOfPerson(site.stack, { name: "no-secrets", roles: ["ingot-operator"] });
  expect(await ingot(noSecrets, "import", good)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('cannot get resource "secrets"'),
  });
  expect(await ingot(kubeconfig, "import", good, "-n", "nowhere")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no namespace nowhere"),
  });
  expect(await everything()).toEqual(before);
});

test("a machine ends as one Server, whether its row has a UUID, a MAC or only a BMC, and is not touched", async () => {
  const machines = await Promise.all([1, 2, 3, 4].map(() => site.rack({ bmcOptions })));
  const [byUuid, byMac, byBmc, byMacAndBmc] = machines;
  for (const { disks } of machines) await disks[0].installSystem("precious");
  const lines = [
    header,
    `by-uuid,${byUuid.uuid},,,,,`,
    `by-mac,,${byMac.macs[0]},,,,`,
    `,,,${loginOf(byBmc)},`,
    `by-both,,${byMacAndBmc.macs[0]},${loginOf(byMacAndBmc)},`,
  ];
  const bmcName = `bmc-${byBmc.bmc.host.replaceAll(".", "-")}-${byBmc.bmc.port}`;
  const others = await names();
  expect(await importing(lines)).toMatchObject({ code: 0, stderr: expect.stringContaining("line 4: Only the BMC") });
  await eventually(async () => expect((await site.kube.get(servers, bmcName)).spec.hardware.system.uuid).toBeDefined());
  expect((await importing(lines)).stdout).toContain("4 unchanged");

  const before = await Promise.all(machines.map(evidenceOf));
  for (const machine of machines) machine.powerOn();
  for (const { consoleLog } of machines) await eventually(() => expect(consoleLog.join()).toContain("not accepted"));
  const expected = [byUuid.uuid.toLowerCase(), "by-mac", bmcName, "by-both"];
  expect((await names()).sort()).toEqual([...others, ...expected].sort());
  const found = await Promise.all(expected.map((name) => site.kube.get(servers, name)));
  expect(found.map(({ spec }) => spec.hardware.system.uuid)).toEqual(machines.map(({ uuid }) => uuid.toLowerCase()));

  // They now count as discovered, so that accepting would wipe them.
  const again = await importing(lines, "--accept");
  expect(again).toMatchObject({
    stdout: expect.stringContaining("4 unchanged"),
    stderr: expect.stringContaining("leaves it unaccepted"),
  });
  expect(await Promise.all(machines.map(evidenceOf))).toMatchObject(
    before.map(({ digests, writes }) => ({ digests, writes })),
  );
});

test("a machine that shares a row's serial number, as a chassis's nodes do, does not get that row's BMC", async () => {
  const system = { serialNumber: "CHASSIS-77" };
  const [listed, sibling] = await Promise.all([site.rack({ bmcOptions, system }), site.rack({ system })]);
  expect((await importing([header, `CHASSIS-77,,,${loginOf(listed, "mistyped")},`])).code).toBe(0);
  sibling.powerOn();
  const { metadata, spec } = await site.reaches(sibling, "Discovered");
  expect([metadata.name, spec.bmc]).toEqual([sibling.uuid, undefined]);
});

test("with --accept a blank machine becomes Available once its password is corrected, and one with data is held", async () => {
  const [blank, used] = await Promise.all([site.rack({ bmcOptions }), site.rack({ bmcOptions })]);
  await used.disks[0].installSystem("precious");
  const { digests } = await evidenceOf(used);
  const sheet = (secret: string) => [
    header,
    `blank,,${blank.macs[0]},${loginOf(blank, secret)},`,
    `used,,${used.macs[0]},${loginOf(used)},`,
  ];
  expect((await importing(sheet("mistyped"), "--accept")).code).toBe(0);
  await eventually(async () =>
    expect((await site.server(blank)).status.powerControl.error.reason).toBe("CredentialsRejected"),
  );

  const { stdout } = await importing(sheet(password), "-o", "json");
  expect(JSON.parse(stdout)).toMatchObject([
    { line: 2, server: "blank", result: "updated", changed: ["login"] },
    { line: 3, server: "used", result: "unchanged" },
  ]);
  expect((await site.reaches(blank, "Available")).metadata.name).toBe("blank");
  await site.reaches(used, "Held", "DataFound");
  expect(await evidenceOf(used)).toMatchObject({ digests });
});

test("a machine that was there first keeps its Server, and the login that its agent made", async () => {
  const machine = await site.available();
  const { metadata, spec } = await site.server(machine);
  const before = await everything();
  const { stdout, stderr } = await importing([header, `${spec.hardware.system.serialNumber},,,${loginOf(machine)},`]);
  expect(stdout).toMatch(new RegExp(`${metadata.name} +unchanged`));
  expect(stderr).toContain("a BMC login that no import made");
  expect(await everything()).toEqual(before);
});

test("an export has no password and no formula, and imports again with no change in each format", async () => {
  const uuid = randomUUID();
  for (const [name, serialNumber] of [
    ["twin-a", '=1+1,"x"\u001b[2J\n'],
    ["twin-b", "1.23E+11"],
    ["twin-c", "a;=1+1;b"],
  ]) {
    const hardware = { system: { uuid, serialNumber }, network: { interfaces: [{ mac: randomMac() }] } };
    const bmc = { endpoint: "127.0.0.1", port: 1, user: "admin", pass: "hunter2" };
    await site.kube.create(servers, {
      metadata: { name, labels: { odd: "yes" } },
      spec: { accepted: false, hardware, bmc },
    });
  }
  const some = await ingotSucceeds(kubeconfig, "export", "-l", "odd=yes");
  expect(some.split("\r\n")).toEqual([
    expect.stringMatching(/^name,serial,uuid,macs,.*,labels$/),
    expect.stringContaining(`twin-a,"'=1+1,""x""\\u001b[2J\\u000a",${uuid},`),
    expect.stringMatching(/^twin-b,.*,odd=yes$/),
    expect.stringContaining(`twin-c,"a;'=1+1;b",`),
    "",
  ]);

  const [before, { length }] = [await everything(), await names()];
  for (const format of ["csv", "json", "yaml"]) {
    const exported = await ingotSucceeds(kubeconfig, "export", "-o", format);
    expect(exported).not.toContain("hunter2");
    expect(await importing([exported])).toEqual({
      code: 0,
      stdout: expect.stringContaining(`0 created, 0 updated, ${length} unchanged`),
      stderr: "",
    });
  }
  expect(await everything()).toEqual(before);
});
