import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { serverClaims, servers, type Server } from "@ingot/api";
import { findCondition, leases, ownerOf } from "@ingot/kube";
import { macsOf, uuidKey, uuidKeyOf } from "@ingot/lifecycle";
import { eventually } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { expectUntouched } from "../src/site/expectations.ts";
import { evidenceOf, isBlank, isIn, polledAgain, powerLogOf, Site, writesOf } from "../src/site/index.ts";

type Options = Parameters<Site["rack"]>[0];
type Bmc = Server["spec"]["bmc"];

const password = "correct-horse";
let site: Site;

// To validate, kubectl would fetch and parse the whole OpenAPI document each time.
const create = (object: object) =>
  site.stack.kubernetes.run(["create", "--validate=false", "-f", "-"], JSON.stringify(object));
const patch = (name: string, spec: object) =>
  site.kubectl("patch", "server", name, "--type=merge", "-p", JSON.stringify({ spec }));
const get = (name: string) => site.kube.get(servers, name);
const from = (name: string, key: string) => ({ secretKeyRef: { namespace: "default", name, key } });
const secret = (name: string, stringData: object) =>
  create({ apiVersion: "v1", kind: "Secret", metadata: { namespace: "default", name }, stringData });

beforeAll(async () => {
  site = await Site.open({
    audit: true,
    set: { "power-service": { "shutdown-timeout": "2s", "power-poll-interval": "500ms" } },
  });
  await secret("login", { user: "admin", pass: password });
});
afterAll(() => site[Symbol.asyncDispose]());

const redfish = (quirks: Options["redfishOptions"] = {}, options: Options = {}): Options => ({
  ...options,
  bmc: "redfish",
  redfishOptions: { password, ...quirks },
});
const ipmi = (quirks: Options["bmcOptions"] = {}, options: Options = {}): Options => ({
  ...options,
  bmcOptions: { users: [{ name: "admin", password }], ...quirks },
});

function bmcOf({ redfish, bmc }: Machine): Bmc {
  const login = { userFrom: from("login", "user"), passFrom: from("login", "pass") };
  if (!redfish) return { ...login, endpoint: bmc.host, port: bmc.port };
  return { ...login, interface: "redfish", endpoint: redfish.endpoint, tls: { fingerprint: redfish.fingerprint } };
}

/** It says nothing of the machine. */
const newName = () => `rack-${randomUUID().slice(0, 8)}`;

async function declare(machine: Machine, spec: Partial<Server["spec"]> = {}, name = newName()): Promise<string> {
  const bmc = { ...bmcOf(machine), ...spec.bmc };
  await create({ apiVersion: "metal.sidero.dev/v1alpha2", kind: "Server", metadata: { name }, spec: { ...spec, bmc } });
  return name;
}

const shows = (name: string, expected: object) =>
  eventually(async () => {
    const server = await get(name);
    expect(server).toMatchObject({ ...expected });
    return server;
  });

/** Returns the message that goes with the reason. */
const says = (name: string, reason: string) =>
  eventually(async () => {
    const ready = findCondition((await get(name)).status?.conditions, "Ready");
    expect(`${ready?.reason}: ${ready?.message}`).toMatch(new RegExp(`^${reason}: `));
    return ready.message;
  });

const inspected = (name: string) =>
  shows(name, { spec: { hardware: { fromBmc: expect.any(String) } }, status: { outOfBand: {} } });

async function serversOf(machine: Machine): Promise<string[]> {
  const all = await site.kube.list(servers);
  return all.filter((server) => uuidKeyOf(server) === uuidKey(machine.uuid)).map(({ metadata }) => metadata.name);
}

async function free(options: Options, spec: Partial<Server["spec"]> = {}) {
  const machine = await site.rack(options);
  const name = await declare(machine, { accepted: true, ...spec });
  await says(name, "Clean");
  return { machine, name };
}

async function inUse(options: Options) {
  const { machine, name } = await free(options);
  const claim = await site.claim({ serverRef: { name } });
  await site.runs(machine, claim);
  return { machine, name, claim };
}

