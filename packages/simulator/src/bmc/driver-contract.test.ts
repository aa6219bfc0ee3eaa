import { ipmi, managementApi, type Bmc, type CipherSuiteId } from "@ingot/bmc";
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { emptyChassis } from "./chassis.fixture.ts";
import { startManagementApi, startSimulatedBmc } from "./index.ts";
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

async function simulated(suite: CipherSuiteId): Promise<Rig> {
  const chassis = emptyChassis();
  const device = await startSimulatedBmc({ chassis, users, cipherSuites: [suite] });
  return { device, open: lan(device), chassisLog: () => chassis.log };
}

async function openIpmi(version?: "1.5", auth?: string): Promise<Rig> {
  const device = await startIpmiSim(account, auth);
  return { device, open: lan(device, version), chassisLog: device.log };
}

async function http(): Promise<Rig> {
  const chassis = emptyChassis();
  const device = await startManagementApi({ chassis });
  return {
    device,
    open: (patience = 1) => managementApi({ endpoint: device.endpoint, timeoutMs: 50_000 * patience }),
    chassisLog: () => chassis.log,
  };
}

describe.each([
  ["IPMI, cipher suite 17", () => simulated(17)],
  ["IPMI, cipher suite 3", () => simulated(3)],
  ["IPMI, against ipmi_sim", () => openIpmi()],
  ["IPMI 1.5 with MD5, against ipmi_sim", () => openIpmi("1.5", "md5")],
  ["IPMI 1.5 with a bare password, against ipmi_sim", () => openIpmi("1.5", "straight")],
  ["the management API", http],
])("%s", (_, start) => {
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

test.each([
  ["a wrong password", "md5", { password: "wrong" }, "CredentialsRejected"],
  ["an unknown user", "md5", { user: "nobody" }, "CredentialsRejected"],
  ["a BMC that offers only to skip the login", "none", {}, "NoCipherSuite"],
])("IPMI 1.5 names %s", async (_, auth, login, reason) => {
  await using device = await startIpmiSim(account, auth);
  await using bmc = ipmi({ ...device, ...account, ...login, version: "1.5", retransmitMs: 500 });
  await expect(bmc.power()).rejects.toMatchObject({ reason });
});
