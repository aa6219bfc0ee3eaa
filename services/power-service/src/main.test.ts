import { annotations, servers, type Server, type ServerStatus } from "@ingot/api";
import { openTimeline } from "@ingot/events";
import { events, secretData, secrets } from "@ingot/kube";
import { eventually, startNats } from "@ingot/local-cluster";
import { Step } from "@ingot/proto";
import { startManagementApi, startSimulatedBmc, type SimulatedBmc, type SimulatedBmcOptions } from "@ingot/simulator";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { chassisThatIs, startRack, type Purpose, type Rack } from "./testing/rack.ts";

const password = "correct-horse";
const cleanUp = new AsyncDisposableStack();
let rack: Rack;

beforeAll(async () => void (rack = cleanUp.use(await startRack())));
afterAll(() => cleanUp.disposeAsync());

/** A Server and a BMC, not yet connected to each other. */
async function machine(
  purpose: Purpose,
  power: "on" | "off",
  { status, ...quirks }: Partial<SimulatedBmcOptions> & { status?: ServerStatus } = {},
) {
  const chassis = chassisThatIs(power);
  const bmc = cleanUp.use(await startSimulatedBmc({ chassis, users: [{ name: "admin", password }], ...quirks }));
  const name = await rack.add(purpose, status);
  const address = { endpoint: bmc.host, port: bmc.port };
  const spec = (more: Partial<Server["spec"]["bmc"]> = {}) => ({
    bmc: { ...address, user: "admin", pass: password, ...more },
  });
  return { name, chassis, bmc, spec };
}

const count = (bmc: SimulatedBmc, command: string) => bmc.commands.filter(({ name }) => name === command).length;
const changes = (bmc: SimulatedBmc) => bmc.commands.filter((command) => command.changes);
const reaches = (name: string, status: object) =>
  eventually(async () => expect(await rack.status(name)).toMatchObject(status));
const finishes = (name: string, power: string, control: object = {}) =>
  eventually(async () => {
    const status = await rack.status(name);
    expect([status.power, status.powerControl]).toEqual([power, { done: 1, ...control }]);
  });
const failsWith = (name: string, reason: string, power = "unknown") =>
  reaches(name, { power, powerControl: { error: { reason } } });

/** Shows that the service has had every chance to do what it must not. */
async function polledAgain(bmc: SimulatedBmc): Promise<void> {
  const before = count(bmc, "power status");
  await eventually(() => expect(count(bmc, "power status")).toBeGreaterThan(before + 3));
}

