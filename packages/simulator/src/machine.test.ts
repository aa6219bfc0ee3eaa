import { readdirSync, readlinkSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Code, ConnectError } from "@connectrpc/connect";
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { TestAgentApi, wipeOrder } from "@ingot/agent-core/testing";
import { eventually } from "@ingot/local-cluster";
import { WipeMethod } from "@ingot/proto";
import { type BootNetwork, startBootNetwork } from "./boot-network.fixture.ts";
import type { Machine, MachineOptions } from "./index.ts";

let net: BootNetwork;
let api: TestAgentApi;
beforeEach(async () => {
  [net, api] = await Promise.all([startBootNetwork(), TestAgentApi.start()]);
  net.script(`kernel /vmlinuz sidero.mac=\${mac} ${api.kernelArgs}`, "boot");
});
afterEach(async () => {
  await net[Symbol.asyncDispose]();
  await api.stop();
});

const powerLog = (machine: Machine) => machine.powerLog.map(({ action, by }) => `${action} ${by}`);

async function calls<M extends "register" | "reportWipe" | "setBmc">(method: M, count = 1) {
  await eventually(() => expect(api.requests(method)).toHaveLength(count));
  return api.requests(method);
}

async function startWithData(options: Partial<MachineOptions> = {}) {
  const machine = await net.machine({ agentTiming: { minRetryMs: 5, maxRetryMs: 20 }, ...options });
  for (const disk of machine.disks) await disk.fillWithRandomData();
  machine.powerOn();
  return machine;
}

describe("the agent", () => {
  test("registers the machine's hardware and changes nothing", async () => {
    const uuid = "03000200-0400-0500-0006-000700080009";
    const machine = await net.machine({ uuid, processors: [{ coreCount: 4 }, {}], disks: [{ serial: "A" }, {}] });
    await machine.disks[0]!.installSystem();
    const digest = await machine.disks[0]!.digest();
    api.setUpBmc = true;
    machine.powerOn();
    await eventually(() => expect(machine.consoleLog).toContain("Waiting: not accepted"));

    expect(api.requests("register")[0]?.inventory).toMatchObject({
      hostname: machine.hostname,
      system: { uuid },
      processors: [{ coreCount: 4 }, { coreCount: 16 }],
      disks: [{ serial: "A", content: "GPT" }, { content: "" }],
      interfaces: [
        { mac: machine.macs[0], addresses: machine.quirks.addresses },
        { mac: machine.macs[1], addresses: [] },
      ],
    });
    expect(machine.state).toBe("agent");
    expect(machine.disks.map(({ writes }) => writes)).toEqual([0, 0]);
    expect(await machine.disks[0]!.digest()).toBe(digest);
    expect(machine.bmc!.commands).toEqual([]);
  });

  test("creates its BMC user, wipes, and reboots when told to", async () => {
    api.setUpBmc = true;
    api.send(wipeOrder({ method: WipeMethod.QUICK }));
    const machine = await startWithData({ disks: [{}, { type: "hdd" }] });
    await calls("reportWipe");

    const [{ address, port, user, password }] = await calls("setBmc");
    expect([address, port]).toEqual([machine.bmc!.host, machine.bmc!.port]);
    expect(machine.bmc!.users()).toContainEqual({ name: user, password, privilege: 4, enabled: true });
    expect(machine.consoleLog.join()).not.toContain(password);
    // Only a discard reaches the middle of a disk in a quick wipe.
    expect(await Promise.all(machine.disks.map((disk) => disk.isAllZeros()))).toEqual([true, false]);

    api.send({ order: { case: "reboot", value: {} } });
    await eventually(() => expect(powerLog(machine).slice(0, 2)).toEqual(["on button", "reboot agent"]));
  });

  test("wipes though the BMC's login cannot be stored, and stores it afterwards", async () => {
    api.setUpBmc = true;
    api.send(wipeOrder());
    let stored = false;
    api.before.setBmc = async () => {
      if (!(await machine.disks[0]!.isAllZeros())) throw new Error("not now");
      stored = true;
    };
    const machine = await startWithData();
    await calls("reportWipe");
    expect(stored).toBe(true);
  });

  test("stores the BMC login however often agent-api is too busy for it", async () => {
    api.setUpBmc = true;
    api.send(wipeOrder());
    let refusals = 0;
    api.before.setBmc = () => {
      if (refusals++ < 9) throw new ConnectError("busy", Code.ResourceExhausted);
    };
    await startWithData({ agentTiming: { maxBusyMs: 5 } });
    await calls("reportWipe");
    expect(refusals).toBe(10);
  });

  test("meets each kind of bad disk, and a mended one at the next attempt", async () => {
    api.send(wipeOrder());
    const bad = [{ dropsWrites: true }, { cannotOpen: true }, { failsWrites: true }];
    const machine = await startWithData({ disks: [...bad, { readOnly: true }, { sizeBytes: 0 }] });
    expect((await calls("reportWipe"))[0]?.disks.map(({ outcome }) => outcome)).toMatchObject([
      { case: "failed", value: expect.stringMatching(/drops writes/) },
      { case: "failed", value: expect.stringMatching(/cannot open it: ENXIO/) },
      { case: "failed", value: expect.stringMatching(/cannot write .* EIO/) },
      { case: "skipped" },
      { case: "skipped" },
    ]);

    for (const disk of machine.disks)
      Object.assign(disk.quirks, { dropsWrites: false, cannotOpen: false, failsWrites: false });
    api.send(wipeOrder({ failures: 1 }));
    await calls("reportWipe", 2);
    expect(await Promise.all(machine.disks.map((disk) => disk.isAllZeros()))).toEqual([true, true, true, false, true]);
  });

  test("can hang in a wipe until the power is cycled", async () => {
    api.send(wipeOrder());
    const machine = await startWithData({ agentHangsInWipe: true });
    await eventually(() => expect(machine.consoleLog).toContain("Starting a zero wipe"));
    expect(await machine.disks[0]!.isAllZeros()).toBe(false);
    expect([machine.state, machine.disks[0]!.writes]).toEqual(["agent", 0]);

    machine.quirks.agentHangsInWipe = false;
    machine.powerCycle();
    await calls("reportWipe");
    expect(api.requests("beginWipe")).toHaveLength(2);
    expect(powerLog(machine)).toEqual(["on button", "cycle button"]);
  });
});

