import { deepStrictEqual, ok } from "node:assert/strict";
import { recordsOf } from "@ingot/lifecycle";
import type { Machine } from "@ingot/simulator";
import { isBlank, powerLogOf } from "../../site/witness.ts";
import type { Hall } from "./hall.ts";

/** All that a BMC is made to do in one life: on for the claim, off and on to restart for the wipe, and off. */
const ONE_LIFE = ["on by bmc", "off by bmc", "on by bmc", "off by bmc"];

export interface Load {
  /** These go from claim to wipe, again and again. */
  busy: Machine[];
  /** Each of these is in the middle of a wipe from before the disturbance until after it. */
  wiping: Machine[];
}

/**
 * Runs `disturb` while machines provision, and fails unless the machines' own disks and power logs show that it did
 * them no harm. They must be available before, and are again afterwards.
 */
export async function underLoad(hall: Hall, { busy, wiping }: Load, disturb: () => Promise<void>): Promise<void> {
  const finishers = await Promise.all(wiping.map((machine) => holdWipe(hall, machine)));
  let disturbed = false;
  const lives = busy.map(async (machine) => {
    do await oneLife(hall, machine);
    while (!disturbed);
  });
  const disturbance = disturb()
    .finally(() => (disturbed = true))
    .then(() => Promise.all(finishers.map((finish) => finish())));
  await Promise.all([disturbance, ...lives]);
}

async function oneLife(hall: Hall, machine: Machine): Promise<void> {
  const before = machine.powerLog.length;
  const claim = await hall.provision(machine);
  deepStrictEqual(await machine.disks[0]?.installedSystem(), { config: claim.config });

  await hall.release(claim);
  await hall.rests(machine);
  ok(await isBlank(machine), `${machine.uuid} is available, but not blank`);
  const byBmc = powerLogOf(machine)
    .slice(before)
    .filter((event) => event.endsWith("bmc"));
  deepStrictEqual(byBmc, ONE_LIFE);
}

/** Brings a machine to the first write of a wipe, and stops its disk there. Gives the function that lets it go on. */
async function holdWipe(hall: Hall, machine: Machine): Promise<() => Promise<void>> {
  const claim = await hall.provision(machine);
  const [disk] = machine.disks;
  ok(disk);
  const { writes } = disk;
  disk.quirks.hangsOn = "writes";
  await hall.release(claim);
  const begun = await hall.until(
    machine,
    "begin its wipe",
    (server) => disk.writes > writes && !!recordsOf(server).attempt,
  );
  const { run } = recordsOf(begun).attempt ?? {};
  const [power, held] = [powerLogOf(machine), disk.writes];

  return async () => {
    const { attempt } = recordsOf(await hall.server(machine));
    deepStrictEqual(
      { run: attempt?.run, attempts: attempt?.number, failures: attempt?.failures, writes: disk.writes },
      { run, attempts: 1, failures: 0, writes: held },
    );
    deepStrictEqual(await disk.installedSystem(), { config: claim.config });

    disk.quirks.hangsOn = "nothing";
    const { clean } = recordsOf(await hall.rests(machine));
    deepStrictEqual({ run: clean?.run, power: powerLogOf(machine) }, { run, power: [...power, "off by bmc"] });
    ok(await isBlank(machine), `${machine.uuid} is available, but not blank`);
  };
}