describe("polling often", () => {
  let service: Awaited<ReturnType<Rack["serve"]>>;
  let natsUrl: string;
  beforeAll(async () => {
    natsUrl = cleanUp.use(await startNats()).url;
    service = cleanUp.use(await rack.serve("--power-poll-interval=200ms", `--nats-url=${natsUrl}`));
  });
  afterAll(async () => {
    await service.stop();
    await rack.clear();
  });

  const stepsOf = async (server: string) => {
    const timeline = openTimeline({ url: natsUrl, source: "test", log: rack.kube.log });
    return (await timeline.read({ server, macs: [] })).map(({ step }) => step);
  };

  // It waits out the service's whole patience, so it runs beside the others.
  test.concurrent("a BMC that never obeys is reported, and the request stays open until it does", async () => {
    const { name, bmc, spec } = await machine("off", "on", { ignorePowerCommands: Infinity });
    await rack.request(name, spec());
    await failsWith(name, "PowerUnchanged", "on");
    expect((await rack.status(name)).powerControl?.done).toBeUndefined();
    bmc.quirks.ignorePowerCommands = 0;
    await finishes(name, "off");
  });

  test.concurrent.each([
    ["off stops a running machine", "off", "on", ["off"], "off", [Step.POWERED_OFF]],
    ["off sends nothing to one that is off", "off", "off", [], "off", []],
    ["on starts a machine from the network", "on", "off", ["pxe", "on"], "on", [Step.POWERED_ON]],
    ["on sends nothing to one that runs", "on", "on", [], "on", []],
    ["cycle restarts a running machine", "cycle", "on", ["pxe", "off", "on"], "on", [Step.POWER_CYCLED]],
    ["cycle starts one that is off", "cycle", "off", ["pxe", "on"], "on", [Step.POWERED_ON]],
    ["read only looks", "read", "off", [], "off", []],
  ] as const)("%s", async (_, action, before, log, after, steps) => {
    const { name, chassis, bmc, spec } = await machine(action, before);
    expect((await rack.request(name, spec()))?.action).toBe(action);
    await finishes(name, after, action === "cycle" ? { claimed: 1 } : {});
    await polledAgain(bmc);
    expect(chassis.log).toEqual(log);
    await eventually(async () => expect(await stepsOf(name)).toEqual(steps));
    expect(await rack.writes(name)).toBe(action === "cycle" ? 2 : 1);
  });

  test.concurrent("a machine that is switched on after its power-off is reported and left running", async () => {
    const { name, chassis, bmc, spec } = await machine("off", "on");
    await rack.request(name, spec());
    await finishes(name, "off");
    chassis.isRunning = true;
    await reaches(name, { power: "on" });
    await polledAgain(bmc);
    expect(chassis.log).toEqual(["off"]);
  });

  test.concurrent.each([
    ["one in use is started again when it is found off", "keep on", ["pxe", "on"], "on"],
    ["one that is not in use stays off", "on", [], "off"],
  ] as const)("%s", async (_, purpose, log, power) => {
    const { name, chassis, bmc, spec } = await machine(purpose, "on");
    await rack.request(name, spec());
    await finishes(name, "on");
    chassis.isRunning = false;
    await polledAgain(bmc);
    await finishes(name, power);
    expect(chassis.log).toEqual(log);
  });

  test.concurrent.each([
    ["on", []],
    ["off", ["pxe", "on"]],
  ] as const)("a cycle that another replica claimed is finished as on (found %s)", async (power, log) => {
    const { name, chassis, spec } = await machine("cycle", power, { status: { powerControl: { claimed: 1 } } });
    await rack.request(name, spec());
    await finishes(name, "on", { claimed: 1 });
    expect(chassis.log).toEqual(log);
  });

  test.concurrent("a command that the BMC accepts and ignores is sent again", async () => {
    const { name, chassis, bmc, spec } = await machine("cycle", "on", { ignorePowerCommands: 1 });
    await rack.request(name, spec());
    await finishes(name, "on", { claimed: 1 });
    expect(count(bmc, "power off")).toBeGreaterThan(1);
    expect(chassis.log.filter((entry) => entry !== "pxe")).toEqual(["off", "on"]);
  });

  const withdrawals = [
    ["unaccepted", { spec: { accepted: false } }],
    ["paused", { metadata: { annotations: { [annotations.paused]: "" } } }],
    ["in doubt", { metadata: { annotations: { "records.ingot.dev/doubt": '{"id":"d1"}' } } }],
  ] as const;

  test.concurrent.each(withdrawals)("a server that becomes %s during the visit gets no command", async (_, patch) => {
    let isHeld = true;
    const { name, bmc, spec } = await machine("off", "on", {
      dropPacket: ({ direction, command }) => isHeld && direction === "reply" && command === "power status",
    });
    await rack.request(name, spec());
    await eventually(() => expect(count(bmc, "power status")).toBeGreaterThan(0));
    await rack.kube.patch(servers, name, patch);
    isHeld = false;
    await reaches(name, { power: "on" });
    await polledAgain(bmc);
    expect(changes(bmc)).toEqual([]);
    expect((await rack.status(name)).powerControl?.done).toBeUndefined();
  });

  test.concurrent("an ignored command is not repeated once the server is paused", async () => {
    let isHeld = true;
    const { name, bmc, spec } = await machine("off", "on", { ignorePowerCommands: Infinity });
    bmc.quirks.dropPacket = ({ command }) => isHeld && command === "power status" && count(bmc, "power off") > 0;
    await rack.request(name, spec());
    await eventually(() => expect(count(bmc, "power off")).toBeGreaterThan(0));
    await rack.kube.patch(servers, name, withdrawals[1][1]);
    const sent = count(bmc, "power off");
    isHeld = false;
    await reaches(name, { power: "on" });
    expect(count(bmc, "power off")).toBe(sent);
  });

  test.concurrent("a request that the rules never made is not carried out", async () => {
    const status = { powerRequest: { number: 1, action: "cycle", purpose: "wipe/w1/0" } } as const;
    const { name, bmc, spec } = await machine("nothing", "on", { status });
    await rack.request(name, spec());
    await polledAgain(bmc);
    expect(changes(bmc)).toEqual([]);
  });

  test.concurrent(
    "a wrong password is tried once, reported without it, and a corrected Secret is noticed",
    async () => {
      const { name, bmc, spec } = await machine("off", "on", { lockAfterBadLogins: 2 });
      const metadata = { namespace: "default", name };
      const from = (key: string) => ({ secretKeyRef: { ...metadata, key } });
      await rack.request(name, spec({ user: "", pass: "", userFrom: from("user"), passFrom: from("pass") }));
      await failsWith(name, "CredentialsMissing");

      await rack.kube.create(secrets, { metadata, data: secretData({ user: "admin", pass: "hunter2" }) });
      await failsWith(name, "CredentialsRejected");
      const told = await eventually(async () => {
        const own = (await rack.kube.list(events)).filter(({ involvedObject }) => involvedObject.name === name);
        expect(own).toMatchObject(Array(2).fill({ type: "Warning", reason: "Server Management", count: 1 }));
        return own;
      });
      await eventually(async () => expect(await stepsOf(name)).toEqual([Step.POWER_FAILED, Step.POWER_FAILED]));
      expect(JSON.stringify([told, await rack.status(name), service.output()])).not.toContain("hunter2");
      const metrics = await service.metrics();
      expect(metrics).toMatch(/^ingot_bmc_errors_total{driver="ipmi",reason="CredentialsRejected"} [1-9]/m);

      await rack.kube.patch(secrets, metadata, { data: secretData({ pass: password }) });
      await finishes(name, "off");
      expect(bmc.logins.filter(({ outcome }) => outcome !== "accepted")).toHaveLength(1);
      expect(await service.metrics()).toMatch(/^ingot_bmc_call_duration_seconds_count{.*operation="off"} [1-9]/m);
    },
  );

  test.concurrent("polls do without the Secret, and a password that changes with it is no error", async () => {
    const { name, bmc, spec } = await machine("nothing", "on");
    const metadata = { namespace: "default", name };
    await rack.kube.create(secrets, { metadata, data: secretData({ pass: password }) });
    await rack.request(name, spec({ pass: "", passFrom: { secretKeyRef: { ...metadata, key: "pass" } } }));
    await reaches(name, { power: "on" });
    await rack.kube.patch(secrets, metadata, { data: secretData({ pass: "sixteen-letters!" }) });
    await polledAgain(bmc);

    await bmc.inBand({ netFn: 6, command: 0x47, data: Uint8Array.of(2, 2, ...Buffer.from("sixteen-letters!")) });
    bmc.reset();
    await polledAgain(bmc);
    expect(bmc.logins.map(({ outcome }) => outcome)).toEqual(["accepted", "wrong password", "accepted"]);
    expect(await rack.writes(name)).toBe(1);
  });

  test.concurrent.each([
    ["a pinned suite that the BMC lacks", { cipherSuite: 17 }, "NoCipherSuite"],
    ["an interface with no driver", { interface: "open" }, "UnsupportedInterface"],
    ["a URL for an address", { endpoint: "https://127.0.0.1" }, "InvalidSettings"],
    [
      "a bad reference",
      { pass: "", passFrom: { secretKeyRef: { namespace: "", name: "", key: "" } } },
      "CredentialsMissing",
    ],
  ] as const)("%s is named in the status", async (_, mistake, reason) => {
    const { name, spec } = await machine("nothing", "on", { cipherSuites: [3] });
    await rack.request(name, spec(mistake));
    await failsWith(name, reason);
  });

  test.concurrent(
    "removing the BMC clears the power and ends the session, and putting it back repeats nothing",
    async () => {
      const { name, chassis, bmc, spec } = await machine("cycle", "on");
      await rack.request(name, spec());
      await finishes(name, "on", { claimed: 1 });
      await rack.kube.patch(servers, name, { spec: { bmc: null } });
      await eventually(async () => expect(await rack.status(name)).not.toHaveProperty("power"));
      expect(bmc.openSessions()).toBe(0);
      await rack.kube.patch(servers, name, { spec: spec() });
      await finishes(name, "on", { claimed: 1 });
      expect(chassis.log).toEqual(["pxe", "off", "on"]);
    },
  );
});

