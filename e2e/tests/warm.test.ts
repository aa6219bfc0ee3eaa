import { randomUUID } from "node:crypto";
import { environments, images, serverClasses } from "@ingot/api";
import { mib, rawImage, runProgram, sha256 } from "@ingot/disk-image/testing";
import { findCondition } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import type { Machine, MachineOptions } from "@ingot/simulator";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { isIn, type Origin, polledAgain, powerLogOf, Site, startOrigin } from "../src/site/index.ts";

let site: Site;
let origin: Origin;

beforeAll(async () => {
  [site, origin] = await Promise.all([Site.open(), startOrigin()]);
  const raw = await rawImage(site.stack.dir);
  await site.kube.create(images, {
    metadata: { name: "linux" },
    spec: { url: origin.publish(raw), checksum: sha256(raw), format: "raw" },
  });
});

afterAll(async () => {
  await origin[Symbol.asyncDispose]();
  await site[Symbol.asyncDispose]();
});

/** A class of its own, and that many clean members. */
async function pool(spec: object, count = 1, options: Partial<MachineOptions> = {}) {
  const name = `pool-${randomUUID().slice(0, 8)}`;
  await site.kube.create(serverClasses, {
    metadata: { name },
    spec: { selector: { matchLabels: { pool: name } }, ...spec },
  });
  const machines = await Promise.all(
    Array.from({ length: count }, async () => {
      const machine = await site.discovered({ disks: [{ sizeBytes: 16 * mib }], ...options });
      await site.edit(machine, { metadata: { labels: { pool: name } } });
      await site.accept(machine);
      await site.reaches(machine, "Available");
      return machine;
    }),
  );
  const keep = (warmServers: number) => site.kube.patch(serverClasses, name, { spec: { warmServers } });
  return { serverClassRef: { name }, machines, machine: machines[0]!, keep };
}

/** Waits until the machines have these reasons, in any order, and gives those that are warm. */
const settle = (machines: Machine[], reasons: string[]) =>
  eventually(async () => {
    const now = await Promise.all(
      machines.map(async (each) => findCondition((await site.server(each)).status?.conditions, "Ready")?.reason),
    );
    expect(now.toSorted()).toEqual(reasons);
    return machines.filter((_, at) => now[at] === "Warm");
  });

test("a class keeps that many warm, a claim takes one of them, and another takes its place", async () => {
  const { serverClassRef, machines, keep } = await pool({ warmServers: 2 }, 4);
  const warm = await settle(machines, ["Clean", "Clean", "Warm", "Warm"]);
  expect(warm.map(powerLogOf)).toEqual([["on by button"], ["on by button"]]);

  const { status } = await site.claimReaches(await site.claim({ serverClassRef }), "Provisioned");
  expect(warm.map(({ uuid }) => uuid.toLowerCase())).toContain(status?.serverName);
  await settle(machines, ["Clean", "Installed", "Warm", "Warm"]);

  await site.restart({ observeOnly: false });
  await keep(1);
  await settle(machines, ["Clean", "Clean", "Installed", "Warm"]);
  await keep(0);
  await settle(machines, ["Clean", "Clean", "Clean", "Installed"]);
  // Talos restarts once it is installed.
  await eventually(() =>
    expect(machines.map(({ state }) => state).toSorted()).toEqual(["off", "off", "off", "running"]),
  );
});

test.each([
  ["by kexec", {}, {}, []],
  ["by a reboot if kexec fails", { kexecFails: true }, {}, ["reboot by agent"]],
  ["by a reboot if kexec is off", {}, { kexec: false }, ["reboot by agent"]],
])("a warm agent starts an Environment %s", async (_, quirks, boot, restarts) => {
  const { serverClassRef, machine } = await pool({ warmServers: 1 }, 1, quirks);
  await site.edit(machine, { spec: { boot } });
  const claim = await site.claim({ serverClassRef });
  await site.runs(machine, claim);

  expect(powerLogOf(machine)).toEqual(["on by button", ...restarts, "reboot by installer"]);
  expect(machine.configs).toEqual([claim.config]);
  const [, installer] = machine.bootLog;
  expect([installer?.kernel?.sizeBytes, installer?.initrds[0]?.sizeBytes]).toEqual([
    expect.any(Number),
    expect.any(Number),
  ]);
});

