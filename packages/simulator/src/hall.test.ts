import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TestAgentApi, wipeOrder } from "@ingot/agent-core/testing";
import { eventually } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { startBootNetwork } from "./boot-network.fixture.ts";
import { Gate } from "./gate.ts";
import { openHall, roomToRun } from "./index.ts";

test("a hall's machines boot in turn, each from its own address, and the real agent wipes them", async () => {
  await using net = await startBootNetwork();
  await using api = await TestAgentApi.start();
  net.script(`kernel /vmlinuz ${api.kernelArgs}`, "initrd /initrd", "boot");
  api.setUpBmc = true;
  api.send(wipeOrder());
  const optionsOf = () => ({ postMs: 0, lldpEveryMs: 0 });
  await using hall = await openHall({ count: 3, network: net.network, bootingAtOnce: 1, optionsOf });
  for (const { disks } of hall.machines) await disks[0]!.installSystem("a secret");
  for (const machine of hall.machines) machine.powerOn();
  await eventually(() => expect(api.requests("reportWipe")).toHaveLength(3));

  const addresses = ["127.72.0.1", "127.72.0.2", "127.72.0.3"];
  expect(net.callers).toEqual(addresses);
  expect(net.seen.filter((event) => event.startsWith("GET"))).toEqual(
    addresses.flatMap(() => ["GET /boot.ipxe", "GET /vmlinuz", "GET /initrd"]),
  );
  expect(api.callers.toSorted()).toEqual(addresses);
  const bmcs = api.requests("setBmc").map(({ address, port }) => `${address}:${port}`);
  expect(bmcs.toSorted()).toEqual(addresses.map((address) => `${address}:${hall.machines[0]!.bmc!.port}`));
  expect(api.requests("register").map(({ inventory }) => inventory?.disks[0]?.content)).toEqual(["GPT", "GPT", "GPT"]);
  for (const { disks } of hall.machines) expect(await disks[0]!.isAllZeros()).toBe(true);
});

test("a machine whose folder names no BMC host keeps its disk and its BMC's address in a hall", async () => {
  await using net = await startBootNetwork();
  const dir = join(net.dir, "old");
  const old = await net.machine({ dir });
  await old.disks[0]!.installSystem("kept");
  const digest = await old.disks[0]!.digest();
  await old[Symbol.asyncDispose]();
  const file = join(dir, "machine.json");
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), bmcHost: undefined }));

  await using hall = await openHall({ count: 1, network: net.network, optionsOf: () => ({ dir }) });
  const [machine] = hall.machines;
  expect(machine!.bmc).toMatchObject({ host: "127.0.0.1", port: old.bmc!.port });
  expect(await machine!.disks[0]!.digest()).toBe(digest);
});

test("a machine that loses power while it waits at a gate takes no place", async () => {
  const gate = new Gate(1);
  const [on, cut] = [new AbortController(), new AbortController()];
  const first = await gate.enter(on.signal);
  const [second, third] = [gate.enter(cut.signal), gate.enter(on.signal)];
  cut.abort(new Error("no power"));
  await expect(second).rejects.toThrow("no power");
  expect(gate.waiting).toBe(1);

  first[Symbol.dispose]();
  (await third)[Symbol.dispose]();
  await gate.enter(on.signal);
  expect(gate.waiting).toBe(0);
});

test("open files bound how many boot at once, and too few are refused with the remedy", () => {
  expect(roomToRun(10_000, { limit: 12_950, used: 20 })).toBe(250);
  expect(() => roomToRun(10_000, { limit: 4096, used: 20 })).toThrow(
    /need 12260 open files, and this process may have 4096\. .*"ulimit -n 16384", or simulate at most 3196\./,
  );
  expect(roomToRun(3196, { limit: 4096, used: 20 })).toBe(20);
});
