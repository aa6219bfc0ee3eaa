import { randomUUID } from "node:crypto";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { environments, serverClasses, servers, type ServerClass } from "@ingot/api";
import { openTimeline, type Timeline } from "@ingot/events";
import { findCondition } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { legacy } from "@ingot/proto/sidero";
import type { Machine } from "@ingot/simulator";
import { evidenceOf, isBlank, randomMac, Site, writesOf } from "../src/site/index.ts";

const rules = {
  broken: 'system.family == "Odd" && gpus[0].vendor == "nvidia"',
  trusted: 'labels["hardware.ingot.dev/model"] == "Trusted"',
  "rack-7": 'nics.exists(n, n.switchName.startsWith("rack7-"))',
};
const trusted = { system: { productName: "Trusted" } };
const cable = (systemName: string, speedMbps = 25_000) => ({ speedMbps, lldp: { systemName, portId: "Ethernet12" } });
const dimms = (count: number) => Array.from({ length: count }, () => ({ sizeMb: 65_536 }));
const nvmes = (...serials: string[]) => serials.map((serial) => ({ type: "nvme" as const, serial }));

let site: Site;
let timeline: Timeline;
beforeAll(async () => {
  site = await Site.open({
    audit: true,
    set: {
      "agent-api": { "auto-accept-rules": JSON.stringify(rules), "allow-legacy-agent": true },
      "power-service": { "power-poll-interval": "5m" },
    },
  });
  timeline = openTimeline({ url: site.stack.nats.url, source: "test", log: { info() {}, warn() {} } });
  await timeline.start();
});
afterAll(async () => {
  await timeline.stop();
  await site[Symbol.asyncDispose]();
});

async function factsOf(machine: Machine): Promise<Record<string, string>> {
  const { labels = {} } = (await site.server(machine)).metadata;
  return Object.fromEntries(
    Object.entries(labels).map(([key, value]) => [key.replace("hardware.ingot.dev/", ""), value]),
  );
}
const hasFacts = (machine: Machine, facts: object) =>
  eventually(async () => expect(await factsOf(machine)).toMatchObject(facts));
const timelineOf = async (machine: Machine) =>
  (await timeline.read({ server: (await site.server(machine)).metadata.name, macs: [] }))
    .map(({ detail }) => detail)
    .join("\n");
const statusOf = async (name: string) => (await site.kube.get(serverClasses, name))?.status;
const hasMembers = (name: string, machines: Machine[]) =>
  eventually(async () =>
    expect((await statusOf(name))?.serversAvailable).toEqual(machines.map(({ uuid }) => uuid).sort()),
  );

function createClass(name: string, expression: string, spec: ServerClass["spec"] = {}): Promise<ServerClass> {
  return site.kube.create(serverClasses, {
    metadata: { name },
    spec: { ...spec, qualifiers: { ...spec.qualifiers, expression } },
  });
}

async function boot(options: Parameters<Site["rack"]>[0], { withData = false } = {}): Promise<Machine> {
  const machine = await site.rack({ bmc: "none", ...options });
  if (withData) await machine.disks[0]?.fillWithRandomData();
  machine.powerOn();
  return machine;
}

/** Restarts the agent, and waits until it has an order. */
async function bootAgain(machine: Machine): Promise<void> {
  await machine.powerOff();
  machine.consoleLog.length = 0;
  machine.powerOn();
  await eventually(() => expect(machine.consoleLog.join()).toContain("Waiting"));
}

