import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { serverBindings, serverClaims, serverClasses, servers } from "@ingot/api";
import { customResourceDefinitions, namespaces } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { expectToBootFromDisk, expectUntouched } from "../src/site/expectations.ts";
import { AgentClient, evidenceOf, isBlank, isIn, polledAgain, powerLogOf, refusalOf, Site } from "../src/site/index.ts";

let site: Site;
beforeAll(async () => {
  site = await Site.open();
});
afterAll(() => site[Symbol.asyncDispose]());

const http = { bmc: "http" } as const;
const recordsOn = ({ metadata }) =>
  Object.keys(metadata.annotations ?? {}).map((key) => key.replace("records.ingot.dev/", ""));
const copyOf = ({ metadata: { name, namespace, annotations }, spec }) => ({
  metadata: { name, namespace, annotations },
  spec,
});

async function expectNotHandedOut(machine) {
  const claim = await site.claimMachine(machine);
  await site.claimReaches(claim, "Pending", "ServerNotAvailable");
  await site.release(claim);
}

/** Deletes a Server and makes a copy with no status, as a move or a restore does. */
async function replaceWithCopy(server) {
  await site.kube.delete(servers, server);
  await eventually(async () => expect(await site.kube.get(servers, server)).toBeUndefined());
  return site.kube.create(servers, copyOf(server));
}

/** A machine whose Server is written by hand, already accepted. */
async function arrivesAccepted(machine) {
  const spec = { accepted: true, managementApi: { endpoint: machine.managementApi.endpoint } };
  await site.kube.create(servers, { metadata: { name: machine.uuid }, spec });
}

describe("an unaccepted machine is only looked at", () => {
  test.concurrent("though its BMC is known, a claim names it and a wipe is asked for", async () => {
    const machine = await site.discovered({ bmcOptions: { users: [{ name: "admin", password: "factory" }] } });
    const before = await evidenceOf(machine);
    expect(before).toMatchObject({ writes: [0], power: ["on by button"], commands: [] });

    await site.edit(machine, {
      spec: { bmc: { endpoint: machine.bmc.host, port: machine.bmc.port, user: "admin", pass: "factory" } },
    });
    await expectNotHandedOut(machine);
    await site.requestWipe(machine);
    await eventually(async () =>
      expect((await site.eventsOf(await site.server(machine))).join()).toContain("not accepted"),
    );
    await expectUntouched(machine, before);
  });

  test.concurrent("withdrawing acceptance stops a wipe under way", async () => {
    const machine = await site.discovered({ disks: [{ hangsOn: "writes" }] });
    await site.accept(machine);
    await eventually(() => expect(machine.disks[0].writes).toBeGreaterThan(0));
    await site.edit(machine, { spec: { accepted: false } });
    await site.reaches(machine, "Discovered");
    await polledAgain(machine);
    const { writes } = await evidenceOf(machine);

    machine.disks[0].quirks.hangsOn = "nothing";
    await polledAgain(machine);
    expect(await evidenceOf(machine)).toMatchObject({ writes, power: ["on by button"] });
    expect((await machine.disks[0].read(4 << 20, 4096)).some(Boolean)).toBe(true);
  });
});

