import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import type { Bmc } from "./bmc.ts";
import { BmcError } from "./error.ts";
import { queued, restAfter } from "./queued.ts";

const driver = (power: Bmc["power"]): Bmc => ({
  power,
  setPower: async () => void (await power()),
  bootFromNetworkOnce: async () => void (await power()),
  [Symbol.asyncDispose]: async () => undefined,
});

test.each([
  ["a lost packet or two are retried at once", "Unreachable", 2, 0],
  ["the third failure starts the back-off", "Unreachable", 3, 1000],
  ["which doubles", "Busy", 5, 4000],
  ["up to half a minute", "Unreachable", 5000, 30_000],
  ["a refused password waits five minutes", "CredentialsRejected", 1, 300_000],
  ["and at most an hour", "CredentialsRejected", 9, 3_600_000],
  ["a refused command says nothing about the next", "CommandFailed", 9, 0],
] as const)("%s", (_, reason, failures, rest) => {
  expect(restAfter(reason, failures)).toBe(rest);
});

test("calls never overlap", async () => {
  const log: string[] = [];
  const bmc = queued(
    driver(async () => {
      log.push("start");
      await turn();
      log.push("end");
      return "on";
    }),
  );
  await Promise.all([bmc.power(), bmc.setPower("on"), bmc.bootFromNetworkOnce("uefi")]);
  expect(log).toEqual(["start", "end", "start", "end", "start", "end"]);
});

test("a resting BMC is not contacted, and a success forgets the failures", async () => {
  let now = 0;
  let calls = 0;
  const bmc = queued(
    driver(async () => {
      if (++calls === 3) return "on";
      throw new BmcError("CredentialsRejected", "No.");
    }),
    () => now,
  );
  await expect(bmc.power()).rejects.toMatchObject({ retryInMs: 300_000, transient: false });
  now = 299_000;
  await expect(bmc.power()).rejects.toMatchObject({ reason: "CredentialsRejected", retryInMs: 1000 });
  expect(calls).toBe(1);
  now = 300_000;
  await expect(bmc.power()).rejects.toMatchObject({ retryInMs: 600_000 });
  now = 900_000;
  await expect(bmc.power()).resolves.toBe("on");
  await expect(bmc.power()).rejects.toMatchObject({ retryInMs: 300_000 });
});