/** Resolves once the controller has granted or refused the action. */
async function request(name: string, action: string, override?: string): Promise<void> {
  const before = (await get(name)).status.lastAction;
  const code = override ? [`ingot.dev/override=${override}`] : [];
  await site.kubectl("annotate", "server", name, `ingot.dev/action=${action}`, ...code);
  await eventually(async () => expect((await get(name)).status.lastAction?.time).not.toBe(before?.time));
}

async function ask(name: string, action: string, override?: string) {
  await request(name, action, override);
  const { status } = await shows(name, { status: { lastAction: { state: expect.not.stringMatching("Pending") } } });
  return status.lastAction;
}

const codeOf = (name: string) => site.kubectl("get", "server", name, "-o", "jsonpath={.status.overrideCode}");
const done = { state: "Done" };
const ended = (state: string, message: string) => ({ state, message: expect.stringContaining(message) });

/** Gives what has happened to the power since it last did so. */
function powerWatch(machine: Machine): () => string[] {
  let seen = machine.powerLog.length;
  return () => powerLogOf(machine).slice(seen, (seen = machine.powerLog.length));
}

async function askForWipe(name: string): Promise<void> {
  await site.kubectl("annotate", "server", name, `ingot.dev/wipe=${(await get(name)).status.wipeCode ?? "w"}`);
}

const wipedFor = (name: string, cause: string) => shows(name, { status: { phase: "Available", lastWipe: { cause } } });

/** Spares the later tests the polling of the earlier ones' machines. */
async function forgetBmcs(): Promise<void> {
  const managed = (await site.kube.list(servers)).filter(({ spec }) => spec.bmc);
  await Promise.all(managed.map((server) => site.kube.patch(servers, server, { spec: { bmc: null } })));
}

const drivers = [
  ["Redfish", redfish],
  ["IPMI", ipmi],
] as const;

