import { randomUUID } from "node:crypto";
import { serverBindings, serverClaims, serverClasses, servers } from "@ingot/api";
import { findCondition, namespaces, nodes, secrets } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { expectToBootFromDisk, witness } from "../src/site/expectations.ts";
import { evidenceOf, ingot, ingotSucceeds, installClusterApi, isBlank, isIn } from "../src/site/index.ts";
import { joinTokenOf, newWireguardKey, provision, randomMac, Site, WorkloadCluster } from "../src/site/index.ts";

let site: Site;
beforeAll(async () => {
  site = await Site.open();
  await installClusterApi(site);
});
afterAll(() => site[Symbol.asyncDispose]());

const replace = (...args: string[]) => ingot(site.stack.kubernetes.kubeconfig, "replace", ...args);
const nameOf = async (machine) => (await site.server(machine)).metadata.name;

/** A class of its own, and a free machine that is its only member. */
async function classWith(name: string, spec: object) {
  await site.kube.create(serverClasses, { metadata: { name }, spec: { ...spec, selector: { matchLabels: { name } } } });
  const machine = await site.available();
  await site.edit(machine, { metadata: { labels: { name } } });
  return machine;
}

function recreate({ metadata: { namespace, name }, spec }) {
  return site.kube.create(serverClaims, { metadata: { namespace, name }, spec });
}

/** The old BMC goes with the old board. */
async function swapMainboard(machine) {
  await site.edit(machine, { spec: { managementApi: { endpoint: "127.0.0.1:1" } } });
  await eventually(async () => expect((await site.server(machine)).status.powerControl.error).toBeDefined());
  await machine.powerOff();
  await machine.changeHardware({ uuid: randomUUID(), macs: [randomMac(), randomMac()] });
  machine.powerOn();
  return eventually(async () => {
    const server = await site.server(machine);
    expect(findCondition(server.status?.conditions, "OwnDisks")).toMatchObject({ reason: "DisksMoved" });
    return server;
  });
}

test.concurrent(
  "a merge that prunes a claim, its Secret and its class is undone with the machine running",
  async () => {
    const machine = await classWith("delayed", { releasePolicy: { delayMinutes: 60 } });
    const claim = await site.claim({ serverClassRef: { name: "delayed" } });
    await site.runs(machine, claim);
    const untouched = await witness([machine]);

    await site.kube.delete(serverClasses, "delayed");
    await site.kube.delete(secrets, { namespace: "default", name: claim.metadata.name });
    await site.release(claim);
    await site.reaches(machine, "Released", "WipeDelayed");
    await untouched();

    const again = await site.claimReaches(await recreate(claim), "Provisioned");
    expect(again.status.serverName).toBe(await nameOf(machine));
    await untouched();
    await expectToBootFromDisk(machine);

    await site.release(again);
    await site.reaches(machine, "Released", "WipeDelayed");
    await site.kube.create(serverClasses, {
      metadata: { name: "delayed" },
      spec: { selector: { matchLabels: { a: "b" } } },
    });
    expect((await site.reaches(machine, "Available")).status.lastWipe.cause).toBe("Released");
    expect(await isBlank(machine)).toBe(true);
  },
);

test.concurrent("a release that needs approval goes to no other claim, and is wiped when that is given", async () => {
  const machine = await classWith("approved", { releasePolicy: { requireApproval: true } });
  const claim = await site.claimMachine(machine);
  await site.runs(machine, claim);
  await site.release(claim);
  await site.reaches(machine, "Released", "AwaitingApproval");

  await site.kube.create(namespaces, { metadata: { name: "other" } });
  const stranger = await recreate({ ...claim, metadata: { ...claim.metadata, namespace: "other" } });
  await site.claimReaches(stranger, "Pending");
  await expectToBootFromDisk(machine);

  await site.requestWipe(machine);
  await site.reaches(machine, "Available");
  expect(await isBlank(machine)).toBe(true);
});

test.concurrent("a machine with a new mainboard is not wiped on acceptance, and takes over its claim", async () => {
  const { machine, claim } = await site.provisioned({ bmc: "http", disks: [{}, {}] });
  const old = await nameOf(machine);
  await site.edit(machine, {
    metadata: { labels: { rack: "r7" } },
    spec: { wipePolicy: { method: "zero" }, boot: { uefiProgram: "ipxe", mac: machine.macs[0] } },
  });
  const { digests, writes } = await evidenceOf(machine);

  const next = (await swapMainboard(machine)).metadata.name;
  await site.accept(machine);
  const held = await site.reaches(machine, "Held", "DisksMoved");
  expect(findCondition(held.status.conditions, "Ready").message).toContain(`ingot replace ${old} ${next}`);
  await isIn(machine, "running");

  expect(await replace(old, next)).toMatchObject({ code: 0, stdout: expect.stringContaining("Nothing was wiped") });
  expect(await replace(old, next)).toMatchObject({ code: 0, stdout: expect.stringContaining("already") });
  await eventually(async () => expect((await site.claimReaches(claim, "Provisioned")).status.serverName).toBe(next));
  const server = await site.reaches(machine, "Provisioned");
  expect(server).toMatchObject({ metadata: { labels: { rack: "r7" } }, spec: { wipePolicy: { method: "zero" } } });
  expect(server.spec.boot).toEqual({ uefiProgram: "ipxe" });
  expect(await evidenceOf(machine)).toMatchObject({ digests, writes });
  expect(await site.kube.get(serverBindings, old)).toBeUndefined();
  await site.kubectl("delete", "server", old);
  await expectToBootFromDisk(machine);

  await site.release(claim);
  await site.reaches(machine, "Available");
  expect(await isBlank(machine)).toBe(true);
});

