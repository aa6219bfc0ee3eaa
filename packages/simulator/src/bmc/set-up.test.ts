import { join } from "node:path";
import { ipmi, setUpBmc, type IpmiTransport } from "@ingot/bmc";
import { commands, isCommand } from "@ingot/bmc/wire";
import { reservePort, tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { emptyChassis } from "./chassis.fixture.ts";
import { startSimulatedBmc, type SimulatedBmc, type SimulatedBmcOptions } from "./index.ts";

const start = (options: Partial<SimulatedBmcOptions> = {}) =>
  startSimulatedBmc({ chassis: emptyChassis(), ...options });
const named = (...names: string[]) => names.map((name) => ({ name, password: `${name}-password` }));
const names = (bmc: SimulatedBmc) => bmc.users().map(({ name }) => name);

async function logIn({ address, ...access }: Awaited<ReturnType<typeof setUpBmc>>): Promise<string> {
  await using bmc = ipmi({ host: address, ...access });
  await bmc.setPower("on");
  return await bmc.power();
}

function failingGetUserName(bmc: SimulatedBmc, slot: number, completionCode: number): IpmiTransport {
  return async (request) =>
    isCommand(request, commands.getUserName) && request.data[0] === slot
      ? { completionCode, data: new Uint8Array() }
      : bmc.inBand(request);
}

test.each([1, 3, 8])("makes an administrator who can log in, with the LAN on channel %i", async (lanChannel) => {
  await using bmc = await start({ lanChannel });
  const access = await setUpBmc(bmc.inBand);
  expect(access).toMatchObject({ address: bmc.host, port: bmc.port, user: "ingot" });
  expect(await logIn(access)).toBe("on");
});

test("assumes port 623 where the BMC does not say", async () => {
  await using bmc = await start({ reportsPort: false });
  expect((await setUpBmc(bmc.inBand)).port).toBe(623);
});

test("takes the first free slot, and leaves other users as they were", async () => {
  await using bmc = await start({ users: named("root", "sidero") });
  const before = bmc.users();
  const { password } = await setUpBmc(bmc.inBand);
  expect(bmc.users()).toEqual(before.with(3, { name: "ingot", password, privilege: 4, enabled: true }));
});

test("reuses its own user, even a disabled one beyond a free slot", async () => {
  await using bmc = await start({ users: [...named("root", ""), { name: "ingot", password: "old", enabled: false }] });
  const before = names(bmc);
  expect(await logIn(await setUpBmc(bmc.inBand))).toBe("on");
  expect(names(bmc)).toEqual(before);
});

test("takes a slot whose name the BMC calls invalid, as some do for an empty one", async () => {
  await using bmc = await start();
  await setUpBmc(failingGetUserName(bmc, 2, 0xcc));
  expect(names(bmc).indexOf("ingot")).toBe(1);
});

test.each<[string, Partial<SimulatedBmcOptions>, string]>([
  ["has no address yet", { hasAddress: false }, "NoAddress"],
  ["has no LAN channel", { lanChannel: 13 }, "NoLanChannel"],
  ["has no free slot", { users: named(..."abcdefghi") }, "NoFreeUserSlot"],
])("changes nothing on a BMC that %s", async (_, options, reason) => {
  await using bmc = await start(options);
  await expect(setUpBmc(bmc.inBand)).rejects.toMatchObject({ reason });
  expect(bmc.commands.filter(({ changes }) => changes)).toEqual([]);
});

test("does not take a slot for free because the BMC was too busy to name its user", async () => {
  await using bmc = await start({ users: named("root") });
  await expect(setUpBmc(failingGetUserName(bmc, 2, 0xc0))).rejects.toMatchObject({ reason: "Busy" });
  expect(bmc.commands.filter(({ changes }) => changes)).toEqual([]);
});

test("a simulated BMC comes back on its port with its users", async () => {
  await using dir = tempDir();
  const options = { port: await reservePort(), usersFile: join(dir.path, "users.json") };
  const first = await start(options);
  const access = await setUpBmc(first.inBand);
  await first[Symbol.asyncDispose]();
  await using _second = await start(options);
  expect(await logIn(access)).toBe("on");
});
