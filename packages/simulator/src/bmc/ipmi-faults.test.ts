import { createSocket } from "node:dgram";
import { ipmi } from "@ingot/bmc";
import { eventually } from "@ingot/local-cluster";
import { afterEach, describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { emptyChassis, nameplate } from "./chassis.fixture.ts";
import { startSimulatedBmc, type BmcQuirks, type SimulatedBmcOptions } from "./index.ts";

const account = { user: "admin", password: "correct-horse" };
const users = [{ name: account.user, password: account.password }];
// The BMC shares this process's event loop, so a busy machine delays its answers and our timers alike.
const hasty = { retransmitMs: 100 };
let cleanUp = new AsyncDisposableStack();

afterEach(async () => {
  await cleanUp.disposeAsync();
  cleanUp = new AsyncDisposableStack();
});

async function start(options: Partial<SimulatedBmcOptions> = {}) {
  const chassis = emptyChassis();
  const bmc = cleanUp.use(await startSimulatedBmc({ chassis, users, ...options }));
  const connect = (settings: Partial<Parameters<typeof ipmi>[0]> = {}) =>
    cleanUp.use(ipmi({ host: bmc.host, port: bmc.port, ...account, retransmitMs: 10_000, ...settings }));
  const count = (name: string) => bmc.commands.filter((command) => command.name === name).length;
  return { chassis, bmc, connect, count };
}

function dropOnce(direction: string, name: string): BmcQuirks["dropPacket"] {
  let dropped = false;
  return (packet) => !dropped && (dropped = packet.direction === direction && packet.command === name);
}

describe("cipher suites", () => {
  test("17 is preferred, the one that worked is remembered, and a firmware change is followed", async () => {
    const { bmc, connect } = await start();
    const client = connect({ idleMs: 1 });
    for (const offered of [[17, 3], [3], [17, 3], [17]] as const) {
      bmc.quirks.cipherSuites = [...offered];
      await client.power();
      await eventually(() => expect(bmc.openSessions()).toBe(0));
    }
    expect(bmc.logins.map(({ cipherSuite }) => cipherSuite)).toEqual([17, 3, 3, 17]);
  });

  test("a pinned suite is the only one tried", async () => {
    const { bmc, connect } = await start({ cipherSuites: [3] });
    await expect(connect({ cipherSuite: 17 }).power()).rejects.toMatchObject({ reason: "NoCipherSuite" });
    expect(bmc.logins).toEqual([]);
  });

  test("a BMC that meets 17 with silence is offered 3", async () => {
    let handshakes = 0;
    const { bmc, connect } = await start({ dropPacket: ({ command }) => !command && ++handshakes <= 4 });
    expect(await connect(hasty).power()).toBe("off");
    expect(bmc.logins).toMatchObject([{ cipherSuite: 3 }]);
  });
});

describe("logins", () => {
  test("a wrong password is tried once, so the account does not lock, and it holds no slot", async () => {
    const { bmc, connect } = await start({ lockAfterBadLogins: 2, sessionSlots: 1 });
    const client = connect({ password: "hunter2" });
    for (let call = 0; call < 5; call++) {
      const error = await client.power().catch((error) => error);
      expect(error).toMatchObject({ reason: "CredentialsRejected", transient: false });
      expect(error.stack).not.toContain("hunter2");
    }
    expect(await connect().power()).toBe("off");
    expect(bmc.logins.map(({ outcome }) => outcome)).toEqual(["wrong password", "accepted"]);
  });

  test("a locked account is refused with the right password", async () => {
    const { connect } = await start({ lockAfterBadLogins: 1 });
    await expect(connect({ password: "wrong" }).power()).rejects.toThrow("rejected the login");
    await expect(connect().power()).rejects.toThrow("unlock the account");
  });

  test("a user who is no administrator is told so", async () => {
    const { connect } = await start({ users: [{ name: account.user, password: account.password, privilege: 2 }] });
    await expect(connect().power()).rejects.toMatchObject({ reason: "InsufficientPrivilege" });
  });

  test.each([
    [{ host: "https://127.0.0.1" }, "address"],
    [{ host: "127.0.0.1:623" }, "address"],
    [{ host: "" }, "address"],
    [{ port: 65_536 }, "port"],
    [{ user: "u".repeat(17) }, "user name"],
    [{ password: "p".repeat(21) }, "password"],
    [{ cipherSuite: 0 as 3 }, "cipher suite"],
  ])("%j is refused before anything is sent", async (settings, name) => {
    const { connect } = await start();
    expect(() => connect(settings)).toThrow(`The BMC's ${name} cannot be used.`);
  });
});

describe("sessions", () => {
  test("one serves every call, and is closed at the end", async () => {
    const { bmc, connect } = await start({ sessionSlots: 1 });
    const client = connect();
    await Promise.all(Array.from({ length: 100 }, (_, n) => (n % 2 ? client.power() : client.setPower("on"))));
    await client[Symbol.asyncDispose]();
    expect([bmc.logins.length, bmc.openSessions()]).toEqual([1, 0]);
  });

  test("hanging up gives the slot back, and the next call opens another", async () => {
    const { bmc, connect } = await start({ sessionSlots: 1 });
    const client = connect({ idleMs: 3_600_000 });
    await client.power();
    client.hangUp?.();
    expect([await client.power(), bmc.logins.length]).toEqual(["off", 2]);
  });

  test("a BMC with no free slot is Busy until there is one", async () => {
    const { connect } = await start({ sessionSlots: 1 });
    const [first, second] = [connect(), connect()];
    await first.power();
    await expect(second.power()).rejects.toMatchObject({ reason: "Busy", transient: true });
    await first[Symbol.asyncDispose]();
    expect(await second.power()).toBe("off");
  });

  test.each(["power", "setPower"] as const)("%s opens a new one when the BMC has forgotten it", async (call) => {
    const { bmc, connect } = await start();
    const client = connect(hasty);
    await client.power();
    bmc.reset();
    await client[call]("on");
    expect(bmc.logins).toHaveLength(2);
  });

  test.each([2, 3])("a login that loses every answer from step %i on holds no slot", async (step) => {
    let replies = 0;
    const { bmc, connect } = await start({
      dropPacket: ({ direction, command }) => direction === "reply" && !command && ++replies >= step,
    });
    await expect(connect(hasty).power()).rejects.toMatchObject({ reason: "Unreachable" });
    await eventually(() => expect(bmc.openSessions()).toBe(0), { timeout: 20_000 });
  });

  test("closing in the middle of a call still closes the session", async () => {
    const { bmc, connect, count } = await start({
      dropPacket: ({ direction, command }) => direction === "reply" && command === "power status",
    });
    const client = connect();
    const call = client.power().catch((error) => error.reason);
    await eventually(() => expect(count("power status")).toBe(1));
    await client[Symbol.asyncDispose]();
    expect(await call).toBe("Closed");
    await eventually(() => expect(bmc.openSessions()).toBe(0), { timeout: 20_000 });
  });
});

describe("a lossy network", () => {
  test.each([false, true])("a command sent twice acts once (BMC refuses the copy: %s)", async (refuses) => {
    const dropPacket = dropOnce("reply", "power on");
    const { chassis, connect, count } = await start({ dropPacket, refusesRedundantPower: refuses });
    await connect(hasty).setPower("on");
    expect(count("power on")).toBeGreaterThan(1);
    expect(chassis.log).toEqual(["on"]);
  });

  test("after a retransmitted command the session is closed, so a late copy is void", async () => {
    const { bmc, connect } = await start({ dropPacket: dropOnce("request", "power off") });
    await connect(hasty).setPower("off");
    expect(bmc.openSessions()).toBe(0);
  });

  test("an unanswered command is not carried over to a new session", async () => {
    const { bmc, connect } = await start({ dropPacket: ({ command }) => command === "power on" });
    const client = connect(hasty);
    await client.power();
    await expect(client.setPower("on")).rejects.toMatchObject({ reason: "Unreachable" });
    expect(bmc.logins).toHaveLength(1);
  });

  test("with every seventh packet lost, each command still acts exactly once", async () => {
    let packets = 0;
    const { chassis, connect } = await start({ dropPacket: () => ++packets % 7 === 0 });
    const client = connect(hasty);
    const states = ["on", "off", "on", "off", "on", "off"] as const;
    for (const state of states) {
      await client.setPower(state);
      expect(await client.power()).toBe(state);
    }
    expect(chassis.log).toEqual(states);
  });
});

describe("what not every BMC has", () => {
  test.each([
    ["smbios", nameplate.uuid],
    ["ipmi", nameplate.uuid],
    ["written", "44454c4c-3500-1034-8050-0123456789ab"],
    ["none", undefined],
  ] as const)("a GUID in the order %j reads as %s", async (guidOrder, uuid) => {
    const { connect } = await start({ guidOrder, hasFru: false });
    const found = await connect().inspect();
    expect([found.uuid, found.system, found.firmware]).toEqual([uuid, {}, { bmc: "1.00" }]);
  });

  test("a locator that only takes a time is given one, and a missing one is Unsupported", async () => {
    const { bmc, connect, chassis } = await start({ identify: "timed" });
    const client = connect();
    await client.setLocator(true);
    bmc.quirks.identify = "none";
    await expect(client.setLocator(false)).rejects.toMatchObject({ reason: "Unsupported" });
    expect(chassis.log).toEqual(["lit"]);
  });
});

test("a dead BMC delays no other", async () => {
  const [dead, alive] = await Promise.all([start({ dead: true }), start()]);
  const stuck = dead
    .connect()
    .power()
    .catch(() => "gave up");
  expect(await Promise.race([stuck, alive.connect().power()])).toBe("off");
});

test("the simulated BMC outlives garbage", async () => {
  const { bmc, connect, chassis } = await start();
  await using socket = createSocket("udp4");
  const headers = [
    "",
    "0600ff0700",
    ...["00", "10", "12", "14"].map((type) => `0600ff0706${type}00000000000000000200`),
  ];
  const tails = await fc.sample(fc.uint8Array({ maxLength: 60 }), { seed: 623, numRuns: 100 });
  for (const [index, tail] of tails.entries()) {
    const datagram = Buffer.concat([Buffer.from(headers[index % headers.length], "hex"), tail]);
    await new Promise((resolve) => socket.send(datagram, bmc.port, bmc.host, resolve));
  }
  expect(await connect(hasty).power()).toBe("off");
  expect(chassis.log).toEqual([]);
});
