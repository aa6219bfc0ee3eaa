import { join } from "node:path";
import { controllerService, crds, crdsWith, metalMachines, servers, webhookConfigurationName } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { Sidero } from "../src/sidero/installation.ts";
import { expectToBootFromDisk, witness } from "../src/site/expectations.ts";
import { ingotSucceeds, installClusterApi, isBlank, isIn, Site, WorkloadCluster } from "../src/site/index.ts";

// The tests are the steps of one story: Sidero, Ingot, Sidero again, and Ingot without the command.
// Each machine is named for what it is under Sidero at first.
let site: Site, sidero: Sidero;
let live, joined, leaving, midInstall, clean, spare, dirty, unaccepted, unmanaged;
let claim, untouched;
const owners = new Map();
const config = "version: v1alpha1\nmachine:\n  type: worker\n";
const http = { bmc: "http" } as const;

function migrate(direction: string, backup: string) {
  const { kubernetes, dir } = site.stack;
  return ingotSucceeds(kubernetes.kubeconfig, "migrate", direction, "--yes", "--backup", join(dir, backup));
}

function register(machine, { accepted = true, isClean = false } = {}) {
  const managementApi = machine.managementApi && { endpoint: machine.managementApi.endpoint };
  const hardware = { system: { uuid: machine.uuid }, network: { interfaces: machine.macs.map((mac) => ({ mac })) } };
  return sidero.register(machine.uuid, { accepted, managementApi, hardware }, isClean);
}

const allocate = async (machine, installed) =>
  owners.set(machine, await sidero.allocate(await register(machine), { installed, config }));
const configStatus = async ({ uuid }) =>
  (await fetch(`http://${site.stack.addresses.http}/configdata?uuid=${uuid}`)).status;
const reasonOf = async (machine, type: string) =>
  findCondition((await site.server(machine)).status.conditions, type)?.reason;

async function uninstallIngot() {
  await site.stop();
  const kinds = "validatingwebhookconfiguration,mutatingwebhookconfiguration";
  await site.kubectl("delete", kinds, webhookConfigurationName, "--ignore-not-found");
}

beforeAll(async () => {
  site = await Site.open();
  sidero = new Sidero(site.stack.kubernetes, site.kube);
  await uninstallIngot();
  await site.kubectl("delete", "crd", ...crds.map(({ metadata }) => metadata.name));
  await Promise.all([installClusterApi(site), sidero.install()]);

  [live, joined, leaving, dirty, unaccepted] = await Promise.all([1, 2, 3, 4, 5].map(() => site.running(http)));
  [midInstall, clean, spare] = await Promise.all([1, 2, 3].map(() => site.rack(http)));
  unmanaged = await site.running({ bmc: "none" });
  await Promise.all([
    ...[live, leaving, unmanaged].map((machine) => allocate(machine, "reported")),
    allocate(joined, "joined"),
    allocate(midInstall, false),
    ...[clean, spare].map((machine) => register(machine, { isClean: true })),
    register(dirty),
    register(unaccepted, { accepted: false }),
  ]);
  await sidero.stop();
  untouched = await witness([live, joined, leaving, dirty, unaccepted]);
});
afterAll(() => site[Symbol.asyncDispose]());

test("after the take-over, an Ingot that only observes touches nothing, and says what it would do", async () => {
  const idle = await witness([midInstall, clean, spare]);
  await migrate("sidero", "first.json");
  await site.restart({ observeOnly: true });

  await eventually(async () => {
    const reasons = await Promise.all(
      [live, dirty, midInstall, clean].map((machine) => reasonOf(machine, "ObserveOnly")),
    );
    expect(reasons).toEqual(["NothingToDo", "NothingToDo", "WouldInstall", "WouldPowerOn"]);
  });
  await Promise.all([untouched(), idle()]);
});

test("once it acts, live servers run on, the install ends, and clean servers are available", async () => {
  await site.restart({ observeOnly: false });
  for (const machine of [live, joined, leaving, unmanaged, midInstall]) await site.reaches(machine, "Provisioned");
  for (const machine of [clean, spare]) await site.reaches(machine, "Available");
  await isIn(midInstall, "running");
  expect(midInstall.configs).toEqual([expect.stringContaining(`metal.sidero.dev/uuid=${midInstall.uuid}`)]);
  await untouched();

  await Promise.all([live, joined, unmanaged, dirty].map(expectToBootFromDisk));
  await site.reaches(dirty, "Held", "DataFound");
});

test("an adopted allocation is served on its UUID until it is released, which wipes it", async () => {
  expect([await reasonOf(leaving, "Tokenless"), await configStatus(leaving)]).toEqual(["Adopted", 200]);
  await site.kube.delete(metalMachines, owners.get(leaving));
  await site.reaches(leaving, "Available");
  expect(await isBlank(leaving)).toBe(true);

  claim = await site.claimMachine(leaving);
  await site.runs(leaving, claim);
  expect([await reasonOf(leaving, "Tokenless"), await configStatus(leaving)]).toEqual([undefined, 401]);
});

test("on the way back, Sidero would wipe or install nothing that holds data", async () => {
  const cluster = await WorkloadCluster.create(site, { name: "new" });
  owners.set(clean, await cluster.addMachine({ serverRef: { name: clean.uuid } }));
  await cluster.reaches(owners.get(clean), "Ready");
  await isIn(clean, "running");
  await site.kube.patch(metalMachines, owners.get(joined), { metadata: { annotations: { "ingot.dev/paused": "" } } });
  await site.kube.delete(metalMachines, owners.get(joined));
  await site.reaches(joined, "Held", "BindingLost");

  await uninstallIngot();
  await migrate("back", "first.json");
  const verdicts = (machines) => Promise.all(machines.map(({ uuid }) => sidero.verdictOn(uuid)));
  expect(new Set(await verdicts([live, unmanaged, midInstall, leaving, clean]))).toEqual(new Set(["boots from disk"]));
  expect(new Set(await verdicts([joined, dirty, unaccepted]))).toEqual(new Set(["leaves alone"]));
  expect(await verdicts([spare])).toEqual(["hands out"]);
});

test("Ingot started on Sidero's objects without the command wipes nothing, and the command still works", async () => {
  // Sidero runs for a while, and installs the server that Ingot last knew to be clean.
  await sidero.allocate(await site.kube.get(servers, spare.uuid), { installed: "reported", config });
  await spare.disks[0].installSystem("precious");
  spare.quirks.bootFirst = "disk";
  spare.powerOn();
  await isIn(spare, "running");
  spare.quirks.bootFirst = "network";
  await sidero.stop();
  const inUse = [live, midInstall, leaving, clean, spare];
  const stillUntouched = await witness([...inUse, joined, dirty]);

  // As `helm install --take-ownership` would. Sidero's webhooks still refuse every record.
  await site.stack.kubernetes.applyCrds(crdsWith(controllerService(site.stack.namespace)));
  await site.restart({ observeOnly: false });
  await stillUntouched();
  await expectToBootFromDisk(spare);
  const restarted = await witness([spare]);

  await site.kubectl("delete", "validatingwebhookconfigurations", "--all");
  await site.reaches(spare, "Provisioned");
  expect(await configStatus(spare)).toBe(401);

  await migrate("sidero", "second.json");
  for (const machine of inUse) await site.reaches(machine, "Provisioned");
  await site.claimReaches(claim, "Provisioned");
  await eventually(async () => expect(await reasonOf(spare, "Tokenless")).toBe("Adopted"));
  expect(await reasonOf(leaving, "Tokenless")).toBeUndefined();
  await restarted();
  await Promise.all(inUse.map(expectToBootFromDisk));
});