test.each(["ipmi", "none"] as const)("a warm agent writes its class's Image at once, with BMC %s", async (bmc) => {
  const { serverClassRef, machine } = await pool({ warmServers: 1, imageRef: { name: "linux" } }, 1, { bmc });
  await site.runs(machine, await site.claim({ serverClassRef }));
  // A simulated disk has no file system to take a kernel from.
  expect(machine.bootLog.map(({ what }) => what).join()).toMatch(/^(agent,)+disk$/);
  const log = machine.consoleLog.join("\n");
  expect(log.slice(0, log.indexOf("Wrote and verified")).match(/Registered as/g)).toHaveLength(1);
});

test("a warm machine that has come to run something else is not handed out, or touched", async () => {
  const { serverClassRef, machines } = await pool({ warmServers: 1 }, 2);
  const [taken] = await settle(machines, ["Clean", "Warm"]);
  await taken!.disks[0]!.installSystem("precious");
  taken!.quirks.bootFirst = "disk";
  taken!.powerCycle();
  await isIn(taken!, "running");
  const [digest, power] = [await taken!.disks[0]!.digest(), powerLogOf(taken!)];

  await site.runs(
    machines.find((each) => each !== taken)!,
    await site.claim({ serverClassRef }),
  );
  await site.reaches(taken!, "Held", "WarmAgentSilent");
  await polledAgain(taken!);
  expect([await taken!.disks[0]!.digest(), powerLogOf(taken!)]).toEqual([digest, power]);
});

test("a warm machine that loses power is started again, unless an operator switched it off", async () => {
  const { machine } = await pool({ warmServers: 1 });
  await machine.powerOff();
  await isIn(machine, "agent");
  await site.edit(machine, { metadata: { annotations: { "ingot.dev/action": "power-off" } } });
  await site.reaches(machine, "Available", "Clean");
  await polledAgain(machine);
  expect(machine.state).toBe("off");
});

describe("an Environment that asks for cloud-init or Ignition", () => {
  async function booted(arg: string, config: string) {
    const { spec } = (await site.kube.get(environments, "default"))!;
    const environmentRef = { name: `live-${randomUUID().slice(0, 8)}` };
    await site.kube.create(environments, {
      metadata: environmentRef,
      spec: { ...spec, kernel: { ...spec.kernel, args: [arg] } },
    });
    const machine = await site.available({ installerPausesBefore: "fetch" });
    const claim = await site.claimMachine(machine, { environmentRef, config, hostname: "live" });
    await isIn(machine, "installing");
    const url = /(?:;s|ignition\.config\.url)=(\S+)/.exec(machine.bootLog.at(-1)!.commandLine)![1]!;
    return { machine, claim, url };
  }

  test("gets NoCloud's four files, also through boot-service, until it is installed", async () => {
    const { machine, claim, url } = await booted("ds=nocloud-net", "#cloud-config\n");
    const { metadata, http } = site.stack.addresses;
    const get = async (base: string, file: string) => (await fetch(base + file)).text();
    expect(await get(url, "user-data")).toBe(claim.config);
    expect(await get(url, "vendor-data")).toBe("#cloud-config\n{}\n");
    expect(JSON.parse(await get(url, "network-config")).config).toMatchObject([
      { mac_address: machine.macs[0], subnets: [{ type: "dhcp4" }] },
    ]);
    const metaData = JSON.parse(await get(url.replace(metadata, http), "meta-data"));
    expect(metaData).toMatchObject({
      "local-hostname": "live",
      installed_url: expect.stringContaining(`http://${http}/installed?`),
    });

    expect((await fetch(`${url.replace(/.\/$/, "!/")}user-data`)).status).toBe(401);
    expect((await fetch(`http://${metadata}/nocloud/%zz/user-data`)).status).toBe(404);
    await fetch(metaData.installed_url, { method: "POST" });
    await site.claimReaches(claim, "Provisioned");
    expect((await fetch(`${url}user-data`)).status).toBe(410);
  });

  test("gets an Ignition config, and is refused anything that is none", async () => {
    const good = await booted("ignition.config.url=", '{"ignition":{"version":"3.0.0"}}');
    const served = await (await fetch(good.url)).text();
    await runProgram("ignition-validate", ["-"], served);
    expect(JSON.parse(served)).not.toHaveProperty("systemd");

    const bad = await booted("ignition.config.url=", "variant: fcos\n");
    expect((await fetch(bad.url)).status).toBe(422);
    await site.claimReaches(bad.claim, "Provisioning", "NotIgnition");
  });
});
