import { randomUUID } from "node:crypto";
import { ipmi, redfish, type Bmc } from "@ingot/bmc";
import { tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { createMachine, type Machine, type MachineOptions } from "./index.ts";

const account = { user: "admin", password: "correct-horse" };
// The self-test outlasts each test, so nothing is sent to this network.
const options = (dir: string, bmc: MachineOptions["bmc"]): MachineOptions => ({
  dir,
  bmc,
  postMs: 600_000,
  network: { dhcp: "127.0.0.1:1", pxe: "127.0.0.1:1", tftp: "127.0.0.1:1" },
  bmcOptions: { users: [{ name: account.user, password: account.password }] },
  redfishOptions: account,
});

const driverOf = ({ bmc, redfish: service }: Machine): Bmc =>
  bmc
    ? ipmi({ host: bmc.host, port: bmc.port, ...account, retransmitMs: 10_000 })
    : redfish({ endpoint: service.endpoint, ...account, tls: { ca: service.ca } });

test.each(["ipmi", "redfish"] as const)(
  "by %s, a machine shows its UUID and LED, and may ignore a shutdown",
  async (kind) => {
    await using dir = tempDir();
    // With no version in it, as a made-up one has, IPMI's byte order can only be guessed.
    const uuid = randomUUID();
    await using machine = await createMachine({ ...options(dir.path, kind), uuid, ignoresShutdown: true });
    await using bmc = driverOf(machine);
    expect(await bmc.inspect()).toMatchObject({ uuid: machine.uuid, system: { productName: "Simulated Server" } });
    await bmc.setLocator(true);
    expect(machine.locator).toBe(true);

    await bmc.setPower("on");
    await bmc.shutDown();
    expect(await bmc.power()).toBe("on");
    machine.quirks.ignoresShutdown = false;
    await bmc.shutDown();
    expect(machine.powerLog).toMatchObject([
      { action: "on", by: "bmc" },
      { action: "off", by: "shutdown" },
    ]);
  },
);

test("a reopened machine's Redfish BMC has the same address and certificate", async () => {
  await using dir = tempDir();
  const first = await createMachine(options(dir.path, "redfish"));
  await first[Symbol.asyncDispose]();
  await using second = await createMachine(options(dir.path, "redfish"));
  await using bmc = driverOf(first);
  await bmc.bootFromMediaOnce("http://127.0.0.1/boot.iso");
  expect(second.media).toBe("http://127.0.0.1/boot.iso");
});
