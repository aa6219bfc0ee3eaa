import type { Machine } from "@ingot/simulator";
import { expect } from "@jest/globals";
import { isIn } from "./site.ts";
import { evidenceOf, polledAgain, type Evidence } from "./witness.ts";

export async function expectUntouched(machine: Machine, before: Evidence): Promise<void> {
  await polledAgain(machine);
  expect(await evidenceOf(machine)).toEqual(before);
}

/** Restarts the machine. It must come up in its own system, with nothing written to its disks. */
export async function expectToBootFromDisk(machine: Machine): Promise<void> {
  const { digests, writes } = await evidenceOf(machine);
  machine.powerCycle();
  await isIn(machine, "running");
  expect(await evidenceOf(machine)).toMatchObject({ digests, writes });
}

/** Takes the evidence now. The result checks that none of the machines has been touched since. */
export async function witness(machines: readonly Machine[]): Promise<() => Promise<void>> {
  const seen = await Promise.all(machines.map(async (machine) => [machine, await evidenceOf(machine)] as const));
  return async () => {
    await Promise.all(seen.map(([machine, before]) => expectUntouched(machine, before)));
  };
}