test.concurrent("a MetalMachine keeps its providerID, its Node and its tunnel on a new mainboard", async () => {
  const machine = await site.available({ bmc: "http" });
  const old = await nameOf(machine);
  const cluster = await WorkloadCluster.create(site, { name: "swap" });
  const metalMachine = await cluster.addMachine({ serverRef: { name: old } });
  await site.reaches(machine, "Provisioned");
  const node = await cluster.join(old);
  await cluster.reaches(metalMachine, "ProviderSet");
  await isIn(machine, "running");
  const joinToken = await joinTokenOf(site.kube, old);

  const next = (await swapMainboard(machine)).metadata.name;
  await ingotSucceeds(site.stack.kubernetes.kubeconfig, "replace", old, next);
  await eventually(async () => expect(await cluster.serverOf(metalMachine)).toBe(next));
  expect((await cluster.reaches(metalMachine, "ProviderSet")).spec.providerID).toBe(`sidero://${old}`);
  expect((await site.kube.get(nodes, node)).spec.providerID).toBe(`sidero://${old}`);
  await isIn(machine, "running");

  const applicant = { nodeUuid: machine.uuid, nodePublicKey: newWireguardKey().publicKey };
  await expect(provision(site.stack.addresses.http, applicant)).rejects.toThrow("A UUID is not enough");
  await provision(site.stack.addresses.http, { ...applicant, joinToken });
  expect((await site.kube.get(serverBindings, next)).spec.siderolink.publicKey).toBe(applicant.nodePublicKey);
});

test.concurrent("a free server's kept disk stays its namespace's on a new mainboard", async () => {
  const { machine, claim } = await site.provisioned({ bmc: "http", disks: [{}, {}] });
  const old = await nameOf(machine);
  const data = machine.disks[1];
  await data.fillWithRandomData();
  const digest = await data.digest();
  await site.edit(machine, { spec: { wipePolicy: { keep: [{ serialNumber: data.serial }] } } });
  await site.release(claim);
  await site.reaches(machine, "Available");

  const next = (await swapMainboard(machine)).metadata.name;
  expect(await replace(old, next)).toMatchObject({ code: 0, stdout: expect.stringContaining("ask for its wipe") });
  await site.accept(machine);
  await site.reaches(machine, "Held", "DisksMoved");
  await site.requestWipe(machine);
  const { status } = await site.reaches(machine, "Available");
  expect(findCondition(status.conditions, "Ready").message).toContain("only claims in the namespace default");
  expect(await data.digest()).toBe(digest);

  await site.kube.create(namespaces, { metadata: { name: "adopter" } });
  const adoption = await ingot(site.stack.kubernetes.kubeconfig, "adopt", next, "--claim", "adopter/web");
  expect(adoption).toMatchObject({ code: 1, stderr: expect.stringContaining("another namespace") });
});

test.concurrent("replace refuses what is no mainboard swap, and changes nothing", async () => {
  const [{ machine }, stranger, clean] = await Promise.all([site.provisioned(), site.discovered(), site.available()]);
  const [old, other, free] = await Promise.all([machine, stranger, clean].map(nameOf));
  for (const [args, why] of [
    [[old, other], "--force"],
    [[old, free, "--force"], "has been wiped"],
    [[free, old, "--force"], "Give the old Server first"],
    [[old, "missing"], "There is no Server missing"],
  ]) {
    expect(await replace(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(why) });
  }
  expect((await site.kube.get(servers, other)).spec.accepted).toBe(false);
  await site.reaches(machine, "Provisioned");
});

test("the hourly limit wipes only so many of a pruned fleet, also across a restart of the controller", async () => {
  const { controller } = site.stack.services;
  const restart = async (limit: number) => {
    await controller.stop();
    await controller.start({ "max-release-wipes-per-hour": limit });
  };
  const [fleet] = await Promise.all([Promise.all([1, 2, 3, 4].map(() => site.provisioned())), restart(2)]);
  const reasons = async () => {
    const all = await Promise.all(fleet.map(({ machine }) => site.server(machine)));
    return all.map(({ status }) => findCondition(status.conditions, "Ready").reason);
  };

  await Promise.all(fleet.map(({ claim }) => site.release(claim)));
  await eventually(async () =>
    expect((await reasons()).sort()).toEqual(["Clean", "Clean", "HourlyLimit", "HourlyLimit"]),
  );
  await restart(3);
  await eventually(async () => expect((await reasons()).sort()).toEqual(["Clean", "Clean", "Clean", "HourlyLimit"]));

  const { machine, claim } = fleet[(await reasons()).indexOf("HourlyLimit")];
  await site.runs(machine, await recreate(claim));
  expect(await machine.disks[0].isAllZeros()).toBe(false);
});
