import { networkInterfaces } from "node:os";
import { ipmi, managementApi, redfish, type Bmc, type CipherSuiteId } from "@ingot/bmc";
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { emptyChassis, nameplate } from "./chassis.fixture.ts";
import { startManagementApi, startRedfishBmc, startSimulatedBmc, type RedfishQuirks } from "./index.ts";
import { startIpmiSim } from "./ipmi-sim.fixture.ts";

// What every driver must do. A new driver is a new row.

interface Rig {
  /** `patience` scales the driver's time-outs. */
  open(patience?: number): Bmc;
  chassisLog(): string[] | Promise<string[]>;
  device: AsyncDisposable & { quirks?: { dead: boolean } };
}

const account = { user: "admin", password: "correct-horse" };
const users = [{ name: account.user, password: account.password }];
const lan =
  ({ host, port }: { host: string; port: number }, version?: "1.5") =>
  (patience = 1) =>
    ipmi({ host, port, version, ...account, retransmitMs: 5000 * patience });

async function simulated(suite: CipherSuiteId, host?: string): Promise<Rig> {
  const chassis = emptyChassis();
  const device = await startSimulatedBmc({ chassis, host, users, cipherSuites: [suite] });
  return { device, open: lan(device), chassisLog: () => chassis.log };
}

async function openIpmi(version?: "1.5", auth?: string): Promise<Rig> {
  const device = await startIpmiSim(account, auth);
  return { device, open: lan(device, version), chassisLog: device.log };
}

async function http(host?: string): Promise<Rig> {
  const chassis = emptyChassis();
  const device = await startManagementApi({ chassis, host });
  return {
    device,
    open: (patience = 1) => managementApi({ endpoint: device.endpoint, timeoutMs: 50_000 * patience }),
    chassisLog: () => chassis.log,
  };
}

async function simulatedRedfish(quirks: Partial<RedfishQuirks> & { host?: string } = {}): Promise<Rig> {
  const chassis = emptyChassis();
  const device = await startRedfishBmc({ chassis, ...account, ...quirks });
  const { endpoint, fingerprint } = device;
  return {
    device,
    open: (patience = 1) => redfish({ endpoint, ...account, tls: { fingerprint }, timeoutMs: 20_000 * patience }),
    chassisLog: () => chassis.log,
  };
}

const awkward: Partial<RedfishQuirks> = {
  hasSessions: false,
  hangsOnOverlap: true,
  otherSystems: ["baseboard"],
  resetTypes: ["ForceOff", "PushPowerButton"],
  resetTypesIn: "actionInfo",
  etags: "weak",
  bootInSettings: true,
  cdTarget: "UsbCd",
  mediaUnder: "manager",
  mediaBy: "patch",
  locatorOn: "chassis",
  locatorProperty: "IndicatorLED",
  pageSize: 1,
};

type Extra = "shutdown" | "locator" | "inspection" | "media";
const allOfIpmi: Extra[] = ["shutdown", "locator", "inspection"];
const all: Extra[] = [...allOfIpmi, "media"];