describe("actions", () => {
  afterAll(forgetBmcs);

  test.concurrent.each(drivers)("on a server in use, by %s", async (_, driver) => {
    const { machine, name } = await inUse(driver());
    const before = await evidenceOf(machine);
    const power = powerWatch(machine);

    for (const action of ["power-off", "shutdown", "reboot"]) {
      expect(await ask(name, action)).toMatchObject(ended("Refused", "ingot.dev/override="));
    }
    await askForWipe(name);
    await eventually(async () => expect((await site.eventsOf(await get(name))).join()).toContain("wipe was refused"));

    const { hardware } = (await get(name)).spec;
    await site.kube.patchStatus(servers, name, { outOfBand: null });
    expect(await ask(name, "inspect")).toMatchObject(done);
    const { spec, status } = await get(name);
    expect(status.outOfBand).toMatchObject({
      time: expect.any(String),
      hardware: { system: { serialNumber: hardware.system.serialNumber }, firmware: { bmcVersion: "1.00" } },
    });
    expect(spec.hardware).toEqual(hardware);
    await expectUntouched(machine, before);

    expect([await ask(name, "locator-on"), machine.locator]).toMatchObject([done, true]);
    const code = await codeOf(name);
    expect([await ask(name, "shutdown", code), power()]).toMatchObject([done, ["off by shutdown"]]);
    await says(name, "PoweredOffByRequest");
    expect([await ask(name, "locator-off"), machine.locator]).toMatchObject([done, false]);
    await polledAgain(machine);
    expect(power()).toEqual([]);

    expect([await ask(name, "power-on"), power()]).toMatchObject([done, ["on by bmc"]]);
    await isIn(machine, "running");
    expect(await ask(name, "reboot", code)).toMatchObject({ state: "Refused" });
    expect([await ask(name, "reboot", await codeOf(name)), power()]).toMatchObject([done, ["off by bmc", "on by bmc"]]);
    await isIn(machine, "running");

    expect(await ask(name, "power-off", await codeOf(name))).toMatchObject(done);
    await polledAgain(machine);
    expect(power()).toEqual(["off by bmc"]);
    await ask(name, "power-on");
    await says(name, "Installed");
    await isIn(machine, "running");
    expect(await evidenceOf(machine)).toMatchObject({ digests: before.digests, writes: before.writes });
  });

  test.concurrent("on a free server", async () => {
    const { machine, name } = await free(redfish());
    const power = powerWatch(machine);

    expect([await ask(name, "power-on"), power()]).toMatchObject([done, ["on by bmc"]]);
    await says(name, "PoweredOnByRequest");
    expect([await ask(name, "reboot"), power()]).toMatchObject([done, ["off by bmc", "on by bmc"]]);
    await isIn(machine, "agent");
    expect([await ask(name, "shutdown"), power()]).toMatchObject([done, ["off by shutdown"]]);
    await says(name, "Clean");
    await ask(name, "power-on");
    await says(name, "PoweredOnByRequest");
    expect([await ask(name, "power-off"), power()]).toMatchObject([done, ["on by bmc", "off by bmc"]]);
    await says(name, "Clean");

    expect([await ask(name, "locator-on"), machine.locator]).toMatchObject([done, true]);
    expect([await ask(name, "locator-off"), machine.locator, power()]).toMatchObject([done, false, []]);

    await machine.changeHardware({ memory: [{}, {}, {}] });
    expect(await ask(name, "inspect")).toMatchObject(done);
    await shows(name, { spec: { hardware: { memory: { moduleCount: 3 } } } });
    await says(name, "Clean");
    expect(power()).toEqual(["on by bmc", "off by bmc"]);

    await machine.disks[0].installSystem("stray");
    const { writes } = machine.disks[0];
    await askForWipe(name);
    await wipedFor(name, "Requested");
    expect(machine.disks[0].writes).toBeGreaterThan(writes);
    expect(await isBlank(machine)).toBe(true);
  });

  test.concurrent("an unaccepted server is only inspected", async () => {
    const machine = await site.running(redfish());
    const before = await evidenceOf(machine);
    const name = await declare(machine);
    await inspected(name);
    for (const action of ["power-on", "power-off", "shutdown", "reboot", "locator-on"]) {
      expect(await ask(name, action)).toMatchObject(ended("Refused", "not accepted"));
    }
    await askForWipe(name);
    await eventually(async () => expect((await site.eventsOf(await get(name))).join()).toContain("wipe was refused"));
    expect(await ask(name, "inspect")).toMatchObject(done);
    await expectUntouched(machine, before);
  });

  test.concurrent("what the BMC or the system will not do fails the action, and nothing else", async () => {
    const machine = await site.running(redfish({ locatorOn: "nowhere" }, { ignoresShutdown: true }));
    const name = await declare(machine, { accepted: true });
    await shows(name, { status: { powerControl: { done: 1 } } });
    const power = powerWatch(machine);

    expect(await ask(name, "locator-on")).toMatchObject({ state: "Failed" });
    expect((await get(name)).status.powerControl).toEqual({
      done: expect.any(Number),
      failed: { number: 2, reason: "Unsupported", message: expect.any(String) },
    });
    expect(await ask(name, "shutdown", await codeOf(name))).toMatchObject(ended("Failed", "power-off"));
    await polledAgain(machine);
    expect([machine.state, power()]).toEqual(["running", []]);

    machine.quirks.ignoresShutdown = false;
    machine.redfish.quirks.ignorePowerCommands = 1;
    expect([await ask(name, "shutdown", await codeOf(name)), power()]).toMatchObject([done, ["off by shutdown"]]);
  });
});

