import { expect, test } from "@jest/globals";
import { advance } from "./advance.ts";
import { decideBoot } from "./boot.ts";
import { after, changed, machine, policy, sample, sketches, type Sketch } from "./machine.fixture.ts";
import { withheld } from "./observe.ts";
import { decideOrder } from "./orders.ts";
import type { Machine } from "./situation.ts";
import { statusOf } from "./status.ts";

const week = 7 * 86_400;
const observing = { ...policy, observeOnly: true };

function settled(start: Machine, rules: typeof policy, seconds: number): Machine {
  const step = advance(start, rules, { now: after(seconds), id: "new" });
  return step.kind === "change" ? settled(changed(start, step.change), rules, seconds) : start;
}

test.each<[string, Sketch, string | undefined]>([
  ["unaccepted", sketches.discovered, undefined],
  ["just accepted", sketches.justAccepted, "Wipe"],
  ["released", sketches.released, "Wipe"],
  ["released but paused", { ...sketches.released, annotations: { "ingot.dev/paused": "" } }, undefined],
  ["uninspected and off", { status: { power: "off" } }, "PowerOn"],
  ["uninspected and on", { status: { power: "on" } }, undefined],
  ["wiped and on", { ...sketches.wiped, status: { power: "on" } }, "PowerOff"],
  ["reserved", sketches.reserved, "Install"],
  ["installed and off", { ...sketches.provisioned, status: { power: "off" } }, "PowerOn"],
  ["installed and on", { ...sketches.provisioned, status: { power: "on" } }, undefined],
])("says what is withheld from a server that is %s", (_, sketch, action) => {
  expect(withheld(machine(sketch))?.action).toBe(action);
});

test.each(Object.entries<Sketch>(sketches))("%s: no power request, wipe or install comes of observing", (_, sketch) => {
  const observed = settled(machine(sketch), observing, week);
  const facts = { machine: observed, serverClass: undefined, stale: false, defaultMethod: "ipxe-exit" } as const;
  expect(statusOf(observed, [], true).powerRequest).toBeUndefined();
  expect(decideOrder(observed, "a1", true).kind).not.toBe("wipe");
  expect(decideBoot({ ...facts, observeOnly: true }).kind).not.toBe("environment");
});

test.each<[string, Sketch]>([
  ["a wipe", sketches.wiping],
  ["the last attempt at a wipe", { records: { wipe: sample.wipe, attempt: { ...sample.attempt, number: 3 } } }],
  ["a first boot", sketches.provisioning],
])("%s gets its whole time-out after a week of observing", (_, sketch) => {
  const resumed = settled(settled(machine(sketch), observing, 1), policy, week);
  expect(advance(resumed, policy, { now: after(week), id: "new" })).toEqual({ kind: "wait", forMs: 60_000 });
});

test("an installed machine that always boots its Environment still does", () => {
  const diskless = machine({ ...sketches.provisioned, spec: { pxeBootAlways: true } });
  const facts = { machine: diskless, serverClass: undefined, stale: false, defaultMethod: "ipxe-exit" } as const;
  expect(decideBoot({ ...facts, observeOnly: true }).kind).toBe("environment");
});