describe("a wipe needs a recorded cause", () => {
  test.concurrent.each([
    ["paused", { "ingot.dev/paused": "" }],
    ["paused by Cluster API", { "cluster.x-k8s.io/paused": "" }],
    ["being moved", { "clusterctl.cluster.x-k8s.io/delete-for-move": "" }],
  ])("deleting a claim that is %s is none", async (_, annotations) => {
    const { machine, claim } = await site.provisioned();
    const before = await evidenceOf(machine);
    await site.kube.patch(serverClaims, claim, { metadata: { annotations } });
    await site.release(claim);
    await site.reaches(machine, "Held", "BindingLost");
    await expectUntouched(machine, before);
  });

  test.concurrent("nor is deleting its namespace", async () => {
    await site.kube.create(namespaces, { metadata: { name: "doomed" } });
    const { machine, claim } = await site.provisioned({}, { namespace: "doomed" });
    const before = await evidenceOf(machine);
    await site.kube.delete(namespaces, "doomed");
    // What the namespace controller would do next.
    await site.release(claim);
    await site.reaches(machine, "Held", "BindingLost");
    await expectUntouched(machine, before);
  });

  test.concurrent("nor is withdrawing acceptance and giving it again, nor asking to wipe a server in use", async () => {
    const { machine } = await site.provisioned();
    const before = await evidenceOf(machine);
    await site.edit(machine, { spec: { accepted: false } });
    await site.reaches(machine, "Held", "NotAccepted");
    await site.accept(machine);
    await site.requestWipe(machine);
    await eventually(async () => expect((await site.eventsOf(await site.server(machine))).join()).toContain("refused"));
    await site.reaches(machine, "Provisioned");
    await expectUntouched(machine, before);
  });

  test.concurrent("a Server that arrives accepted is wiped if its disks are blank", async () => {
    const machine = await site.rack(http);
    await arrivesAccepted(machine);
    expect((await site.reaches(machine, "Available")).status.lastWipe.cause).toBe("FoundBlank");
    expect(powerLogOf(machine)).toEqual(["on by bmc", "off by bmc"]);
  });

  test.concurrent("and boots its system if it has one, until an operator asks", async () => {
    const machine = await site.rack(http);
    await machine.disks[0].installSystem("precious");
    await arrivesAccepted(machine);
    const { status } = await site.reaches(machine, "Held", "DataFound");
    await isIn(machine, "running");
    await polledAgain(machine);
    expect(await evidenceOf(machine)).toMatchObject({ writes: [0], power: ["on by bmc", "reboot by agent"] });

    const remedy = /kubectl (annotate .*)$/.exec(status.conditions[0].message)[1];
    expect(remedy).toContain(status.wipeCode);
    await site.kubectl(...remedy.split(" "));
    await site.reaches(machine, "Available");
    expect(await isBlank(machine)).toBe(true);

    // As a GitOps tool would, if the request had been committed.
    const before = await evidenceOf(machine);
    await site.kubectl(...remedy.split(" "));
    await eventually(async () =>
      expect((await site.eventsOf(await site.server(machine))).join()).toContain("works once"),
    );
    await expectUntouched(machine, before);
  });

  test.concurrent("and is not taken for blank if it shows no disk", async () => {
    const machine = await site.rack({ ...http, disks: [] });
    await arrivesAccepted(machine);
    expect((await site.reaches(machine, "Held", "DataFound")).status.conditions[0].message).toContain("no disk");
    await site.requestWipe(machine);
    await site.reaches(machine, "Available");
  });
});

describe("who holds data is remembered", () => {
  test.concurrent("in metadata, from before the machine boots until the verified wipe", async () => {
    const machine = await site.available({ installerPausesBefore: "fetch" });
    const claim = await site.claimMachine(machine);
    await eventually(() => expect(machine.state).not.toBe("off"));
    expect(recordsOn(await site.server(machine))).toEqual(["holder"]);
    machine.quirks.installerPausesBefore = "nothing";
    await site.runs(machine, claim);

    machine.disks[0].quirks.hangsOn = "writes";
    await site.release(claim);
    await eventually(async () =>
      expect(recordsOn(await site.server(machine))).toEqual(expect.arrayContaining(["holder", "attempt"])),
    );
    expect(await machine.disks[0].installedSystem()).toEqual({ config: claim.config });
    machine.disks[0].quirks.hangsOn = "nothing";
    expect(recordsOn(await site.reaches(machine, "Available"))).toEqual(["clean"]);
    expect(await isBlank(machine)).toBe(true);
  });

  test.concurrent("so a restored Server and claim carry on, whichever comes first", async () => {
    const { machine, claim } = await site.provisioned(http);
    const before = await evidenceOf(machine);
    const backup = { server: await site.server(machine), claim: await site.kube.get(serverClaims, claim) };
    await site.kube.patch(serverClaims, claim, { metadata: { annotations: { "ingot.dev/paused": "" } } });
    await site.release(claim);
    await site.kube.delete(servers, backup.server);
    await eventually(async () => expect(await site.kube.get(servers, backup.server)).toBeUndefined());

    const restored = await site.kube.create(serverClaims, copyOf(backup.claim));
    await site.claimReaches(restored, "Pending", "ServerMissing");
    await site.kube.create(servers, copyOf(backup.server));
    await site.claimReaches(restored, "Provisioned");
    await expectUntouched(machine, before);
  });

  test.concurrent("and a claim keeps a machine whose Server is overwritten with its old clean self", async () => {
    const machine = await site.available({ bmc: "none" });
    const { annotations } = (await site.server(machine)).metadata;
    const claim = await site.claimMachine(machine);
    await site.runs(machine, claim);
    const before = await evidenceOf(machine);

    const server = await site.server(machine);
    await site.kube.jsonPatch(servers, server, [{ op: "replace", path: "/metadata/annotations", value: annotations }]);
    await eventually(async () => expect(recordsOn(await site.server(machine))).toEqual(["holder", "installed"]));
    await site.claimReaches(claim, "Provisioned");
    expect(await evidenceOf(machine)).toEqual(before);
    await expectToBootFromDisk(machine);
  });

  test.concurrent("a stale copy's clean mark is void", async () => {
    const machine = await site.available(http);
    const stale = await site.server(machine);
    const claim = await site.claimMachine(machine, {
      annotations: { "clusterctl.cluster.x-k8s.io/delete-for-move": "" },
    });
    await site.runs(machine, claim);
    const before = await evidenceOf(machine);
    await site.release(claim);

    await replaceWithCopy(stale);
    await site.reaches(machine, "Discovered", "AwaitingInspection");
    await expectNotHandedOut(machine);
    await expectUntouched(machine, before);
    await expectToBootFromDisk(machine);
  });

  test.concurrent("and so is a copy's cause to wipe", async () => {
    const { machine, claim } = await site.provisioned(http);
    const before = await evidenceOf(machine);
    await site.edit(machine, { metadata: { annotations: { "ingot.dev/paused": "" } } });
    await site.release(claim);
    const released = await site.reaches(machine, "Wiping", "Paused");
    expect(recordsOn(released)).toContain("wipe");

    await replaceWithCopy(released);
    await site.edit(machine, { metadata: { annotations: { "ingot.dev/paused": null } } });
    await site.reaches(machine, "Held", "BindingLost");
    await expectUntouched(machine, before);
  });
});

