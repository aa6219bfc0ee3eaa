import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { ipmi, openLan, setUpBmc, type CipherSuiteId } from "@ingot/bmc";
import { findProgram } from "@ingot/local-cluster";
import { describe, expect, test } from "@jest/globals";
import { emptyChassis } from "./chassis.fixture.ts";
import { startSimulatedBmc } from "./index.ts";
import { startIpmiSim } from "./ipmi-sim.fixture.ts";

const account = { user: "admin", password: "correct-horse" };
const users = [{ name: account.user, password: account.password }];

type Target = typeof account & { host: string; port: number; cipherSuite?: CipherSuiteId };

async function ipmitool({ host, port, user, password, cipherSuite }: Target, command: string): Promise<string> {
  const args = `-I lanplus -N 10 -H ${host} -p ${port} -U ${user} -E ${cipherSuite ? `-C ${cipherSuite} ` : ""}${command}`;
  const env = { ...process.env, IPMI_PASSWORD: password };
  return (await promisify(execFile)(await findProgram("ipmitool"), args.split(" "), { env })).stdout.trim();
}

async function expectAgreement(target: Target): Promise<void> {
  await using ours = ipmi(target);
  expect([await ipmitool(target, "power status"), await ours.power()]).toEqual(["Chassis Power is off", "off"]);
  await ipmitool(target, "power on");
  expect([await ipmitool(target, "power status"), await ours.power()]).toEqual(["Chassis Power is on", "on"]);
  await ours.setPower("off");
  expect([await ipmitool(target, "power status"), await ours.power()]).toEqual(["Chassis Power is off", "off"]);
  await ours.bootFromNetworkOnce("bios");
  expect(await ipmitool(target, "chassis bootparam get 5")).toContain("Force PXE");
}

describe("against the simulated BMC", () => {
  test.each([
    ["suite 3", [3], 3, 3],
    ["suite 17", [17], 17, 17],
    ["no suite named, where only 3 works", [3], undefined, 3],
    ["no suite named, where both work", [17, 3], undefined, 17],
  ] as const)("ipmitool and our client agree with %s", async (_, offered, cipherSuite, used) => {
    await using bmc = await startSimulatedBmc({ chassis: emptyChassis(), users, cipherSuites: [...offered] });
    await expectAgreement({ host: bmc.host, port: bmc.port, ...account, cipherSuite });
    expect([...new Set(bmc.logins.map((login) => login.cipherSuite))]).toEqual([used]);
    expect(bmc.openSessions()).toBe(0);
  });

  test.each([
    ["uefi", "BIOS EFI boot"],
    ["bios", "BIOS PC Compatible (legacy) boot"],
  ] as const)("ipmitool reads our %s boot flags as one network boot", async (mode, firmware) => {
    await using bmc = await startSimulatedBmc({ chassis: emptyChassis(), users });
    const target = { host: bmc.host, port: bmc.port, ...account };
    await using ours = ipmi(target);
    await ours.bootFromNetworkOnce(mode);
    const flags = await ipmitool(target, "chassis bootparam get 5");
    for (const line of ["Boot Flag Valid", "only next boot", firmware, "Force PXE"]) expect(flags).toContain(line);
  });

  test("ipmitool sets the boot device and cycles the chassis", async () => {
    const chassis = emptyChassis(true);
    await using bmc = await startSimulatedBmc({ chassis, users });
    const target = { host: bmc.host, port: bmc.port, ...account };
    for (const command of ["chassis bootdev pxe", "power cycle", "chassis bootdev disk"])
      await ipmitool(target, command);
    expect(chassis.log).toEqual(["pxe", "off", "on", "disk"]);
  });

  test("ipmitool is turned away with a wrong password", async () => {
    await using bmc = await startSimulatedBmc({ chassis: emptyChassis(), users });
    const target = { host: bmc.host, port: bmc.port, ...account, password: "wrong" };
    await expect(ipmitool(target, "power on")).rejects.toThrow("Unable to establish");
    expect(bmc.commands).toEqual([]);
  });
});

describe("against ipmi_sim", () => {
  test("ipmitool and our client agree", async () => {
    await using sim = await startIpmiSim(account);
    await expectAgreement({ host: sim.host, port: sim.port, ...account, cipherSuite: 3 });
    expect(await sim.log()).toEqual(["on", "off", "pxe"]);
  });

  test("a wrong password and an unknown user are rejected credentials", async () => {
    await using sim = await startIpmiSim(account);
    for (const mistake of [{ password: "wrong" }, { user: "nobody" }]) {
      await using ours = ipmi({ host: sim.host, port: sim.port, ...account, ...mistake });
      await expect(ours.power()).rejects.toMatchObject({ reason: "CredentialsRejected" });
    }
  });

  test("sessions are given back, so more of them than it has slots all work", async () => {
    await using sim = await startIpmiSim(account);
    for (let count = 0; count < 70; count++) {
      await using ours = ipmi({ host: sim.host, port: sim.port, ...account });
      expect(await ours.power()).toBe("off");
    }
  });

  test("the user that set-up makes works in ipmitool, and a second set-up reuses it", async () => {
    await using sim = await startIpmiSim(account);
    const admin = { host: sim.host, port: sim.port, ...account, cipherSuite: 3 as const };
    await using lan = openLan(admin);
    await setUpBmc(lan.transport);
    const { address, user, password } = await setUpBmc(lan.transport);
    expect(address).toBe("127.0.0.1");

    await expectAgreement({ ...admin, user, password });
    const users = (await ipmitool(admin, "-c user list 1")).split("\n").filter((line) => /^\d+,\w/.test(line));
    expect(users).toEqual([
      expect.stringMatching(/^2,admin,.*ADMINISTRATOR$/),
      expect.stringMatching(/^3,ingot,.*true,ADMINISTRATOR$/),
    ]);
  });
});
