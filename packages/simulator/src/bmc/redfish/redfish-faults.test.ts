import { once } from "node:events";
import http, { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { redfish, type RedfishOptions } from "@ingot/bmc";
import { eventually } from "@ingot/local-cluster";
import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { emptyChassis, nameplate } from "../chassis.fixture.ts";
import { startRedfishBmc, type SimulatedRedfish, type SimulatedRedfishOptions } from "../index.ts";

type Quirks = Partial<SimulatedRedfishOptions>;

const image = "http://127.0.0.1/secret-ticket/boot.iso";
let cleanUp = new AsyncDisposableStack();

afterEach(async () => {
  await cleanUp.disposeAsync();
  cleanUp = new AsyncDisposableStack();
});

async function start(quirks: Quirks = {}, on = false) {
  const chassis = emptyChassis(on);
  const bmc = cleanUp.use(await startRedfishBmc({ chassis, ...quirks }));
  const { endpoint, user, password, fingerprint } = bmc;
  const connect = (settings: Partial<RedfishOptions> = {}) =>
    cleanUp.use(redfish({ endpoint, user, password, tls: { fingerprint }, timeoutMs: 10_000, ...settings }));
  const changes = () => bmc.commands.filter((command) => command.changes).map(({ name }) => name);
  return { chassis, bmc, connect, changes };
}

/** From the nth such request on, the clock is 50 seconds ahead: past a wait, yet no request times out. */
function skipAheadAt(bmc: SimulatedRedfish, request: RegExp, nth: number): void {
  const real = performance.now.bind(performance);
  const isDue = () => bmc.requests.filter((each) => request.test(each)).length >= nth;
  const spy = jest.spyOn(performance, "now").mockImplementation(() => real() + (isDue() ? 50_000 : 0));
  cleanUp.defer(() => spy.mockRestore());
}

describe("TLS", () => {
  test("the CA, the fingerprint in any spelling, and an explicit skip each let the driver in", async () => {
    const { bmc, connect } = await start();
    const bare = bmc.fingerprint.replaceAll(":", "").toLowerCase();
    for (const tls of [{ ca: bmc.ca }, { fingerprint: bare }, { insecure: true } as const]) {
      expect(await connect({ tls }).power()).toBe("off");
    }
  });

  test("an untrusted certificate is sent nothing, and the error shows its fingerprint", async () => {
    const [{ bmc, connect }, other] = await Promise.all([start(), start()]);
    for (const tls of [undefined, { ca: other.bmc.ca }, { fingerprint: other.bmc.fingerprint }]) {
      await expect(connect({ tls }).power()).rejects.toMatchObject({
        reason: "CertificateRejected",
        transient: false,
        message: expect.stringMatching(`${bmc.fingerprint}.* set tls.fingerprint`),
      });
    }
    expect(bmc.requests).toEqual([]);
  });

  test("another device that takes over the address is not sent the session's token", async () => {
    const { bmc, connect } = await start();
    const client = connect();
    await client.power();
    await bmc[Symbol.asyncDispose]();
    const successor = await start({ port: bmc.port });
    await expect(client.power()).rejects.toMatchObject({ reason: "CertificateRejected" });
    await client[Symbol.asyncDispose]();
    expect(successor.bmc.requests).toEqual([]);
  });

  test("a port that speaks plain HTTP is named as such, and is not fallen back to", async () => {
    const { connect } = await start();
    const plain = cleanUp.use(createServer().listen(0, "127.0.0.1"));
    await once(plain, "listening");
    const endpoint = `127.0.0.1:${(plain.address() as AddressInfo).port}`;
    await expect(connect({ endpoint }).power()).rejects.toThrow("Check that this port speaks HTTPS");
  });

  test("the process's proxy is not used", async () => {
    const [{ connect }, proxy] = await Promise.all([start(), start()]);
    const address = `http://127.0.0.1:${proxy.bmc.port}`;
    cleanUp.defer(http.setGlobalProxyFromEnv({ HTTP_PROXY: address, HTTPS_PROXY: address }));
    expect(await connect().power()).toBe("off");
  });
});

describe("logins", () => {
  test.each([true, false])("a wrong password is tried once (sessions: %s)", async (hasSessions) => {
    const { bmc, connect } = await start({ hasSessions, lockAfterBadLogins: 2 });
    const client = connect({ password: "hunter2" });
    for (let call = 0; call < 5; call++) {
      const error = await client.power().catch((error) => error);
      expect(error).toMatchObject({ reason: "CredentialsRejected", transient: false });
      expect(error.stack).not.toContain("hunter2");
    }
    expect(await connect().power()).toBe("off");
    expect(bmc.logins.filter(({ outcome }) => outcome !== "accepted")).toHaveLength(1);
  });

  test("one session serves every call, one at a time, and is closed at the end", async () => {
    const { bmc, connect } = await start({ sessionSlots: 1, hangsOnOverlap: true, replyDelayMs: 1 });
    const client = connect();
    await Promise.all([client.inspect(), ...Array.from({ length: 10 }, () => client.setPower("on"))]);
    await client[Symbol.asyncDispose]();
    expect([bmc.logins.length, bmc.openSessions(), bmc.quirks.dead]).toEqual([1, 0, false]);
  });

  test("a BMC with no free slot is Busy until there is one", async () => {
    const { connect } = await start({ sessionSlots: 1 });
    const [first, second] = [connect(), connect()];
    await first.power();
    await expect(second.power()).rejects.toMatchObject({ reason: "Busy", transient: true });
    await first[Symbol.asyncDispose]();
    expect(await second.power()).toBe("off");
  });

  test("a session that the BMC has forgotten is renewed within the call", async () => {
    const { bmc, connect, chassis } = await start();
    const client = connect();
    await client.power();
    bmc.reset();
    await client.setPower("on");
    expect([bmc.logins.length, bmc.openSessions(), chassis.log]).toEqual([2, 1, ["on"]]);
  });

  test("sessions that expire at once are not opened without end", async () => {
    const { bmc, connect } = await start({ sessionTimeoutMs: -1 });
    await expect(connect().power()).rejects.toMatchObject({ reason: "CredentialsRejected" });
    expect(bmc.logins).toHaveLength(2);
  });

  test("a call that fails leaves the session to be used again, and then closed", async () => {
    const { bmc, connect } = await start({ otherSystems: ["node"] });
    const client = connect();
    for (let call = 0; call < 2; call++) await expect(client.power()).rejects.toThrow("several Systems");
    await client[Symbol.asyncDispose]();
    expect([bmc.logins.length, bmc.openSessions()]).toEqual([1, 0]);
  });

  test.each([2, 3])("closing during request %i, of which the second is the login, leaves no session", async (nth) => {
    const { bmc, connect } = await start();
    const client = connect();
    let closed: Promise<void>;
    bmc.requests.push = (request) => {
      const count = Array.prototype.push.call(bmc.requests, request);
      if (count === nth) closed = Promise.resolve(client[Symbol.asyncDispose]());
      return count;
    };
    await expect(client.power()).rejects.toMatchObject({ reason: "Closed" });
    await closed;
    expect([bmc.logins.length, bmc.openSessions()]).toEqual([1, 0]);
  });

  test("a driver that is closed just before a command does not send it", async () => {
    const { bmc, connect, changes } = await start();
    const client = connect({
      beforeSend: () => void (bmc.commands.length > 0 && client[Symbol.asyncDispose]()),
    });
    await expect(client.setPower("on")).rejects.toMatchObject({ reason: "Closed" });
    await eventually(() => expect(bmc.openSessions()).toBe(0));
    expect(changes()).toEqual([]);
  });

  test("a dead BMC delays no other, and is left alone after three failures", async () => {
    const [dead, alive] = await Promise.all([start({ dead: true }), start()]);
    const stuck = dead
      .connect()
      .power()
      .catch(() => "gave up");
    expect(await Promise.race([stuck, alive.connect().power()])).toBe("off");

    const hasty = dead.connect({ timeoutMs: 10 });
    const rests = await Promise.all([1, 2, 3].map(() => hasty.power().catch((error) => error.retryInMs)));
    expect(rests).toEqual([0, 0, 1000]);
  });
});

describe("several Systems", () => {
  const { uuid } = nameplate;
  const stranger = "11111111-2222-4333-8444-555555555555";

  test.each<[string, Quirks, string | undefined]>([
    ["the one host among baseboards", { otherSystems: ["baseboard", "baseboard"], pageSize: 1 }, undefined],
    ["the host with the UUID", { otherSystems: ["node"] }, uuid],
    ["the host with the UUID in the other byte order", { otherSystems: ["node"], uuid: "swapped" }, uuid],
    ["the one host, if it shows no UUID", { otherSystems: ["baseboard"], uuid: "none" }, uuid],
    ["the only System, whatever its UUID", {}, stranger],
  ])("%s is chosen", async (_, quirks, wanted) => {
    const { connect, chassis } = await start(quirks);
    await connect({ uuid: wanted }).setPower("on");
    expect(chassis.log).toEqual(["on"]);
  });

  test.each<[string, Quirks["otherSystems"], string | undefined]>([
    ["two hosts and no UUID", ["node"], undefined],
    ["two hosts with other UUIDs", ["node"], stranger],
    ["two hosts with the same UUID", ["twin"], uuid],
    ["one host among others, with another UUID", ["baseboard"], stranger],
  ])("%s: nothing is switched, and a path from the error settles it", async (_, otherSystems, wanted) => {
    const { bmc, connect, changes } = await start({ otherSystems }, true);
    await expect(connect({ uuid: wanted }).setPower("off")).rejects.toMatchObject({
      reason: "SystemNotFound",
      message: expect.stringContaining(`one of: /redfish/v1/Systems/${otherSystems[0]}0, /redfish/v1/Systems/1.`),
    });
    expect(changes()).toEqual([]);
    await connect({ uuid: wanted, endpoint: `${bmc.endpoint}/redfish/v1/Systems/1` }).setPower("off");
    expect(changes()).toEqual(["power off"]);
  });

  test("a path that does not exist is answered with those that do", async () => {
    const { bmc, connect } = await start();
    await expect(connect({ endpoint: `${bmc.endpoint}/redfish/v1/Systems/2` }).power()).rejects.toThrow(
      /has no System \S+2\. .* one of: \/redfish\/v1\/Systems\/1\./,
    );
  });

  test("a poll is one request, until another blade is put in the slot", async () => {
    const { bmc, connect, chassis } = await start({ otherSystems: ["node"] });
    const client = connect({ uuid });
    await client.power();
    const before = bmc.requests.length;
    await client.power();
    expect(bmc.requests.slice(before)).toEqual(["GET /redfish/v1/Systems/1"]);
    chassis.describe = () => ({ ...nameplate, uuid: stranger });
    await expect(client.setPower("on")).rejects.toMatchObject({ reason: "SystemNotFound" });
  });
});

describe("power", () => {
  test.each<Quirks>([
    { resetTypes: ["ForceOn", "ForceOff", "PushPowerButton"] },
    { resetTypes: ["ForceOn", "ForceOff", "PushPowerButton"], resetTypesIn: "actionInfo" },
    { resetTypesIn: "nowhere" },
  ])("only allowed reset types are sent: %j", async (quirks) => {
    const { connect, chassis } = await start(quirks);
    const client = connect();
    await Promise.all([client.setPower("on"), client.shutDown(), client.setPower("off")]);
    expect(chassis.log).toEqual(["on", "shutdown", "off"]);
  });

  test.each([
    ["a shutdown never becomes a power cut", ["On", "ForceOff"], "shutDown"],
    ["nor a power cut a press of the button", ["On", "PushPowerButton"], "setPower"],
  ] as const)("%s", async (_, types, call) => {
    const { connect, changes } = await start({ resetTypes: [...types] }, true);
    await expect(connect()[call]("off")).rejects.toMatchObject({ reason: "Unsupported" });
    expect(changes()).toEqual([]);
  });

  test("a machine on its way is changing; its button is not pressed again, and it can still be cut off", async () => {
    const { bmc, connect, changes } = await start({
      resetTypes: ["PushPowerButton", "ForceOff"],
      powerChangeMs: Infinity,
    });
    const client = connect();
    await Promise.all([client.setPower("on"), client.setPower("on")]);
    expect(await client.power()).toBe("changing");
    bmc.quirks.powerChangeMs = 0;
    await eventually(async () => expect(await client.power()).toBe("on"));

    bmc.quirks.powerChangeMs = Infinity;
    await Promise.all([client.shutDown(), client.shutDown(), client.setPower("off")]);
    expect(changes()).toEqual(["power on", "power shutdown", "power off"]);
  });

  test("a command that is accepted and ignored shows in the reading, and can be sent again", async () => {
    const { connect } = await start({ ignorePowerCommands: 1 });
    const client = connect();
    const calls = [client.setPower("on"), client.power(), client.setPower("on"), client.power()];
    expect(await Promise.all(calls)).toEqual([undefined, "off", undefined, "on"]);
  });
});

describe("a one-time boot", () => {
  test.each<Quirks>([
    { etags: "required" },
    { etags: "required", staleEtags: 1 },
    { etags: "weak" },
    { etags: "weak", staleEtags: 2 },
    { etags: "starOnly" },
    { bootInSettings: true, etags: "required" },
    { refusesBootMode: true },
    { tasks: "succeed" },
  ])("is set on a BMC with %j", async (quirks) => {
    const { connect, chassis } = await start(quirks);
    await connect().bootFromNetworkOnce("bios");
    expect(chassis.log).toEqual(["pxe"]);
  });

  test.each<[Quirks, string]>([
    [{ staleEtags: Infinity }, "status 412"],
    [{ ignoreBootCommands: 1 }, "does not show it"],
  ])("fails in a way worth retrying with %j", async (quirks, words) => {
    const { connect, chassis } = await start(quirks);
    await expect(connect().bootFromNetworkOnce("uefi")).rejects.toMatchObject({
      transient: true,
      message: expect.stringContaining(words),
    });
    expect(chassis.log).toEqual([]);
  });
});

describe("tasks", () => {
  test("one that fails fails the call", async () => {
    const { connect } = await start({ tasks: "fail" });
    await expect(connect().setPower("on")).rejects.toThrow("set out to power on, and failed (Base.1.8.InternalError)");
  });

  test("one that never ends is given up, and that of a shutdown is not waited for", async () => {
    const { bmc, connect } = await start({ tasks: "hang" }, true);
    const client = connect();
    await client.shutDown();
    skipAheadAt(bmc, /TaskMonitors/, 2);
    await expect(client.setPower("off")).rejects.toThrow("does not finish its task");
  });
});

describe("virtual media", () => {
  test.each<Quirks>([
    { mediaUnder: "system" },
    { mediaUnder: "manager", cdTarget: "UsbCd" },
    { mediaBy: "actionWithProtocol" },
    { mediaBy: "patch", etags: "required" },
    { tasks: "succeed" },
  ])("a stale image is replaced on a BMC with %j", async (quirks) => {
    const { bmc, connect, chassis } = await start(quirks);
    bmc.holdImage("http://127.0.0.1/stale.iso");
    await connect().bootFromMediaOnce(image);
    expect(chassis.log.slice(1)).toEqual(["eject", `insert ${image}`, "cd"]);
  });

  test("the right image stays in, and with a prefix only such an image is ejected", async () => {
    const { bmc, connect, changes } = await start();
    const client = connect();
    bmc.holdImage(image);
    await client.bootFromMediaOnce(image);
    await client.ejectMedia("http://127.0.0.1/other/");
    expect(changes()).toEqual(["boot cd"]);
    await client.ejectMedia("http://127.0.0.1/secret-ticket/");
    expect(changes()).toEqual(["boot cd", "media eject"]);
  });

  test("an image that is accepted and not inserted fails the call, which sets no boot and quotes no URL", async () => {
    const { bmc, connect, chassis } = await start({ ignoreInserts: 1 });
    skipAheadAt(bmc, /^GET .*CD$/, 3);
    const error = await connect()
      .bootFromMediaOnce(image)
      .catch((error) => error);
    expect(error.message).toContain("its drive does not hold it");
    expect(error.message).not.toContain("secret-ticket");
    expect(chassis.log).toEqual([]);
  });

  test.each<Quirks>([{ mediaUnder: "nowhere" }, { mediaLicensed: false }])(
    "with %j it is Unsupported, and power still works",
    async (quirks) => {
      const client = (await start(quirks)).connect();
      await expect(client.bootFromMediaOnce(image)).rejects.toMatchObject({ reason: "Unsupported" });
      expect(await client.power()).toBe("off");
    },
  );

  test("what is no http URL is refused unsent", async () => {
    const { bmc, connect } = await start();
    await expect(connect().bootFromMediaOnce("boot.iso")).rejects.toMatchObject({ reason: "InvalidSettings" });
    expect(bmc.requests).toEqual([]);
  });
});

describe("the locator", () => {
  test.each<Quirks>([{ locatorProperty: "IndicatorLED" }, { locatorOn: "chassis" }])(
    "works with %j",
    async (quirks) => {
      const { connect, chassis } = await start(quirks);
      await connect().setLocator(true);
      expect(chassis.log).toEqual(["lit"]);
    },
  );

  test("is Unsupported where there is none", async () => {
    const { connect } = await start({ locatorOn: "nowhere" });
    await expect(connect().setLocator(true)).rejects.toMatchObject({ reason: "Unsupported" });
  });
});

describe("an inspection", () => {
  test("reads every page, and leaves out empty slots, accelerators and the BMC's own ports", async () => {
    const { connect } = await start({ pageSize: 2, listsBmcNics: true });
    const interfaces = nameplate.interfaces.map((port, index) => ({ ...port, name: String(index + 1) }));
    expect(await connect().inspect()).toEqual({ ...nameplate, interfaces });
  });

  test("makes do with summaries", async () => {
    const { connect } = await start({ listsParts: false, listsNic: (index) => index === 1, uuid: "none" });
    const found = await connect().inspect();
    expect(found).toMatchObject({
      processors: [{ productName: "Abacus" }],
      memorySize: nameplate.memorySize,
      disks: [],
      interfaces: [nameplate.interfaces[1]],
    });
    expect(found.uuid).toBeUndefined();
  });
});