describe("in doubt, a machine is left running", () => {
  test.concurrent("when its claim is torn out with its binding", async () => {
    const { machine, claim } = await site.provisioned();
    const before = await evidenceOf(machine);
    await site.kube.patch(serverClaims, claim, { metadata: { annotations: { "ingot.dev/paused": "" } } });
    await site.kube.delete(serverBindings, machine.uuid);
    const { status } = await site.reaches(machine, "Held", "BindingLost");
    expect(status.conditions[0].message).toContain(`default/${claim.metadata.name}`);
    await expectNotHandedOut(machine);
    await expectUntouched(machine, before);
    await expectToBootFromDisk(machine);
  });

  test.concurrent("when only its binding is deleted, which the claim gets back", async () => {
    const { machine, claim } = await site.provisioned();
    const before = await evidenceOf(machine);
    await site.kube.delete(serverBindings, machine.uuid);
    await eventually(async () => expect((await site.eventsOf(claim)).join()).toContain("bound again"));
    await site.reaches(machine, "Provisioned");
    await expectUntouched(machine, before);
  });

  test.concurrent("when a clean one is found on, with a system that nobody told Ingot of", async () => {
    const machine = await site.available({ bootFirst: "disk" });
    await machine.disks[0].installSystem("borrowed");
    machine.powerOn();
    await isIn(machine, "running");
    const before = await evidenceOf(machine);
    await site.reaches(machine, "Held", "PoweredOnUnasked");
    await expectNotHandedOut(machine);
    await expectUntouched(machine, before);

    machine.quirks.bootFirst = "network";
    await expectToBootFromDisk(machine);
    await site.reaches(machine, "Held", "DataFound");
  });

  test.concurrent("until the agent reports blank disks, which ends the doubt with no wipe", async () => {
    const machine = await site.available();
    const { writes, power } = await evidenceOf(machine);
    machine.powerOn();
    await isIn(machine, "off");
    await site.reaches(machine, "Available");
    expect(await evidenceOf(machine)).toMatchObject({ writes, power: [...power, "on by button", "off by bmc"] });
  });
});

