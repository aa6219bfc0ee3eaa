import { expect, test } from "@jest/globals";
import { advance } from "./advance.ts";
import { whyNotAllocatable } from "./allocation.ts";
import { after, changed, machine, policy, sample, sketches, type Sketch } from "./machine.fixture.ts";
import { assess } from "./situation.ts";
import { statusOf } from "./status.ts";
import { maySetStockBmc, meetStockAgent, reportStockWipe } from "./stock-agent.ts";

const offer = { run: "r1", quick: false, setUpBmc: true };
const spec = { managementApi: undefined, hardware: { storage: { devices: [{ deviceName: "/dev/sda", size: 512 }] } } };
const met = (sketch: Sketch) => changed(machine(sketch), meetStockAgent(machine(sketch), offer, after(0)));

test.each(Object.keys(sketches))("on a machine that is %s it reports a wipe only after it was told to", (name) => {
  const sketch = { ...sketches[name], spec: { ...spec, ...sketches[name].spec } };
  expect([reportStockWipe(machine(sketch), after(1)).kind, maySetStockBmc(machine(sketch), after(1))]).toEqual([
    "refused",
    false,
  ]);
  const due = name === "wiping" || name === "released";
  expect([reportStockWipe(met(sketch), after(1)).kind, maySetStockBmc(met(sketch), after(1))]).toEqual([
    due ? "allowed" : "refused",
    due,
  ]);
});

test.each<[string, Sketch, string]>([
  ["arrived accepted", sketches.arrivedAccepted, "held"],
  ["was found blank", { records: { inspection: sample.discovered } }, "held"],
  ["is to be wiped for being blank", { records: { wipe: { ...sample.wipe, cause: "FoundBlank" } } }, "held"],
  ["is in doubt", { records: { clean: sample.clean, doubt: { id: "d" } } }, "held"],
  ["is clean", sketches.available, "clean"],
])("after it has met a machine that %s, no wipe follows", (_, sketch, state) => {
  expect(assess(met(sketch)).state).toBe(state);
  expect(advance(met(sketch), policy, { now: after(1), id: "w2" })).toEqual({ kind: "rest" });
});

test.each<[string, Sketch]>([
  ["paused", { annotations: { "ingot.dev/paused": "" } }],
  ["no longer accepted", { spec: { accepted: false } }],
])("a machine that is %s is not told to wipe, and its report does not count", (_, halted) => {
  expect(meetStockAgent(machine({ ...sketches.wiping, ...halted }), offer, after(0))).toEqual({});
  const attempt = { ...sample.attempt, stock: { quick: true, setUpBmc: true } };
  const midway = machine({ records: { wipe: sample.wipe, attempt }, ...halted });
  expect([reportStockWipe(midway, after(1)).kind, maySetStockBmc(midway, after(1))]).toEqual(["refused", false]);
});

test("a clean machine waits a minute for its BMC, and is then handed out without one", () => {
  const wiping = met({ ...sketches.wiping, spec });
  const clean = changed(wiping, reportStockWipe(wiping, after(0)).change);
  expect(statusOf(clean, [])).toMatchObject({ isClean: true, restingSince: undefined });
  expect(whyNotAllocatable(clean)).toContain("a minute to set up the BMC");
  expect([59, 60].map((seconds) => maySetStockBmc(clean, after(seconds)))).toEqual([true, false]);
  expect([299, 300].map((seconds) => reportStockWipe(clean, after(seconds)))).toMatchObject([
    { kind: "allowed", change: {} },
    { kind: "refused" },
  ]);
  expect(advance(clean, policy, { now: after(59), id: "x" })).toEqual({ kind: "wait", forMs: 1000 });

  const late = changed(clean, advance(clean, policy, { now: after(60), id: "x" }).change);
  expect(statusOf(late, [])).toMatchObject({ phase: "Available", ready: true });
});
