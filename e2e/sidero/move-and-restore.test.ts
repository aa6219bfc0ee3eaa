import { capiClusters, metalMachines, serverBindings, serverClaims } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { copiesOf, createCopies, deleteForMove, loseEverything, type Copy } from "../src/site/copies.ts";
import { expectToBootFromDisk, witness } from "../src/site/expectations.ts";
import { ingotSucceeds, installClusterApi, isBlank, isIn, Site, WorkloadCluster } from "../src/site/index.ts";

// The tests are the steps of one story, in which four machines run from first to last. Two belong to claims and two to
// MetalMachines. The "late" ones were still free when the stale backup was made.
let old: Site, site: Site;
let claimed, lateClaimed, member, lateMember, live;
let stale: Copy[], latest: Copy[];
const owners = new Map();
const clusters = capiClusters("v1beta2");
const cluster = { namespace: "default", name: "prod" };

const refOf = (machine) => ({ namespace: "default", name: owners.get(machine).metadata.name });
const kindOf = (machine) => (owners.get(machine).kind === "ServerClaim" ? serverClaims : metalMachines);

function ownerIs(machine, statusOrReason: string) {
  return eventually(async () => {
    const { status, reason } = findCondition(
      (await site.kube.get(kindOf(machine), refOf(machine))).status?.conditions,
      "Ready",
    );
    expect([status, reason]).toContain(statusOrReason);
  });
}

async function expectOwned(machines) {
  for (const machine of machines) {
    await ownerIs(machine, "True");
    expect((await site.reaches(machine, "Provisioned")).status.owner).toBe(`default/${refOf(machine).name}`);
  }
}

async function restore(copies: Copy[]) {
  await site.stack.services.controller.stop();
  await loseEverything(site.kube);
  await site.stack.services.controller.start();
  await createCopies(site.kube, copies);
}

beforeAll(async () => {
  [old, site] = await Promise.all([Site.open(), Site.open()]);
  await Promise.all([installClusterApi(old), installClusterApi(site)]);
  const workload = await WorkloadCluster.create(old, cluster);
  live = await Promise.all([old.available(), old.available(), old.available(), old.available({ bmc: "http" })]);
  [claimed, lateClaimed, member, lateMember] = live;

  async function install(forClaim, forMetalMachine) {
    owners.set(forClaim, await old.claimMachine(forClaim));
    owners.set(forMetalMachine, await workload.addMachine({ serverRef: { name: forMetalMachine.uuid } }));
    await Promise.all([forClaim, forMetalMachine].map((machine) => old.reaches(machine, "Provisioned")));
    await Promise.all([forClaim, forMetalMachine].map((machine) => isIn(machine, "running")));
  }
  await install(claimed, member);
  stale = await copiesOf(old.kube);
  await install(lateClaimed, lateMember);
});
afterAll(async () => {
  await Promise.all([old, site].map((each) => each[Symbol.asyncDispose]()));
});

test("a move between two API servers", async () => {
  const untouched = await witness(live);
  await old.kube.patch(clusters, cluster, { spec: { paused: true } });
  const copies = await copiesOf(old.kube);
  await createCopies(site.kube, copies);
  await deleteForMove(old.kube, copies);
  await site.kube.patch(clusters, cluster, { spec: { paused: false } });
  await expectOwned(live);
  await untouched();

  // The endpoint follows, and the old cluster is shut down.
  await Promise.all([old.stop(), site.stack.services["boot-service"].stop()]);
  const [dhcp, pxe, tftp] = ["dhcp", "pxe", "tftp"].map((name) => old.stack.network[name].split(":")[1]);
  await site.stack.services["boot-service"].start({ "dhcp-port": dhcp, "pxe-port": pxe, "tftp-port": tftp });
  await Promise.all(live.map(expectToBootFromDisk));
});

test("a restore without status or bindings, with the owners first", async () => {
  const untouched = await witness(live);
  const copies = await copiesOf(site.kube);
  const isOfServer = ({ object }: Copy) => object.kind === "Server" || object.metadata.name.endsWith("-bmc");
  await restore(copies.filter((copy) => !isOfServer(copy)));
  await Promise.all(live.map((machine) => ownerIs(machine, "ServerMissing")));
  await createCopies(site.kube, copies.filter(isOfServer));
  await expectOwned(live);
  await untouched();
});

test("a restore of a stale backup, in which two of them are clean", async () => {
  const untouched = await witness(live);
  latest = await copiesOf(site.kube);
  await restore(stale);
  await expectOwned([claimed, member]);
  const hopeful = await site.claim({ serverClassRef: { name: "any" } });
  for (const machine of [lateClaimed, lateMember]) await site.reaches(machine, "Discovered", "AwaitingInspection");
  await site.claimReaches(hopeful, "Pending", "NoServerAvailable");
  await untouched();

  await Promise.all(live.map(expectToBootFromDisk));
  for (const machine of [lateClaimed, lateMember]) await site.reaches(machine, "Held", "DataFound");
  expect(await site.kube.list(serverBindings)).toHaveLength(2);
});

test("a rebuild from Git alone, after which ingot adopt gives the owners their machines back", async () => {
  const untouched = await witness(live);
  // Git has what people wrote: no record, no finalizer, no inventory and no providerID.
  await restore(
    latest.map(({ kind, object }) => ({
      kind,
      object: {
        ...object,
        metadata: { ...object.metadata, annotations: undefined, finalizers: undefined },
        spec: object.spec && { ...object.spec, hardware: undefined, providerID: undefined },
      },
    })),
  );
  await site.kube.patchStatus(clusters, cluster, { initialization: { infrastructureProvisioned: true } });
  await Promise.all(live.map((machine) => ownerIs(machine, "ServerNotAvailable")));
  await untouched();
  await Promise.all([claimed, member].map(expectToBootFromDisk));

  const stillUntouched = await witness(live);
  for (const machine of live) {
    const option = kindOf(machine) === serverClaims ? "--claim" : "--metal-machine";
    await ingotSucceeds(site.stack.kubernetes.kubeconfig, "adopt", machine.uuid, option, refOf(machine).name);
  }
  await expectOwned(live);
  await stillUntouched();
});

test("and a release still wipes, and only its own machine", async () => {
  const untouched = await witness([claimed, member]);
  for (const machine of [lateClaimed, lateMember]) await site.kube.delete(kindOf(machine), refOf(machine));
  for (const machine of [lateClaimed, lateMember]) {
    await site.reaches(machine, "Available");
    expect(await isBlank(machine)).toBe(true);
  }
  await untouched();
});