describe("Redfish", () => {
  afterAll(forgetBmcs);

  test.concurrent("a whole life, under a CA from a Secret, on one of several Systems", async () => {
    const machine = await site.rack(redfish({ otherSystems: ["baseboard", "node"], uuid: "swapped" }));
    const { host, port, ca, logins } = machine.redfish;
    await secret("rack-ca", { "ca.crt": ca });
    machine.powerOn();
    const { name } = (await site.reaches(machine, "Discovered")).metadata;
    const bmc = { ...bmcOf(machine), endpoint: host, port, tls: { caFrom: from("rack-ca", "ca.crt") } };
    await patch(name, { bmc, accepted: true });
    await wipedFor(name, "Accepted");
    const claim = await site.claim({ serverRef: { name } });
    await site.runs(machine, claim);
    await site.kubectl("delete", "serverclaim", claim.metadata.name);
    await wipedFor(name, "Released");

    expect(powerLogOf(machine).filter((entry) => entry.endsWith("bmc"))).toEqual(
      ["off", "on", "off", "on", "off"].map((action) => `${action} by bmc`),
    );
    expect(logins).toEqual([{ outcome: "accepted" }]);
    // It was discovered, so nothing is left for its BMC to tell.
    expect((await get(name)).status.outOfBand).toBeUndefined();
    expect(await writesOf(site.stack)).not.toContain(`ingot-power-service patch servers ${name} 200`);

    await site.kubectl("delete", "server", name);
    await eventually(() => expect(machine.redfish.openSessions()).toBe(0));
  });

  test.concurrent("each mistake shows on the Server with its remedy", async () => {
    const machine = await site.rack(redfish({ otherSystems: ["node"], lockAfterBadLogins: 2 }));
    const { endpoint, logins } = machine.redfish;
    const tls = (way: object) => ({ tls: { fingerprint: null, caFrom: null, ...way } });
    const name = await declare(machine, { bmc: { interface: undefined, tls: undefined } as Bmc });
    expect(await says(name, "InvalidSettings")).toContain("spec.bmc.interface to redfish");
    await expect(patch(name, { bmc: tls({ insecureSkipVerify: true }) })).rejects.toThrow("set interface to redfish");

    for (const [bmc, reason, remedy] of [
      [{ interface: "Redfish" }, "UnsupportedInterface", "lanplus, lan or redfish"],
      [{ interface: "redfish" }, "CertificateRejected", "fingerprint"],
      [tls({ caFrom: from("login", "ca.crt") }), "CredentialsMissing", "spec.bmc.tls.caFrom"],
      [tls({ fingerprint: "ab".repeat(32) }), "CertificateRejected", "fingerprint"],
      [tls({ caFrom: from("login", "pass") }), "InvalidSettings", "PEM"],
    ] as const) {
      await patch(name, { bmc });
      expect(await says(name, reason)).toContain(remedy);
    }
    expect(logins).toEqual([]);

    await patch(name, { bmc: { ...tls({ insecureSkipVerify: true }), pass: "hunter2" } });
    await says(name, "CredentialsRejected");
    await patch(name, { bmc: { pass: null } });
    const systems = (await says(name, "SystemNotFound")).match(/\/redfish\/v1\/Systems\/[\w-]+/g);
    await patch(name, { bmc: { endpoint: `${endpoint}${systems.at(-1)}` } });
    expect((await inspected(name)).spec.hardware.system.uuid).toBe(machine.uuid);
    expect(logins.filter(({ outcome }) => outcome !== "accepted")).toHaveLength(1);

    const server = await get(name);
    const told = [
      server.status,
      await site.eventsOf(server),
      await readFile(site.stack.services["power-service"].log, "utf8"),
    ];
    expect(JSON.stringify(told)).not.toMatch(new RegExp(`hunter2|${password}`));
  });

  test.concurrent("a boot device and a power command that are accepted and forgotten are sent again", async () => {
    const machine = await site.rack(redfish({ ignoreBootCommands: 1, ignorePowerCommands: 1 }, { bootFirst: "disk" }));
    await machine.disks[0].installSystem("precious");
    await says(await declare(machine, { accepted: true }), "DataFound");
    expect(machine.redfish.quirks).toMatchObject({ ignoreBootCommands: 0, ignorePowerCommands: 0 });
    expect(powerLogOf(machine).filter((entry) => entry.endsWith("bmc"))).toEqual(["on by bmc"]);
  });

  test.concurrent("power that is changing is waited for, with no second command", async () => {
    const machine = await site.rack(redfish({ powerChangeMs: Infinity }));
    const name = await declare(machine, { accepted: true });
    const resets = () => machine.redfish.requests.filter((line) => /^POST .*Reset$/.test(line));
    await eventually(() => expect(resets()).toHaveLength(1));
    // Together these outlast the wait after which an ignored command is repeated.
    await polledAgain(machine);
    await polledAgain(machine);
    const { status } = await get(name);
    expect([resets().length, status.power, status.powerControl]).toEqual([1, "off", undefined]);
    machine.redfish.quirks.powerChangeMs = 0;
    await says(name, "Clean");
  });

  test.concurrent("BMCs that hang delay no other, and their Servers can be deleted", async () => {
    const dead = await Promise.all(Array.from({ length: 4 }, () => site.rack(redfish({ dead: true }))));
    const names = await Promise.all(dead.map((machine) => declare(machine, { accepted: true })));
    await eventually(() => expect(dead.map(({ redfish }) => redfish.requests.length)).not.toContain(0));
    await inspected(await declare(await site.rack(redfish())));
    // Each is still being waited for.
    for (const name of names) expect((await get(name)).status?.powerControl).toBeUndefined();
    await site.kubectl("delete", "server", ...names);
  });

  test.concurrent("a server in use is released and deleted with its BMC dead and its Secret lost", async () => {
    const { machine, name, claim } = await inUse(redfish());
    const before = await evidenceOf(machine);
    machine.redfish.quirks.dead = true;
    await patch(name, { bmc: { passFrom: from("lost", "pass") } });
    await site.kubectl("delete", "serverclaim", claim.metadata.name);
    await site.kubectl("delete", "server", name);
    expect([await site.kube.get(serverClaims, claim), await get(name)]).toEqual([undefined, undefined]);
    expect(await evidenceOf(machine)).toEqual(before);
  });
});

