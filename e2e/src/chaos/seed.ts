import type { Claim } from "./claims.ts";
import { injectAll } from "./faults.ts";
import { faults } from "./journal.ts";
import type { Verdict } from "./judge.ts";
import { accept, attend } from "./operator.ts";
import type { Plan } from "./plan.ts";
import { shortfalls, work } from "./tally.ts";
import { sleep } from "./waiting.ts";
import { audit } from "./witness.ts";
import { play, runs } from "./workload.ts";
import type { World } from "./world.ts";

export interface Supervision {
  /** How long a wait may last with nothing moving. A busy host is slower, but still moves. */
  patienceMs: number;
  /** How much spawned work has not ended. */
  pending: () => number;
}

/** The run stood still. These were open. */
export class Unsettled extends Error {
  readonly open: Verdict[];

  constructor(open: Verdict[]) {
    super("The run stood still.");
    this.open = open;
  }
}

/** Waits until nothing is open, or nothing has moved for too long. Gives what is open then. */
async function waitOut<T>(world: World, patienceMs: number, open: () => T[] | Promise<T[]>): Promise<T[]> {
  const { installation, hall, journal, signal } = world;
  // Each of these happens a bounded number of times, so a machine that goes round in circles is not taken to move.
  const steps = (): number => work.reduce((sum, what) => sum + journal.countOf(what).all, 0);
  let last = { steps: -1, at: 0 };
  for (;;) {
    const [crashed] = installation.crashed();
    if (crashed) throw new Error(`A service ended by itself. Its log is ${crashed}.`);
    for (const { proxy } of Object.values(installation.services)) proxy.requests.length = 0;
    await Promise.all(hall.rigs.filter(({ needs }) => needs.size > 0).map((rig) => attend(world, rig)));

    const left = await open();
    if (steps() !== last.steps) last = { steps: steps(), at: performance.now() };
    if (left.length === 0 || performance.now() - last.at > patienceMs) return left;
    await sleep(500, signal);
  }
}

/** With a claim for every machine, all of them running shows that no machine is stuck, whatever its status says. */
async function converge(world: World, { patienceMs, pending }: Supervision): Promise<void> {
  const { hall, claims, judge } = world;
  const without = (detail: string): Verdict => ({ rule: "no-convergence", machine: undefined, detail });
  const open = await waitOut(world, patienceMs, async () => {
    const unsettled = judge.unsettled((name) => hall.rig(name).machine.state);
    if (unsettled.length > 0) return unsettled;
    if (pending() > 0) return [without("The workload has not come to its end.")];
    return (await claims.lingering()).map((name) => without(`${name} was deleted, and is still there.`));
  });
  if (open.length > 0) throw new Unsettled(open);
  for (const rig of hall.rigs) {
    rig.needs.clear();
    await audit(world, rig);
  }
}

/** Takes every machine from its first boot to a running claim, with no faults. Gives the claims. */
export async function moveIn(world: World, supervision: Supervision): Promise<Claim[]> {
  const tenants: Claim[] = [];
  const waiting = world.hall.rigs.values();
  // A few at a time, because the short reboot time-out is not meant for a whole hall's first boot.
  for (let lane = 0; lane < 24; lane++) {
    world.spawn(
      Promise.try(async () => {
        for (const rig of waiting) {
          await accept(world, rig);
          const claim = await world.claims.make(0, rig);
          await runs(world, claim);
          tenants.push(claim);
        }
      }),
    );
  }
  await converge(world, supervision);
  return tenants;
}

/** One storm, and the calm after it. It begins and ends with a running claim on every machine. */
export async function playSeed(
  world: World,
  supervision: Supervision,
  { seed, plan, tenants }: { seed: number; plan: Plan; tenants: Claim[] },
): Promise<{ stormMs: number }> {
  const { journal, hall, spawn } = world;
  const start = performance.now();
  journal.beginSeed();
  journal.storm = true;
  journal.note(faults, `seed ${seed} begins: UDP datagrams and answers to writes get lost`);
  for (const [at, script] of plan.scripts.entries()) {
    const claim = tenants[at];
    if (claim) spawn(play(world, claim, script).then((last) => (tenants[at] = last)));
  }
  const going = new Set(["a fault that did not end"]);
  spawn(injectAll(world, plan.faults).then(() => going.clear()));

  // Once the planned faults are over, losses and BMCs' faults go on until enough has happened.
  const missing = await waitOut(world, supervision.patienceMs, () => [
    ...going,
    ...shortfalls(journal, hall.rigs.length),
  ]);
  journal.storm = false;
  journal.note(faults, "the faults stop");
  const stormMs = performance.now() - start;

  await converge(world, supervision);
  if (missing.length > 0) throw new Error(`Too little happened during the faults: ${missing.join(", ")}.`);
  return { stormMs };
}
