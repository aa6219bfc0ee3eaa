import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { environments, serverClaims, serverClasses } from "@ingot/api";
import { secrets, secretText } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { isBlank, isIn, polledAgain, powerLogOf, Site, writesOf } from "../src/site/index.ts";

let site: Site;
beforeAll(async () => {
  site = await Site.open({ audit: true });
});
afterAll(() => site[Symbol.asyncDispose]());

const byBmc = [
  "on by button",
  "off by bmc",
  "on by bmc",
  "reboot by installer",
  "off by bmc",
  "on by bmc",
  "off by bmc",
];

async function live(options) {
  const machine = await site.available({ ...options, disks: [{}, { type: "nvme" }] });
  expect(await isBlank(machine)).toBe(true);

  const claim = await site.claimMachine(machine);
  await site.runs(machine, claim);
  expect(await machine.disks[0].installedSystem()).toEqual({ config: claim.config });

  await site.release(claim);
  if (options.bmc === "none") {
    const { status } = await site.reaches(machine, "Wiping", "Wiping");
    expect(status.conditions[0].message).toContain("restart it by hand");
    machine.powerCycle();
  }
  await eventually(async () =>
    expect((await site.reaches(machine, "Available")).status.lastWipe.cause).toBe("Released"),
  );
  expect(await isBlank(machine)).toBe(true);
  expect(machine.bootLog.map(({ what }) => what)).toEqual(["agent", "installer", "disk", "agent"]);
  return machine;
}

describe("writes", () => {
  async function pollEvery(interval: string) {
    await site.stack.services["power-service"].stop();
    await site.stack.services["power-service"].start({ "power-poll-interval": interval });
  }
  beforeAll(() => pollEvery("5m"));
  afterAll(() => pollEvery("1s"));

  async function writesToAvailable(count: number) {
    const listed = async () => (await site.kube.get(serverClasses, "any"))?.status?.serversAvailable.length;
    await eventually(async () =>
      expect((await site.kube.get(environments, "default")).status.conditions).toHaveLength(2),
    );
    const already = await eventually(async () => (await listed()).valueOf());
    const before = (await writesOf(site.stack)).length;

    // These are accepted within milliseconds, and a switch's report at that very moment makes writers try again.
    // e2e/racks/inventory.test.ts counts the writes with a switch that speaks before the acceptance.
    const machines = await Promise.all(Array.from({ length: count }, () => site.available({ cables: [] })));
    await eventually(async () => expect(await listed()).toBe(already + count));
    return { machines, writes: (await writesOf(site.stack)).slice(before) };
  }

  test("first boot to Available takes at most 15, the acceptance, Secret, Events and class list included", async () => {
    const { writes } = await writesToAvailable(1);
    expect(writes).toContainEqual(expect.stringMatching(/ secrets .*-bmc /));
    expect(writes.slice(15)).toEqual([]);
  });

  test("so it does for each of twelve at once, and then the idle fleet makes none", async () => {
    const { machines, writes } = await writesToAvailable(12);
    expect(writes.slice(15 * 12)).toEqual([]);

    const before = await writesOf(site.stack);
    await pollEvery("1s");
    await Promise.all(machines.map(polledAgain));
    expect((await writesOf(site.stack)).slice(before.length)).toEqual([]);
  });
});

