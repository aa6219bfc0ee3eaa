import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { serverBindings, serverClaims } from "@ingot/api";
import { machineServiceNames } from "@ingot/api/names";
import { eventually } from "@ingot/local-cluster";
import { evidenceOf, isBlank, isIn, polledAgain, powerLogOf, Site } from "../src/site/index.ts";

let site: Site;
beforeAll(async () => {
  site = await Site.open({ set: { "agent-api": { "insecure-wipe": false } } });
});
afterAll(() => site[Symbol.asyncDispose]());

async function restart(name, flags) {
  await site.stack.services[name].stop();
  await site.stack.services[name].start(flags);
}

describe("a disk that cannot be wiped is never called clean", () => {
  test.concurrent.each([
    ["drops writes", { dropsWrites: true }],
    ["fails writes", { failsWrites: true }],
    ["cannot be opened", { cannotOpen: true }],
  ])("one that %s quarantines its server, until it is mended and a wipe is asked for", async (_, fault) => {
    const machine = await site.discovered({ disks: [{}, { serial: "BAD", ...fault }] });
    await site.accept(machine);
    const { status } = await site.reaches(machine, "Quarantined", "WipeFailed");
    expect(status).toMatchObject({
      isClean: false,
      ready: false,
      lastWipe: { disks: [{ outcome: "Wiped" }, { outcome: "Failed" }] },
    });
    expect(status.conditions[0].message).toMatch(/all 3 attempts: \/dev\/sdb \(serial BAD\)/);
    expect(await machine.disks[1].isAllZeros()).toBe(false);

    const claim = await site.claimMachine(machine);
    await site.claimReaches(claim, "Pending", "ServerNotAvailable");
    await site.release(claim);
    const before = await evidenceOf(machine);
    await polledAgain(machine);
    expect(await evidenceOf(machine)).toEqual(before);

    Object.assign(machine.disks[1].quirks, { dropsWrites: false, failsWrites: false, cannotOpen: false });
    await site.requestWipe(machine);
    const mended = await site.reaches(machine, "Available");
    expect(mended.status.lastWipe.disks[1]).toMatchObject({
      method: "Zero",
      verifiedBytes: machine.disks[1].sizeBytes,
    });
    expect(await isBlank(machine)).toBe(true);
  });

  test.concurrent("not even if it drops writes and reads as blank", async () => {
    const machine = await site.rack({ disks: [{ dropsWrites: true }] });
    machine.powerOn();
    await site.reaches(machine, "Discovered");
    await site.accept(machine);
    await site.reaches(machine, "Quarantined");
  });

  test.concurrent("nor if it has turned read-only with a claim's data on it", async () => {
    const { machine, claim } = await site.provisioned();
    machine.disks[0].quirks.readOnly = true;
    await site.release(claim);
    await site.reaches(machine, "Quarantined");
    expect(await machine.disks[0].installedSystem()).toEqual({ config: claim.config });
  });
});

describe("BMCs", () => {
  test.concurrent("one that says yes and does nothing is asked again", async () => {
    const machine = await site.available({ bmcOptions: { cipherSuites: [3], ignorePowerCommands: 1 } });
    machine.bmc.quirks.ignorePowerCommands = 1;
    await site.runs(machine, await site.claimMachine(machine));
  });

  test.concurrent(
    "a dead one keeps its server from claims and says so, and deleting the Server does not need it",
    async () => {
      const machine = await site.available();
      machine.bmc.quirks.dead = true;
      const claim = await site.claimMachine(machine);
      const { status } = await site.claimReaches(claim, "Pending", "ServerNotAvailable");
      expect(status.conditions[0].message).toContain(machine.bmc.host);
      await site.kubectl("delete", "server", machine.uuid);
      await site.claimReaches(claim, "Pending", "ServerNotFound");
    },
  );
});

test("a wipe ends well, with no restart, through a pause and a crash of every service", async () => {
  const { machine, claim } = await site.provisioned();
  const [disk] = machine.disks;
  const { writes } = disk;
  disk.quirks.hangsOn = "writes";
  await site.release(claim);
  await eventually(() => expect(disk.writes).toBeGreaterThan(writes));
  await polledAgain(machine);
  const { power } = await evidenceOf(machine);

  await site.kubectl("annotate", "server", machine.uuid, "ingot.dev/paused=");
  await site.reaches(machine, "Wiping", "Paused");
  await site.kubectl("annotate", "server", machine.uuid, "ingot.dev/paused-");

  const services = site.stack.started();
  await Promise.all(services.map((service) => service.kill()));
  disk.quirks.hangsOn = "nothing";
  await Promise.all(services.map((service) => service.start()));
  await site.reaches(machine, "Available");
  expect(await isBlank(machine)).toBe(true);
  expect(powerLogOf(machine)).toEqual([...power, "off by bmc"]);
});