describe("a Server that has only a BMC", () => {
  afterAll(forgetBmcs);

  test.concurrent.each(drivers)(
    "is only read until it is accepted, then held for its data, by %s",
    async (_, driver) => {
      const machine = await site.rack(driver());
      await machine.disks[0].installSystem("precious");
      const before = await evidenceOf(machine);
      const name = await declare(machine);
      const { metadata, spec } = await inspected(name);
      expect(spec).toMatchObject({ accepted: false, hardware: { system: { productName: "Simulated Server" } } });
      expect(metadata.labels).toMatchObject({ "hardware.ingot.dev/model": "Simulated-Server" });
      if (machine.redfish) {
        expect(macsOf(await get(name))).toEqual(machine.macs);
        expect(metadata.labels).toMatchObject({ "hardware.ingot.dev/disks": "1", "hardware.ingot.dev/sockets": "1" });
      }
      await says(name, "NotAccepted");
      await expectUntouched(machine, before);

      await patch(name, { accepted: true });
      await says(name, "DataFound");
      await isIn(machine, "running");
      expect(await serversOf(machine)).toEqual([name]);
      const { hardware } = (await get(name)).spec;
      expect([hardware.fromBmc, hardware.storage.devices[0].deviceName]).toEqual([undefined, expect.any(String)]);
      expect(await evidenceOf(machine)).toMatchObject({ digests: before.digests, writes: before.writes });
    },
  );

  test.concurrent.each([
    ["lists only a NIC that it does not boot from", redfish({ listsNic: (index) => index === 1, uuid: "swapped" })],
    ["lists only its own NICs", redfish({ listsNic: () => false, listsBmcNics: true, listsParts: false })],
    ["sends its GUID backwards", ipmi({ guidOrder: "ipmi" }, { uuid: "4c4c4544-0039-3010-8048-b7c04f384432" })],
  ])("and arrives accepted is matched to its machine, though the BMC %s", async (_, options) => {
    const { machine, name } = await free(options);
    expect(await serversOf(machine)).toEqual([name]);
    expect((await get(name)).status.lastWipe.cause).toBe("FoundBlank");
    expect(powerLogOf(machine)).toEqual(["on by bmc", "off by bmc"]);
  });

  test.concurrent("is told from its twin by MAC", async () => {
    const uuid = randomUUID();
    for (const { machine, name } of await Promise.all([1, 2].map(() => free(redfish({}, { uuid }))))) {
      expect(macsOf(await get(name))).toEqual(machine.macs);
      expect(await serversOf(machine)).toHaveLength(2);
    }
  });

  test.concurrent.each([
    ["Redfish", redfish({ uuid: "none" })],
    ["IPMI", ipmi({ guidOrder: "none" })],
  ])("is not started until it has an identity, by %s", async (_, options) => {
    const machine = await site.rack(options);
    const before = await evidenceOf(machine);
    const name = await declare(machine, { accepted: true });
    expect(await says(name, "NoIdentity")).toContain("spec.hardware.system.uuid");
    expect(await ask(name, "power-on")).toMatchObject(ended("Failed", "spec.hardware.system.uuid"));
    await expectUntouched(machine, before);

    await patch(name, { hardware: { system: { uuid: machine.uuid } } });
    await says(name, "Clean");
    expect((await get(name)).status.outOfBand?.error).toBeUndefined();
  });

  test.concurrent("cannot take over or switch another Server's machine", async () => {
    const { machine, name: owner } = await inUse(redfish());
    const before = await evidenceOf(machine);
    const name = await declare(machine, { accepted: true });
    expect(await says(name, "IdentityTaken")).toContain(`Server ${owner}`);
    expect(await ask(name, "power-off", await codeOf(name))).toMatchObject(ended("Failed", owner));
    await expectUntouched(machine, before);
    expect(await serversOf(machine)).toEqual([owner]);
  });

  test.concurrent(
    "gives its identity up to a Server that was written for the machine, or for another BMC's",
    async () => {
      const [machine, other] = await Promise.all([site.rack(redfish()), site.rack(redfish())]);
      const name = await declare(machine);
      await inspected(name);
      const written = await declare(machine, { hardware: { system: { uuid: machine.uuid } } });
      await says(name, "IdentityTaken");
      expect([await serversOf(machine), (await get(name)).metadata.labels]).toEqual([[written], undefined]);

      await site.kubectl("delete", "server", written);
      await inspected(name);
      await patch(name, { bmc: bmcOf(other) });
      await shows(name, { spec: { hardware: { system: { uuid: other.uuid } } } });
      await says(name, "NotAccepted");
    },
  );
});