test("first boot to Available takes at most 15 writes, with every fact and a switch that speaks late", async () => {
  await eventually(async () =>
    expect((await site.kube.get(environments, "default"))?.status?.conditions).toHaveLength(2),
  );
  await hasMembers("any", []);
  const before = (await writesOf(site.stack)).length;

  const machine = await site.discovered({
    ...{
      gpus: 2,
      biosVersion: "2.17.1",
      memory: dimms(4),
      disks: [...nvmes("A", "B"), { type: "hdd" }, { type: "optical" }],
    },
    ...{ cables: [cable("leaf-b"), cable("leaf-a", 100_000)], lldpEveryMs: Infinity, agentTiming: { lldpMs: 600_000 } },
  });
  expect(await factsOf(machine)).not.toHaveProperty("switch");
  machine.quirks.lldpEveryMs = 10;
  await hasFacts(machine, { switch: "leaf-a" });
  await site.accept(machine);
  const { spec } = await site.reaches(machine, "Available");
  await hasMembers("any", [machine]);
  const writes = (await writesOf(site.stack)).slice(before);
  expect(writes.slice(15)).toEqual([]);

  expect(await factsOf(machine)).toEqual({
    ...{ vendor: "Ingot", model: "Simulated-Server", cpu: "Simulated-16-Core-Processor" },
    ...{ sockets: "1", cores: "16", threads: "32", "memory-gib": "256" },
    ...{ disks: "3", "disks-nvme": "2", "disks-ssd": "0", "disks-hdd": "1" },
    ...{ gpus: "2", "gpu-vendor": "nvidia", "gpu-model": "10de-2330", tpm: "2.0" },
    ...{ "boot-mode": "uefi", "secure-boot": "false", "bios-version": "2.17.1", "bmc-version": "1.00" },
    ...{ "link-mbps": "100000", switch: "leaf-a" },
  });
  expect(spec.hardware?.pciDevices?.map((device) => device.class)).toEqual(["0300", "0200", "0200", "0302", "0302"]);
  expect(spec.hardware?.network?.interfaces).toMatchObject([
    { speed: 25_000, driver: "ice", firmwareVersion: "4.40", lldp: { systemName: "leaf-b", portId: "Ethernet12" } },
    { speed: 100_000, lldp: { systemName: "leaf-a" } },
  ]);
});

describe("a machine's facts", () => {
  test.concurrent("follow a swap of memory, a disk or a NIC, on the same Server, and so do its classes", async () => {
    const family = randomUUID();
    await createClass("database", `memory.gib >= 256 && size(nvme) >= 2 && system.family == "${family}"`);
    const machine = await site.available({
      bmc: "none",
      system: { family },
      memory: dimms(2),
      disks: nvmes("C", "D"),
      gpus: 1,
    });
    const { uid } = (await site.edit(machine, { metadata: { labels: { rack: "7" } } })).metadata;
    async function swap(parts: Parameters<Machine["changeHardware"]>[0], facts: object, members: Machine[]) {
      await machine.powerOff();
      await machine.changeHardware(parts);
      await bootAgain(machine);
      await hasFacts(machine, { ...facts, rack: "7" });
      await hasMembers("database", members);
      expect((await site.server(machine)).metadata.uid).toBe(uid);
    }

    await hasMembers("database", []);
    await swap({ memory: dimms(4), gpus: 0 }, { "memory-gib": "256", gpus: "0" }, [machine]);
    expect(await factsOf(machine)).not.toHaveProperty("gpu-vendor");
    const macs = [randomMac(), machine.macs[1]];
    await swap({ macs }, {}, [machine]);
    expect((await site.server(machine)).spec.hardware?.network?.interfaces?.map(({ mac }) => mac)).toEqual(macs);
    await swap({ disks: [...nvmes("C"), { type: "ssd", serial: "E" }] }, { "disks-nvme": "1", "disks-ssd": "1" }, []);
  });

  test.concurrent("keep a neighbour that is not heard again yet, and take a new one", async () => {
    const machine = await site.discovered({ bmc: "none", cables: [cable("old")] });
    await hasFacts(machine, { switch: "old" });
    const { generation = 0 } = (await site.server(machine)).metadata;

    machine.quirks.cables = [];
    await bootAgain(machine);
    expect((await site.server(machine)).metadata.generation).toBe(generation);

    machine.quirks.cables = [cable("new\u001b[2J\u202e $(id)")];
    await hasFacts(machine, { switch: "new-2J-id" });
    const { spec } = await site.server(machine);
    expect(spec.hardware?.network?.interfaces?.[0]?.lldp?.systemName).toBe("new [2J\ufffd $(id)");
  });

  test.concurrent("lose a link that stays away", async () => {
    const machine = await site.discovered({ bmc: "none", agentTiming: { linkMemoryMs: 1500, lldpMs: 200 } });
    await hasFacts(machine, { switch: "sim-switch", "link-mbps": "25000" });
    machine.quirks.cables = [];
    await eventually(async () => expect(Object.keys(await factsOf(machine)).join()).not.toMatch(/switch|link/));
  });
});