describe("polling seldom", () => {
  const flags = [
    "--power-poll-interval=24h",
    "--enable-leader-election=false",
    "--ipmi-pxe-method=bios",
    "--test-power-simulated-explicit-failure-prob=0.1",
    "--test-power-simulated-silent-failure-prob=0.1",
  ];
  let service: Awaited<ReturnType<Rack["serve"]>>;
  beforeAll(async () => void (service = cleanUp.use(await rack.serve(...flags))));

  test("a new BMC is read at once, unless its wipe is running; servers without one are left alone", async () => {
    const bare = await rack.add("on");
    const [wiping, loginless, other] = await Promise.all([
      machine("off", "on", { status: { phase: "Wiping" } }),
      machine("on", "off"),
      machine("nothing", "on"),
    ]);
    await rack.kube.patch(servers, wiping.name, { spec: wiping.spec() });
    await rack.request(loginless.name, loginless.spec({ pass: "" }));
    await rack.request(other.name, other.spec());
    await reaches(other.name, { power: "on" });
    expect([wiping.bmc.logins, loginless.bmc.logins]).toEqual([[], []]);

    await rack.request(wiping.name, {});
    await finishes(wiping.name, "off");
    await eventually(async () => {
      expect(await Promise.all([wiping.name, loginless.name, bare].map(rack.writes))).toEqual([1, 0, 0]);
    });
  });

  test("the Server's PXE mode beats the flag", async () => {
    for (const [pxeMode, flags] of [
      [undefined, 0x80],
      ["uefi", 0xa0],
    ] as const) {
      const { name, bmc, spec } = await machine("on", "off");
      await rack.request(name, { ...spec(), pxeMode });
      await finishes(name, "on");
      const { data } = await bmc.inBand({ netFn: 0, command: 9, data: Uint8Array.of(5, 0, 0) });
      expect([...data.slice(2)]).toEqual([flags, 4, 0, 0, 0]);
    }
  });

  test("management APIs that fail and lie one time in ten still restart each machine exactly once", async () => {
    const restart = async () => {
      const chassis = chassisThatIs("on");
      const { endpoint } = cleanUp.use(await startManagementApi({ chassis }));
      const name = await rack.add("cycle");
      await rack.request(name, { managementApi: { endpoint } });
      await finishes(name, "on", { claimed: 1 });
      expect(chassis.log.filter((entry) => entry !== "pxe")).toEqual(["off", "on"]);
    };
    await Promise.all(Array.from({ length: 10 }, restart));
    expect(await service.metrics()).toContain('ingot_bmc_errors_total{driver="management-api",reason="CommandFailed"}');
  });

  test("silent BMCs are all waited for at once, and a live one is served meanwhile", async () => {
    const asked = new Set<number>();
    const silent = await Promise.all(
      Array.from({ length: 12 }, (_, index) => machine("off", "on", { dropPacket: () => !!asked.add(index) })),
    );
    const live = await machine("off", "on");
    await Promise.all([...silent, live].map(({ name, spec }) => rack.request(name, spec())));
    await eventually(() => expect([asked.size, live.chassis.log]).toEqual([12, ["off"]]));
    for (const { name } of silent) expect((await rack.status(name)).powerControl).toBeUndefined();

    for (const { bmc } of silent) bmc.quirks.dropPacket = () => false;
    await Promise.all(silent.map(({ name }) => finishes(name, "off")));
  });

  test("a replica killed in the middle of a cycle is followed by one that only powers on", async () => {
    const { name, chassis, bmc, spec } = await machine("cycle", "on", {
      dropPacket: ({ command }) => command === "power on",
    });
    await rack.request(name, spec());
    await eventually(() => expect(chassis.log).toEqual(["pxe", "off"]));
    await service.stop({ grace: 0 });
    bmc.reset();
    bmc.quirks.dropPacket = () => false;

    service = cleanUp.use(await rack.serve(...flags));
    await finishes(name, "on", { claimed: 1 });
    expect(chassis.log).toEqual(["pxe", "off", "pxe", "on"]);

    expect(await service.stop()).toEqual({ code: 0, signal: null });
    expect(bmc.openSessions()).toBe(0);
  });
});
