import { expect, test } from "@jest/globals";
import { machineServiceNames } from "@ingot/stack";
import { Journal } from "./journal.ts";
import { bmcFaults, leastMachines, planOf, restarted, serviceFaults, temptations, twists } from "./plan.ts";
import { shortfalls } from "./tally.ts";

test("the seed fixes the plan", () => {
  expect(planOf(7, 40, 40_000)).toEqual(planOf(7, 40, 40_000));
  expect(planOf(8, 40, 40_000)).not.toEqual(planOf(7, 40, 40_000));
});

test.each([leastMachines, 13, 200])("a plan for %i machines has every kind of everything", (machines) => {
  for (let seed = 0; seed < 20; seed++) {
    const { faults, scripts } = planOf(seed, machines, 40_000);
    const kinds = scripts.flatMap((script) =>
      script.kind === "stay"
        ? script.trials.map(({ temptation }) => temptation)
        : script.rounds.flatMap(({ twist, bmc }) => [twist, bmc?.kind]),
    );
    expect(scripts).toHaveLength(machines);
    expect(kinds).toEqual(expect.arrayContaining([...bmcFaults, ...twists, ...temptations]));
    const distinct = new Set(faults.map(({ kind, target }) => `${kind} ${target}`));
    expect(distinct.size).toBe(machineServiceNames.length * serviceFaults.length + restarted.length);
  }
});

test("only what happens during the faults counts towards enough", () => {
  const journal = new Journal();
  for (const what of ["wipes", "restart: etcd"]) journal.count(what);
  journal.storm = true;
  for (const what of ["wipes", "kill: controller"]) journal.count(what);
  const missing = shortfalls(journal, 200);
  expect(missing).toEqual(expect.arrayContaining(["1 of 50 wipes", 'no "restart: etcd"', 'no "TFTP reply"']));
  expect(missing).not.toContain('no "kill: controller"');
});
