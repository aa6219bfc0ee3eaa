import type { Server } from "@ingot/api";
import { expect, test } from "@jest/globals";
import { Registry } from "prom-client";
import { Unaccepted } from "./unaccepted.ts";

const hardwareOf = (kib: number) => ({ system: { family: "x".repeat(kib * 1024) } });
const serverOf = (accepted: boolean, kib = 1) => ({ spec: { accepted, hardware: hardwareOf(kib) } }) as Server;

function capOf(maxUnacceptedServers: number) {
  const handlers: ((now?: Server, before?: Server) => void)[] = [];
  const warnings: string[] = [];
  const cap = new Unaccepted({
    flags: { maxUnacceptedServers },
    fleet: { servers: { onChange: (handler) => handlers.push(handler) } },
    log: { warn: (line: string) => warnings.push(line) },
    metrics: new Registry(),
  });
  const change = (now?: Server, before?: Server) => handlers.forEach((handler) => handler(now, before));
  return { cap, change, warnings, reserve: (kib = 1, twins: Server[] = []) => cap.reserve(hardwareOf(kib), twins) };
}

test("Servers that are being created count, accepted ones do not, and acceptance makes room", () => {
  const { change, reserve, warnings } = capOf(2);
  change(serverOf(true));
  change(serverOf(false));
  const place = reserve();
  for (const _ of [1, 2]) expect(reserve).toThrow(/has 2 unaccepted Servers.*--max-unaccepted-servers/);
  expect(warnings).toHaveLength(1);
  place[Symbol.dispose]();
  reserve();
  change(serverOf(true), serverOf(false));
  expect(reserve).not.toThrow();
});

test("large inventories use up the room sooner, whether they come at once or grow", () => {
  const { cap, change, reserve } = capOf(4);
  change(serverOf(false, 100));
  expect(() => reserve(40)).toThrow("used up their 128 KiB");
  expect(() => cap.checkGrowth(serverOf(false), hardwareOf(40))).toThrow("used up");
  // These still report: one of ordinary size, one that does not grow, an accepted one, and one made beforehand.
  cap.checkGrowth(serverOf(false), hardwareOf(31));
  cap.checkGrowth(serverOf(false, 100), hardwareOf(100));
  cap.checkGrowth(serverOf(true), hardwareOf(400));
  cap.checkGrowth({ spec: { accepted: false } } as Server, hardwareOf(400));
});

test("only so many unaccepted Servers share one UUID", () => {
  const { reserve } = capOf(10);
  expect(() => reserve(1, Array(256).fill(serverOf(false)))).toThrow("already have this machine's UUID");
  expect(() => reserve(1, Array(256).fill(serverOf(true)))).not.toThrow();
});