describe("power", () => {
  test("that is cut lets no more writes land", async () => {
    api.send(wipeOrder());
    const machine = await startWithData({ disks: [{ hangsOn: "writes" }] });
    const disk = machine.disks[0]!;
    const digest = await disk.digest();
    await eventually(() => expect(disk.writes).toBe(1));

    disk.quirks.hangsOn = "nothing";
    const stopped = machine.powerOff();
    expect(machine.state).toBe("off");
    await stopped;
    expect([disk.writes, await disk.digest()]).toEqual([1, digest]);
    expect(api.requests("reportWipe")).toEqual([]);
  });

  test("is logged with who switched it", async () => {
    const machine = await net.machine({ bmc: "http", postMs: 600_000 });
    for (const path of ["poweron", "poweron", "reboot", "poweroff", "poweron"]) {
      await fetch(`http://${machine.managementApi!.endpoint}/${path}`, { method: "POST" });
    }
    await machine.powerOff();
    expect(powerLog(machine)).toEqual(["on bmc", "cycle bmc", "off bmc", "on bmc", "off button"]);
    expect(net.seen).toEqual([]);
  });
});

describe("a machine's folder", () => {
  test("brings it back with its identity, disks, BMC and power", async () => {
    const dir = join(net.dir, "kept");
    api.setUpBmc = true;
    api.send(wipeOrder());
    const first = await net.machine({ dir, firmware: "bios", disks: [{}, { sizeBytes: 1024 ** 2 }] });
    first.powerOn();
    await calls("reportWipe");
    await first.disks[1]!.installSystem("kept");
    await first[Symbol.asyncDispose]();

    api.send({});
    const second = await net.machine({ dir });
    await calls("register", 2);
    expect([second.uuid, second.macs, second.bmc!.port]).toEqual([first.uuid, first.macs, first.bmc!.port]);
    expect(second.bmc!.users()).toContainEqual(
      expect.objectContaining({ password: api.requests("setBmc")[0]?.password }),
    );
    expect(await second.disks[1]!.installedSystem()).toEqual({ config: "kept" });
    expect(powerLog(second)).toEqual(["on resume"]);
    await expect(net.machine({ dir })).rejects.toThrow("not already open elsewhere");

    await second.powerOff();
    await second[Symbol.asyncDispose]();
    expect((await net.machine({ dir })).state).toBe("off");
  });

  test("takes new hardware only while off, and a disk's data follows its serial", async () => {
    const machine = await net.machine({ bmc: "none", disks: [{ serial: "A" }, { serial: "B" }] });
    await machine.disks[1]!.installSystem();
    machine.powerOn();
    await calls("register");
    await expect(machine.changeHardware({ memory: [] })).rejects.toThrow("Switch the machine off");

    await machine.powerOff();
    await machine.changeHardware({ memory: [{ sizeMb: 1024 }], disks: [{ serial: "B" }, { serial: "C" }] });
    machine.powerOn();
    expect((await calls("register", 2))[1]?.inventory).toMatchObject({
      system: { uuid: machine.uuid },
      memoryModules: [{ sizeMb: 1024 }],
      disks: [
        { deviceName: "/dev/sda", serial: "B", content: "GPT" },
        { deviceName: "/dev/sdb", serial: "C", content: "" },
      ],
    });
  });

  test("is refused if a disk is no regular file, or the description is damaged", async () => {
    const dir = join(net.dir, "odd");
    const { path } = (await net.machine({ dir, bmc: "none" })).disks[0]!;
    const other = join(net.dir, "other");
    writeFileSync(other, "precious");
    rmSync(path);
    symlinkSync(other, path);
    await expect(net.machine({ dir, bmc: "none" })).rejects.toThrow("is not a regular file");
    expect(statSync(other).size).toBe(8);

    writeFileSync(join(dir, "machine.json"), "{");
    await expect(net.machine({ dir })).rejects.toThrow("does not describe a simulated machine");
  });
});

