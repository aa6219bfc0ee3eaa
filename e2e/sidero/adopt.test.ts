import { randomUUID } from "node:crypto";
import { metalMachines, serverClaims, serverClasses, servers } from "@ingot/api";
import { findCondition, secretData, secrets } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { expectToBootFromDisk, witness } from "../src/site/expectations.ts";
import { ingot, ingotSucceeds, installClusterApi, isBlank, Site, WorkloadCluster } from "../src/site/index.ts";

let site: Site;
beforeAll(async () => {
  site = await Site.open();
  await installClusterApi(site);
});
afterAll(() => site[Symbol.asyncDispose]());

const adopt = (...args: string[]) => ingotSucceeds(site.stack.kubernetes.kubeconfig, "adopt", ...args);
const claimNamed = (name: string) => site.kube.get(serverClaims, { namespace: "default", name });
const powerOf = (machine) => ["--management-api", machine.managementApi.endpoint];

async function refusal(...args: string[]) {
  const { code, stderr } = await ingot(site.stack.kubernetes.kubeconfig, "adopt", ...args);
  return `${code} ${stderr}`;
}

test.concurrent("a machine without a Server runs on for a new claim, until releasing that wipes it", async () => {
  const machine = await site.running({ bmcOptions: { users: [{ name: "admin", password: "factory" }] } });
  const untouched = await witness([machine]);
  const data = secretData({ user: "admin", pass: "factory" });
  await site.kube.create(secrets, { metadata: { namespace: "default", name: "login" }, data });
  await adopt(
    ...["--uuid", machine.uuid.toUpperCase(), "--mac", machine.macs[0], "--claim", "legacy"],
    ...["--bmc", `${machine.bmc.host}:${machine.bmc.port}`, "--bmc-secret", "login"],
  );
  const claim = await site.claimReaches(await claimNamed("legacy"), "Provisioned");
  await untouched();
  await expectToBootFromDisk(machine);
  expect(findCondition((await site.server(machine)).status.conditions, "Tokenless")).toBeUndefined();
  expect((await fetch(`http://${site.stack.addresses.metadata}/configdata?uuid=${machine.uuid}`)).status).toBe(401);
  const { kubeconfig } = site.stack.kubernetes;
  await eventually(async () => expect(await ingotSucceeds(kubeconfig, "timeline", machine.uuid)).toMatch(/adopted/i));

  await site.release(claim);
  expect((await site.reaches(machine, "Available")).status.lastWipe.cause).toBe("Released");
  expect(await isBlank(machine)).toBe(true);
});

test.concurrent("a discovered machine, which accepting would wipe, goes to the claim that waits for it", async () => {
  const machine = await site.discovered({ bmc: "http", disks: [{}, {}] });
  const claim = await site.claimMachine(machine);
  await site.claimReaches(claim, "Pending", "ServerNotAvailable");
  // The agent leaves a machine that has an owner, so only its disks and its BMC can be expected to stay as they are.
  await machine.powerOff();
  await machine.disks[0].installSystem("precious");
  machine.quirks.bootFirst = "disk";
  machine.powerOn();
  const untouched = await witness([machine]);

  await adopt(machine.uuid, "--claim", `default/${claim.metadata.name}`, ...powerOf(machine));
  await site.runs(machine, claim);
  await untouched();
  await site.edit(machine, { spec: { accepted: false } });
  await site.reaches(machine, "Held", "NotAccepted");
  await site.accept(machine);
  await site.reaches(machine, "Provisioned");
  await untouched();
});

test.concurrent("a held machine goes to a MetalMachine, and is served on its UUID if that is asked for", async () => {
  const machine = await site.running({ bmc: "http" });
  const spec = { accepted: true, managementApi: { endpoint: machine.managementApi.endpoint } };
  await site.kube.create(servers, { metadata: { name: machine.uuid }, spec });
  await expectToBootFromDisk(machine);
  await site.reaches(machine, "Held", "DataFound");
  const untouched = await witness([machine]);

  const cluster = await WorkloadCluster.create(site, { name: "held" });
  await site.kube.create(serverClasses, {
    metadata: { name: "empty" },
    spec: { selector: { matchLabels: { no: "one" } } },
  });
  const owner = await cluster.addMachine({ serverClassRef: { name: "empty" } });
  await adopt("--uuid", machine.uuid, "--mac", machine.macs[0], "--metal-machine", owner.metadata.name, "--tokenless");
  await cluster.reaches(owner, "Ready");
  expect((await site.kube.get(metalMachines, owner)).spec.providerID).toBe(`sidero://${machine.uuid}`);
  expect(findCondition((await site.reaches(machine, "Provisioned")).status.conditions, "Tokenless").status).toBe(
    "True",
  );
  expect((await fetch(`http://${site.stack.addresses.metadata}/configdata?uuid=${machine.uuid}`)).status).toBe(200);
  await untouched();

  await cluster.removeMachine(owner);
  expect(findCondition((await site.reaches(machine, "Available")).status.conditions, "Tokenless")).toBeUndefined();
  expect(await isBlank(machine)).toBe(true);
});

test.concurrent("it refuses a server that is bound or being wiped, and an owner that has a server", async () => {
  const [{ machine, claim }, wiping] = await Promise.all([
    site.provisioned(),
    site.discovered({ disks: [{ hangsOn: "writes" }] }),
  ]);
  await site.accept(wiping);
  await site.reaches(wiping, "Wiping");
  const untouched = await witness([machine]);
  const stranger = ["--uuid", randomUUID(), "--mac", "02:00:00:00:0a:01"];

  expect(await refusal(machine.uuid, "--claim", "second")).toMatch(/^1 .*It is bound to default\/claim-/);
  expect(await refusal(wiping.uuid, "--claim", "second")).toMatch(/^1 .*A wipe of it has been ordered/);
  expect(await refusal(...stranger, "--claim", claim.metadata.name)).toMatch(/^1 .*has or asks for Server/);
  expect(await refusal(...stranger, "--metal-machine", "second")).toMatch(/^1 .*does not exist/);
  expect(await refusal(...stranger, "--claim", "nowhere/second")).toMatch(/^1 .*has no namespace/);
  expect(await refusal("--uuid", machine.uuid, "--mac", "02:00:00:00:0a:01", "--claim", "second")).toMatch(
    /^1 .*the MACs/,
  );
  expect(await refusal("missing", "--claim", "second")).toMatch(/^1 .*There is no Server missing/);
  expect(await refusal("--uuid", randomUUID(), "--claim", "second")).toMatch(/^2 .*--uuid and --mac go together/);
  expect(await claimNamed("second")).toBeUndefined();
  expect(await site.kube.get(servers, stranger[1])).toBeUndefined();
  await untouched();
});