test("a claim that loses its annotations and then goes, as in a move, leaves no binding and wipes nothing", async () => {
  const { kube, stack } = site;
  const { machine, claim } = await site.provisioned();
  const { name } = (await site.server(machine)).metadata;
  const before = await evidenceOf(machine);
  await stack.services.controller.stop();
  await kube.patch(serverClaims, claim, { metadata: { annotations: null, finalizers: ["example.com/mover"] } });
  await kube.delete(serverClaims, claim);
  await kube.patchStatus(serverBindings, name, { ready: false });
  await stack.services.controller.start();
  await eventually(async () => expect((await kube.get(serverBindings, name)).status.ready).toBe(true));

  await kube.patch(serverClaims, claim, { metadata: { finalizers: null } });
  await site.reaches(machine, "Held", "BindingLost");
  expect(await evidenceOf(machine)).toEqual(before);
});

describe("with auto-accept", () => {
  beforeAll(() => restart("agent-api", { "auto-accept-servers": true }));

  test("a blank machine becomes available by itself, but neither one with data nor a twin is wiped", async () => {
    const [blank, used] = [await site.rack(), await site.rack()];
    await used.disks[0].installSystem("precious");
    blank.powerOn();
    used.powerOn();
    await site.reaches(blank, "Available");
    await site.reaches(used, "Held", "DataFound");
    await isIn(used, "running");
    expect(await evidenceOf(used)).toMatchObject({ writes: [0], commands: [] });

    const twin = await site.discovered({ uuid: blank.uuid });
    expect((await site.server(twin)).spec.accepted).toBe(false);
    await restart("agent-api", { "auto-accept-servers": false });
  });
});

describe("the reboot time-out", () => {
  // The machines are made ready first, so that only the step under test races the short time-out.
  let silent, hung, slow, stray, mute;
  beforeAll(async () => {
    [silent, hung, slow] = await Promise.all(
      [{ agentHangsInWipe: true }, { agentHangsInWipe: true }, { disks: [{ hangsOn: "writes" }] }].map((options) =>
        site.discovered(options),
      ),
    );
    [stray, mute] = await Promise.all([site.available(), site.available({ installerPausesBefore: "fetch" })]);
    await Promise.all(["controller", "agent-api"].map((name) => restart(name, { "server-reboot-timeout": "8s" })));
  });

  test("restarts a silent wipe, gives up on one that stays silent, and spares a slow one, with NATS stopped", async () => {
    await site.stack.nats.stop();
    await Promise.all([silent, hung, slow].map((machine) => site.accept(machine)));
    await eventually(() => expect(powerLogOf(silent)).toContain("off by bmc"));
    silent.quirks.agentHangsInWipe = false;

    const { status } = await site.reaches(hung, "Quarantined");
    expect(status.conditions[0].message).toContain("fell silent");
    expect(powerLogOf(hung).filter((entry) => entry === "on by bmc")).toHaveLength(2);
    await site.reaches(silent, "Available");

    // The slow wipe has now outlasted three time-outs.
    expect(powerLogOf(slow)).toEqual(["on by button"]);
    slow.disks[0].quirks.hangsOn = "nothing";
    await site.reaches(slow, "Available");
    await site.stack.nats.start();
  });

  test("restarts a claimed machine that never boots from the network, but not one that runs its Environment", async () => {
    for (const { health } of machineServiceNames.map((name) => site.stack.services[name])) {
      await eventually(async () =>
        expect(await (await fetch(`http://${health}/metrics`)).text()).toMatch(/^ingot_timeline_connected 1/m),
      );
    }
    stray.timing.postMs = 3_600_000;
    const [strayClaim, muteClaim] = [await site.claimMachine(stray), await site.claimMachine(mute)];
    await isIn(stray, "booting");
    stray.timing.postMs = 100;
    await site.runs(stray, strayClaim);
    expect(powerLogOf(stray).slice(2, 5)).toEqual(["on by bmc", "off by bmc", "on by bmc"]);

    await site.claimReaches(muteClaim, "Provisioning", "ConfigNotFetched");
    await polledAgain(mute);
    expect(powerLogOf(mute)).toEqual(["on by button", "off by bmc", "on by bmc"]);
  });
});