test.each<[Partial<MachineOptions>, string]>([
  [{ network: { dhcp: "127.0.0.1", pxe: "", tftp: "" } }, "need a loopback address"],
  [{ address: "nowhere" }, "an IPv4 address of this host"],
  [{ macs: [] }, "one or more MACs"],
  [{ uuid: "x" }, "is not a UUID"],
  [{ disks: [{ sizeBytes: 1000 }] }, "whole number"],
])("refuses the options %j", async (options, message) => {
  await expect(net.machine(options)).rejects.toThrow(message);
});

test("200 machines boot and wipe at once, stay sparse, and leave no file or socket open", async () => {
  const descriptors = () =>
    readdirSync("/proc/self/fd", { withFileTypes: true }).filter((entry) => {
      try {
        return /^socket:|\.img$/.test(readlinkSync(`/proc/self/fd/${entry.name}`));
      } catch {
        return false;
      }
    }).length;
  const before = descriptors();
  api.send(wipeOrder({ method: WipeMethod.QUICK }));
  const firmwares = ["bios", "uefi", "uefi-http"] as const;
  const disks = [{ sizeBytes: 256 * 1024 }];
  const machines = await Promise.all(
    Array.from({ length: 200 }, (_, n) => net.machine({ firmware: firmwares[n % 3], bmc: "none", disks })),
  );
  for (const machine of machines) machine.powerOn();
  const isClean = (machine: Machine) => machine.consoleLog.includes("The machine is clean");
  await eventually(() => expect(machines.filter(isClean)).toHaveLength(200), { timeout: 570_000 });

  expect(new Set(api.requests("register").map(({ inventory }) => inventory?.system?.uuid)).size).toBe(200);
  expect(statSync(machines[0]!.disks[0]!.path).blocks * 512).toBeLessThan(256 * 1024);
  await Promise.all(machines.map((machine) => machine.powerOff()));
  await eventually(() => expect(descriptors()).toBeLessThanOrEqual(before));
}, 600_000);