describe("power-service", () => {
  test("writes nothing while it asks BMCs again and learns nothing", async () => {
    const machine = await site.rack(ipmi({ guidOrder: "none" }));
    const name = await declare(machine);
    await says(name, "NoIdentity");
    const writes = async () => (await writesOf(site.stack)).filter((line) => line.includes(` ${name} `));
    await polledAgain(machine);
    const before = await writes();
    await polledAgain(machine);
    expect(await writes()).toEqual(before);
  });

  test("hands a session back when the BMC moves and when it stops, and no shutdown holds up a power-off", async () => {
    const members = async () =>
      (await site.kube.list(leases, { namespace: site.stack.namespace }))
        .map(({ metadata }) => metadata.name)
        .filter((name) => name.startsWith("ingot-power-service"));
    const first = site.stack.services["power-service"];
    const [seat] = await members();
    await first.stop();
    const second = await site.stack.addReplica("power-service");
    await eventually(async () => expect(await members()).toHaveLength(1));
    const both = [seat, ...(await members())].sort();
    let name = newName();
    while (ownerOf(name, both) !== seat) name = newName();

    const machine = await site.running(redfish({}, { ignoresShutdown: true }));
    const bmc = machine.redfish;
    await declare(machine, { accepted: true }, name);
    await shows(name, { status: { powerControl: { done: 1 } } });
    const logins = bmc.logins.length;
    await first.start({ "shutdown-timeout": "1h" });
    await eventually(() => expect([bmc.logins.length, bmc.openSessions()]).toEqual([logins + 1, 1]));

    const power = powerWatch(machine);
    await request(name, "shutdown", await codeOf(name));
    await eventually(() => expect(bmc.requests.join()).toMatch(/POST [^,]*Reset/));
    await polledAgain(machine);
    expect([(await get(name)).status.lastAction.state, power()]).toEqual(["Pending", []]);
    expect([await ask(name, "power-off", await codeOf(name)), power()]).toMatchObject([done, ["off by bmc"]]);

    await second.stop();
    expect(bmc.openSessions()).toBe(1);
    await first.stop();
    expect(bmc.openSessions()).toBe(0);
  });
});