describe("identity", () => {
  test.concurrent(
    "two nodes with one UUID, serial number and address are two Servers, with their own facts",
    async () => {
      const chassis = {
        bmc: "none" as const,
        uuid: randomUUID(),
        system: { serialNumber: "ONE" },
        addresses: ["192.0.2.9/24"],
      };
      const [first, second] = [await site.discovered(chassis), await site.discovered({ ...chassis, gpus: 1 })];
      expect([await factsOf(first), await factsOf(second)]).toMatchObject([{ gpus: "0" }, { gpus: "1" }]);
    },
  );

  test.concurrent("an address says nothing of who asks, and a new one makes no new Server", async () => {
    const { machine, claim } = await site.provisioned({ bmc: "none", addresses: ["192.0.2.10/24"] });
    const heir = await site.discovered({ bmc: "none", addresses: ["192.0.2.10/24"] });
    const { uid } = (await site.server(heir)).metadata;
    expect([heir.configs, machine.configs]).toEqual([[], [claim.config]]);

    heir.quirks.addresses = ["192.0.2.11/24"];
    await bootAgain(heir);
    await eventually(async () =>
      expect(await site.server(heir)).toMatchObject({
        metadata: { uid },
        status: { addresses: [{ address: "192.0.2.11" }] },
      }),
    );
  });

  test.concurrent(
    "a UUID of ten zero bytes and a MAC names its Server, also after an update turns its byte order",
    async () => {
      const machine = await site.discovered({ bmc: "none", uuid: "00000000-0000-0000-0000-0cc47a123456" });
      expect((await site.server(machine)).metadata.name).toBe(machine.uuid);

      const turned = await site.discovered({ bmc: "none", uuid: "01020304-0506-0708-090a-0b0c0d0e0f10" });
      const { uid } = (await site.server(turned)).metadata;
      await turned.powerOff();
      await turned.changeHardware({ uuid: "04030201-0605-0807-090a-0b0c0d0e0f10", biosVersion: "2.0" });
      await bootAgain(turned);
      await hasFacts(turned, { "bios-version": "2.0" });
      expect((await site.server(turned)).metadata.uid).toBe(uid);
    },
  );

  test.concurrent(
    "a machine without a BMC idles in the agent, and is wiped, claimed and released from there",
    async () => {
      const machine = await site.available({ bmc: "none", installerPausesBefore: "fetch" });
      await site.requestWipe(machine);
      await eventually(async () =>
        expect((await site.reaches(machine, "Available")).status?.lastWipe?.cause).toBe("Requested"),
      );
      expect(machine.bootLog.map(({ what }) => what)).toEqual(["agent"]);

      const claim = await site.claimMachine(machine);
      await eventually(() => expect(machine.bootLog.map(({ what }) => what)).toEqual(["agent", "installer"]));
      await site.release(claim);
      machine.powerCycle();
      await eventually(async () =>
        expect((await site.reaches(machine, "Available")).status?.lastWipe?.cause).toBe("Released"),
      );
      expect(machine.state).toBe("agent");
    },
  );
});

describe("a class's expression", () => {
  test.concurrent("is ANDed with the old qualifiers, picks what a claim gets, and shows where it fails", async () => {
    const family = randomUUID();
    const [plain, fitting, elsewhere] = await Promise.all(
      [{ gpus: 0 }, { gpus: 1 }, { gpus: 1, system: { family: "other" } }].map((options) =>
        site.available({ bmc: "none", system: { family }, ...options }),
      ),
    );
    await createClass("gpu", 'gpus[0].vendor == "nvidia"', { qualifiers: { hardware: [{ system: { family } }] } });
    await hasMembers("gpu", [fitting]);
    const { message } = findCondition((await statusOf("gpu"))?.conditions, "Evaluated") ?? {};
    expect(message).toMatch(new RegExp(`fails for Server ${plain.uuid}, .*out of bounds`));
    expect(message).not.toContain(elsewhere.uuid);

    const claim = await site.claim({ serverClassRef: { name: "gpu" } });
    expect((await site.claimReaches(claim, "Provisioned")).status?.serverName).toBe(fitting.uuid);
    await site.edit(plain, { spec: { cordoned: true } });
    await eventually(async () => expect((await statusOf("gpu"))?.conditions).toBeUndefined());
  });

  test.concurrent.each([
    ["memory.gib >=", "line 1, column 14"],
    ["memory.size > 1", "There is no field size"],
    ['cpu.cores == "8"', "int == string"],
    ["size(disks)", "true or false"],
  ])("%s is refused at apply", async (expression, fault) => {
    await expect(createClass("refused", expression)).rejects.toThrow(
      new RegExp(`spec.qualifiers.expression.*${fault}`),
    );
  });

  test.concurrent("survives a manifest that replaces the class through v1alpha1", async () => {
    const { metadata } = await createClass("older", "tpm.present && false");
    await eventually(async () => {
      const { resourceVersion } = (await site.kube.get(serverClasses, "older"))?.metadata ?? metadata;
      const older = {
        apiVersion: "metal.sidero.dev/v1alpha1",
        kind: "ServerClass",
        metadata: { name: "older", resourceVersion },
      };
      const spec = { selector: { matchLabels: { rack: "7" } } };
      await site.stack.kubernetes.run(["replace", "-f", "-"], JSON.stringify({ ...older, spec }));
    });
    expect((await site.kube.get(serverClasses, "older"))?.spec).toEqual({
      selector: { matchLabels: { rack: "7" } },
      qualifiers: { expression: "tpm.present && false" },
    });
  });
});