describe("destructive steps follow an uncached read", () => {
  test.concurrent("so a made-up power request does nothing", async () => {
    const { machine } = await site.provisioned();
    const before = await evidenceOf(machine);
    await site.edit(machine, { metadata: { annotations: { "ingot.dev/paused": "" } } });
    const server = await site.reaches(machine, "Provisioned", "Paused");
    await site.kube.patchStatus(servers, server, {
      powerRequest: { number: 99, action: "cycle", purpose: "wipe/old/0" },
    });
    await expectUntouched(machine, before);
  });

  test.concurrent("and the orders, reports and tokens of an earlier allocation are refused", async () => {
    using agent = new AgentClient(site.stack);
    const { machine, claim } = await site.provisioned({ disks: [{ serial: "S1" }] });
    const oldConfigUrl = /ingot\.config=(\S+)/.exec(machine.bootLog[1].commandLine)[1];
    machine.disks[0].quirks.hangsOn = "writes";
    await site.release(claim);
    await isIn(machine, "agent");
    const { session } = await agent.register(machine.uuid, machine.macs[0]);
    const attempt = { orderId: (await agent.order(session, "wipe")).order.value.orderId, runId: randomUUID() };
    machine.powerCycle();
    machine.disks[0].quirks.hangsOn = "nothing";
    await site.reaches(machine, "Available");

    machine.quirks.installerPausesBefore = "mark";
    const next = await site.claimMachine(machine);
    await eventually(async () => expect(await machine.disks[0].installedSystem()).toEqual({ config: next.config }));
    await polledAgain(machine);
    const before = await evidenceOf(machine);
    const disks = [
      { deviceName: "/dev/sda", serial: "S1", outcome: { case: "wiped", value: { method: 1, verifiedBytes: 1n } } },
    ];
    expect(await refusalOf(agent.rpc.beginWipe({ attempt }, session))).toMatch(/^FailedPrecondition/);
    expect(await refusalOf(agent.rpc.reportWipe({ attempt, disks }, session))).toMatch(/^FailedPrecondition/);
    expect((await agent.order(session, "reboot")).sessionToken).toBe("");
    expect((await fetch(oldConfigUrl)).status).toBe(403);
    await site.reaches(machine, "Provisioning");
    await expectUntouched(machine, before);
  });
});

describe("the agent touches block devices only on a machine that was booted into it", () => {
  test("anywhere else it refuses", () => {
    const { status, stderr } = spawnSync(
      process.execPath,
      [join(import.meta.dirname, "../../services/agent/src/main.ts")],
      { encoding: "utf8" },
    );
    expect(status).toBeGreaterThan(0);
    expect(stderr).toMatch(/booted/);
  });
});

// These disturb the whole stack, so they come last, one at a time.
describe("when the cluster itself is in trouble", () => {
  test("a clean server that was switched on since the last poll is not handed out", async () => {
    const power = site.stack.services["power-service"];
    const [borrowed, spare] = [await site.available({ bootFirst: "disk" }), await site.available()];
    for (const machine of [borrowed, spare]) await site.edit(machine, { metadata: { labels: { pool: "pair" } } });
    await site.kube.create(serverClasses, {
      metadata: { name: "pair" },
      spec: { selector: { matchLabels: { pool: "pair" } } },
    });
    await site.edit(spare, { spec: { cordoned: true } });
    await power.stop();
    await borrowed.disks[0].installSystem("borrowed");
    borrowed.powerOn();
    await isIn(borrowed, "running");
    const before = await evidenceOf(borrowed);

    const claim = await site.claim({ serverClassRef: { name: "pair" } });
    await site.reaches(borrowed, "Provisioning", "Reserved");
    await site.edit(spare, { spec: { cordoned: false } });
    await power.start();
    await site.runs(spare, claim);
    await site.reaches(borrowed, "Held", "PoweredOnUnasked");
    await expectUntouched(borrowed, before);
  });

  test("a boot-service that is cut off sends a machine that was installing to its disk", async () => {
    using agent = new AgentClient(site.stack);
    const machine = await site.available({ installerPausesBefore: "mark" });
    const claim = await site.claimMachine(machine);
    await eventually(async () => expect(await machine.disks[0].installedSystem()).toEqual({ config: claim.config }));

    await site.stack.kubernetes.stopApiServer();
    await eventually(async () =>
      expect((await agent.script(machine.uuid, machine.macs[0])).text).not.toContain("kernel"),
    );
    await expectToBootFromDisk(machine);
    await site.stack.kubernetes.startApiServer();
  });

  test("deleting the claims' CRD wipes nothing", async () => {
    const { machine } = await site.provisioned();
    const before = await evidenceOf(machine);
    await site.kube.delete(customResourceDefinitions, "serverclaims.ingot.dev");
    await site.reaches(machine, "Held", "BindingLost");
    await expectUntouched(machine, before);
  });
});