describe("a whole life", () => {
  test.concurrent.each([
    ["UEFI with IPMI", { firmware: "uefi" }, byBmc],
    ["a BIOS ROM with IPMI", { firmware: "bios" }, byBmc],
    ["UEFI HTTP boot with a management API", { firmware: "uefi-http", bmc: "http" }, byBmc],
    ["no BMC", { bmc: "none" }, ["on by button", "reboot by agent", "reboot by installer", "cycle by button"]],
  ])("%s", async (_, options, powerLog) => {
    expect(powerLogOf(await live(options))).toEqual(powerLog);
  });

  test.concurrent("the Server holds the true inventory, and the BMC login that the agent made", async () => {
    const machine = await site.available({
      addresses: ["192.0.2.7/24", "fe80::1/64"],
      disks: [{ type: "nvme", serial: "NV1", model: "Fast" }, { sizeBytes: 0 }, { readOnly: true, serial: "RO" }],
    });
    const { metadata, spec, status } = await site.server(machine);
    expect(metadata.name).toBe(machine.uuid);
    expect(spec.hardware).toMatchObject({
      system: { uuid: machine.uuid, productName: "Simulated Server" },
      compute: { processorCount: 1, totalCoreCount: 16, totalThreadCount: 32 },
      memory: { totalSize: "64 GB", moduleCount: 2 },
      storage: {
        deviceCount: 3,
        devices: [{ type: "NVMe", serialNumber: "NV1", productName: "Fast", size: 8 << 20 }, {}, {}],
      },
      network: { interfaces: machine.macs.map((mac) => ({ mac })) },
    });
    expect(status).toMatchObject({ ready: true, inUse: false, isClean: true, power: "off" });
    expect(status.addresses).toEqual([{ type: "InternalIP", address: "192.0.2.7" }]);
    expect(status.lastWipe.disks.map(({ outcome, reason }) => reason ?? outcome)).toEqual([
      "Wiped",
      "ZeroSize",
      "ReadOnly",
    ]);

    const secret = await site.kube.get(secrets, spec.bmc.passFrom.secretKeyRef);
    expect(machine.bmc.users()).toContainEqual(
      expect.objectContaining({ name: secretText(secret, "user"), password: secretText(secret, "pass") }),
    );
    expect(JSON.stringify(await site.server(machine))).not.toContain(secretText(secret, "pass"));
  });

  test.concurrent("a claim shows its progress, and its owner can mark the machine installed", async () => {
    const machine = await site.available({
      addresses: ["192.0.2.8/24"],
      installerSkipsMark: true,
      installerPausesBefore: "fetch",
    });
    await site.edit(machine, { spec: { configPatches: [{ op: "add", path: "/rack", value: 7 }] } });
    const claim = await site.claimMachine(machine, { config: "role: web\n" });

    const { status } = await site.claimReaches(claim, "Provisioning", "Booting");
    expect(status).toMatchObject({
      serverName: machine.uuid,
      addresses: [{ address: "192.0.2.8" }],
      observedGeneration: 1,
    });
    machine.quirks.installerPausesBefore = "reboot";
    await site.claimReaches(claim, "Provisioning", "Installing");

    await site.kubectl("annotate", "serverclaim", claim.metadata.name, "ingot.dev/installed=true");
    await site.claimReaches(claim, "Provisioned");
    machine.quirks.installerPausesBefore = "nothing";
    await isIn(machine, "running");
    expect(machine.configs).toEqual(["role: web\nrack: 7\n"]);
    expect(await site.kubectl("get", "serverclaim", claim.metadata.name)).toMatch(
      /Provisioned +\S+ +192\.0\.2\.8 +True/,
    );
  });

  test.concurrent("a patch that fails shows on the claim, and mending it lets the install go on", async () => {
    const machine = await site.available();
    await site.edit(machine, { spec: { configPatches: [{ op: "remove", path: "/no/such" }] } });
    const claim = await site.claimMachine(machine);
    await eventually(async () => {
      const { status } = await site.kube.get(serverClaims, claim);
      expect(status.conditions).toContainEqual(
        expect.objectContaining({ type: "ConfigServed", message: expect.stringContaining("/no/such") }),
      );
    });
    await site.edit(machine, { spec: { configPatches: null } });
    await site.runs(machine, claim);
    expect(machine.configs).toEqual([claim.config]);
  });

  test.concurrent("a server in use that loses power is started again, from its disk", async () => {
    const { machine } = await site.provisioned();
    await machine.powerOff();
    await isIn(machine, "running");
    expect(machine.bootLog.map(({ what }) => what)).toEqual(["agent", "installer", "disk", "disk"]);
  });
});

describe("with NATS stopped", () => {
  test("the life completes, also through services that start without it", async () => {
    await site.stack.nats.stop();
    await Promise.all(
      site.stack.started().map(async (service) => {
        await service.stop();
        await service.start();
      }),
    );
    expect(powerLogOf(await live({}))).toEqual(byBmc);
  });
});