describe("a rule", () => {
  test.concurrent("accepts a blank machine, which is switched off only once its switch has spoken", async () => {
    const machine = await boot({ ...trusted, bmc: "ipmi", lldpEveryMs: 3000, agentTiming: { lldpMs: 600_000 } });
    await site.reaches(machine, "Available");
    await hasFacts(machine, { switch: "sim-switch" });
    await eventually(async () => expect(await timelineOf(machine)).toContain("By the rule trusted."));
  });

  test.concurrent.each([
    ["at once", trusted],
    ["by its switch, later", { cables: [cable("rack7-a")], lldpEveryMs: 1500, agentTiming: { lldpMs: 600_000 } }],
  ])("that accepts a machine %s does not get its data wiped", async (_, options) => {
    const machine = await boot(options, { withData: true });
    expect((await site.reaches(machine, "Held")).spec.accepted).toBe(true);
    expect((await evidenceOf(machine)).writes).toEqual([0]);
  });

  test.concurrent("accepts a blank machine by its switch, but not its twin", async () => {
    const options = { ...trusted, uuid: randomUUID(), cables: [cable("rack7-b")], lldpEveryMs: 1000 };
    const first = await boot({ ...options, system: {} });
    await site.reaches(first, "Available");
    expect(await isBlank(first)).toBe(true);
    await eventually(async () => expect(await timelineOf(first)).toContain("By the rule rack-7."));

    for (const twin of await Promise.all([boot(options), boot({ ...options, system: {} })])) {
      await hasFacts(twin, { switch: "rack7-b" });
      expect((await site.server(twin)).spec.accepted).toBe(false);
    }
  });

  test.concurrent("does not undo an operator who took the acceptance back", async () => {
    const machine = await boot({ ...trusted, cables: [] }, { withData: true });
    await site.reaches(machine, "Held");
    await site.edit(machine, { spec: { accepted: false } });
    await bootAgain(machine);
    machine.quirks.cables = [cable("rack7-c")];
    await hasFacts(machine, { switch: "rack7-c" });
    expect((await site.server(machine)).spec.accepted).toBe(false);
  });

  test.concurrent(
    "accepts the stock agent's machine, which is not told to wipe what nobody has looked at",
    async () => {
      const uuid = randomUUID();
      const transport = createGrpcTransport({
        baseUrl: `http://${site.stack.addresses.http}`,
        idleConnectionTimeoutMs: 100,
      });
      const hardware = { system: { uuid, productName: "Trusted" }, network: { interfaces: [{ mac: randomMac() }] } };
      expect(await createClient(legacy.Agent, transport).createServer({ hardware })).toMatchObject({ wipe: false });
      expect(await site.kube.get(servers, uuid)).toMatchObject({
        metadata: { labels: { "hardware.ingot.dev/model": "Trusted" } },
        spec: { accepted: true },
      });
    },
  );

  test.concurrent("that fails for a machine does not accept it, and its timeline says so", async () => {
    const machine = await site.discovered({ bmc: "none", system: { family: "Odd" } });
    await eventually(async () => expect(await timelineOf(machine)).toMatch(/rule broken failed: .*out of bounds/));
  });
});

test("an invalid expression that was stored past the webhook is shown on the class and on its claims", async () => {
  await site.stack.services.controller.stop();
  await createClass("mistyped", "memory.gb > 1");
  await site.stack.services.controller.start();
  await eventually(async () =>
    expect(await statusOf("mistyped")).toMatchObject({
      serversAvailable: [],
      conditions: [{ type: "Ready", reason: "InvalidExpression", message: expect.stringContaining("column 8") }],
    }),
  );
  await site.claimReaches(await site.claim({ serverClassRef: { name: "mistyped" } }), "Pending", "ClassInvalid");
});

test("an invalid rule stops agent-api from starting, with its name and position", async () => {
  const service = site.stack.services["agent-api"];
  await service.stop();
  const bad = JSON.stringify({ good: "true", big: "cpu.cores > 1 &&\nmemory.gb > 1" });
  await expect(service.start({ "auto-accept-rules": bad })).rejects.toThrow(
    "rule 2 (big), line 2, column 8: There is no field gb",
  );
});