describe.each<[string, () => Promise<Rig>, Extra[]]>([
  ["IPMI, cipher suite 17", () => simulated(17), allOfIpmi],
  ["IPMI, cipher suite 3", () => simulated(3), allOfIpmi],
  ["IPMI, against ipmi_sim", () => openIpmi(), allOfIpmi],
  ["IPMI 1.5 with MD5, against ipmi_sim", () => openIpmi("1.5", "md5"), allOfIpmi],
  ["IPMI 1.5 with a bare password, against ipmi_sim", () => openIpmi("1.5", "straight"), allOfIpmi],
  ["the management API", () => http(), []],
  ["Redfish", () => simulatedRedfish(), all],
  ["Redfish, with many quirks at once", () => simulatedRedfish(awkward), all],
])("%s", (_, start, extras) => {
  let rig: Rig;
  beforeEach(async () => void (rig = await start()));
  afterEach(() => rig.device[Symbol.asyncDispose]());

  test("reading changes nothing", async () => {
    await using bmc = rig.open();
    expect([await bmc.power(), await bmc.power()]).toEqual(["off", "off"]);
    expect(await rig.chassisLog()).toEqual([]);
  });

  test("calls made at once are carried out in order", async () => {
    await using bmc = rig.open();
    const calls = [bmc.bootFromNetworkOnce("uefi"), bmc.setPower("on"), bmc.power(), bmc.setPower("off"), bmc.power()];
    expect(await Promise.all(calls)).toEqual([undefined, undefined, "on", undefined, "off"]);
    expect(await rig.chassisLog()).toEqual(["pxe", "on", "off"]);
  });

  test("powering on a running machine does not restart it", async () => {
    await using bmc = rig.open();
    await bmc.setPower("on");
    await bmc.setPower("on");
    expect(await bmc.power()).toBe("on");
    expect(await rig.chassisLog()).not.toContain("off");
  });

  /** What the driver has works, and what it lacks is refused for good with nothing changed. */
  function extra(name: Extra, behaviour: string, use: (bmc: Bmc) => Promise<unknown>, log: string[]): void {
    test(extras.includes(name) ? behaviour : `${name} is Unsupported`, async () => {
      await using bmc = rig.open();
      if (extras.includes(name)) await use(bmc);
      else await expect(use(bmc)).rejects.toMatchObject({ reason: "Unsupported", transient: false, retryInMs: 0 });
      expect(await rig.chassisLog()).toEqual(extras.includes(name) ? log : []);
    });
  }

  extra(
    "shutdown",
    "a shutdown neither starts a machine nor cuts its power",
    async (bmc) => {
      await bmc.shutDown();
      await bmc.setPower("on");
      await bmc.shutDown();
    },
    ["on", "shutdown"],
  );

  extra("locator", "the locator is switched", (bmc) => Promise.all([bmc.setLocator(true), bmc.setLocator(false)]), [
    "lit",
    "dark",
  ]);

  extra(
    "inspection",
    "an inspection says which machine it is, and changes nothing",
    async (bmc) => expect(await bmc.inspect()).toMatchObject({ uuid: nameplate.uuid, system: nameplate.system }),
    [],
  );

  extra(
    "media",
    "an image takes the place of the last, and an empty drive can be ejected",
    async (bmc) => {
      await bmc.bootFromMediaOnce("http://127.0.0.1/a.iso");
      await bmc.bootFromMediaOnce("http://127.0.0.1/b.iso");
      await bmc.ejectMedia();
      await bmc.ejectMedia();
    },
    ["insert http://127.0.0.1/a.iso", "cd", "eject", "insert http://127.0.0.1/b.iso", "cd", "eject"],
  );

  test("a device that does not answer is Unreachable, and the error says where and what to do", async () => {
    if (rig.device.quirks) rig.device.quirks.dead = true;
    else await rig.device[Symbol.asyncDispose]();
    await using bmc = rig.open(0.002);
    await expect(bmc.power()).rejects.toMatchObject({
      reason: "Unreachable",
      transient: true,
      message: expect.stringMatching(/127\.0\.0\.1:\d+ does not answer .* Check /),
    });
  });

  test("closing ends the calls that are waiting, unsent", async () => {
    const bmc = rig.open();
    await bmc.power();
    const waiting = bmc.setPower("on").catch((error) => error.reason);
    await bmc[Symbol.asyncDispose]();
    expect(await waiting).toBe("Closed");
    expect(await rig.chassisLog()).toEqual([]);
  });
});

const hasIpv6 = Object.values(networkInterfaces()).some((addresses) =>
  addresses?.some(({ address }) => address === "::1"),
);

(hasIpv6 ? test : test.skip).each([
  ["IPMI", () => simulated(17, "::1")],
  ["the management API", () => http("::1")],
  ["Redfish", () => simulatedRedfish({ host: "::1" })],
])("%s works over IPv6", async (_, start) => {
  const rig = await start();
  await using _device = rig.device;
  await using bmc = rig.open();
  await bmc.setPower("on");
  expect(await rig.chassisLog()).toEqual(["on"]);
});

test.each([
  ["a wrong password", "md5", { password: "wrong" }, "CredentialsRejected"],
  ["an unknown user", "md5", { user: "nobody" }, "CredentialsRejected"],
  ["a BMC that offers only to skip the login", "none", {}, "NoCipherSuite"],
])("IPMI 1.5 names %s", async (_, auth, login, reason) => {
  await using device = await startIpmiSim(account, auth);
  await using bmc = ipmi({ ...device, ...account, ...login, version: "1.5", retransmitMs: 500 });
  await expect(bmc.power()).rejects.toMatchObject({ reason });
});
