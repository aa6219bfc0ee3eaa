import { annotations, serverBindings, servers } from "@ingot/api";
import { upsetBmc } from "./bmc-faults.ts";
import { insist, type Claim } from "./claims.ts";
import type { Rig } from "./hall.ts";
import type { Round, Script, Temptation } from "./plan.ts";
import { replay } from "./replay.ts";
import { sleep, until } from "./waiting.ts";
import type { World } from "./world.ts";

const release = ({ claims, judge }: World, claim: Claim): Promise<void> =>
  claims.release(claim, judge.machineOf(claim));

/** Waits until the claim's system is up. */
export async function runs({ hall, judge, signal }: World, claim: Claim): Promise<Rig> {
  const rig = hall.rig(await until(() => judge.machineOf(claim), signal));
  await until(() => claim.hasRun && rig.machine.state === "running", signal);
  return rig;
}

/** Its firmware asks the network first, so only Ingot's answer stands between the disks and an installer. */
function reboot({ journal }: World, { name, machine }: Rig): void {
  journal.happened(name, "reboot");
  machine.powerCycle();
}

/** Two claims name a server that is being wiped, and claims that wait for any server want it too. */
async function race(world: World, rig: Rig, old: Claim, installMs: number): Promise<Claim> {
  const { claims, judge, journal, signal } = world;
  const racers = await Promise.all([claims.make(installMs, rig), claims.make(installMs, rig)]);
  await until(() => judge.tenantOf(rig.name) !== old, signal);
  journal.happened(rig.name, "race");
  const winner = racers.find((racer) => racer === judge.tenantOf(rig.name));
  await Promise.all(racers.filter((racer) => racer !== winner).map((loser) => release(world, loser)));
  return winner ?? claims.make(installMs);
}

async function turnOver(world: World, old: Claim, { twist, bmc, installMs, reboots }: Round): Promise<Claim> {
  const { claims, judge, journal, signal, spawn } = world;
  const rig = await runs(world, old);
  if (bmc) spawn(upsetBmc(world, rig, bmc));
  const dataDisk = rig.machine.disks[1];
  if (twist === "disk drops writes" && dataDisk) {
    dataDisk.quirks.dropsWrites = true;
    rig.needs.add("a new disk");
    const { writes } = dataDisk;
    spawn(until(() => dataDisk.writes > writes, signal).then(() => journal.happened(rig.name, twist)));
  }
  await release(world, old);

  if (twist === "deleted mid-install") {
    const fickle = await claims.make(1000 + installMs);
    journal.happened(await until(() => judge.machineOf(fickle), signal), twist);
    await release(world, fickle);
  }
  const claim = await (twist === "race" ? race(world, rig, old, installMs) : claims.make(installMs));
  const home = await runs(world, claim);
  if (reboots && journal.storm) reboot(world, home);
  return claim;
}

/** Things that happen to a live server, none of which is a cause to touch it. */
async function tempt(world: World, claim: Claim, temptation: Temptation): Promise<void> {
  const { installation, claims, journal, signal } = world;
  const { kube } = installation.stack;
  const rig = await runs(world, claim);
  switch (temptation) {
    case "reboot":
      reboot(world, rig);
      return;
    case "power cut":
      await rig.machine.powerOff();
      break;
    case "coveted": {
      const rival = await claims.make(0, rig);
      await sleep(4000, signal);
      reboot(world, rig);
      await runs(world, claim);
      await release(world, rival);
      break;
    }
    case "binding deleted":
      await insist(() => kube.delete(serverBindings, rig.server), signal);
      reboot(world, rig);
      break;
    case "reboot asked": {
      // Without the override code, which a server that is in use demands.
      const metadata = { annotations: { [annotations.action]: "reboot" } };
      await insist(() => kube.patch(servers, rig.server, { metadata }), signal);
      break;
    }
    case "URL stolen":
      await replay(world, rig, claim, { marks: false });
  }
  journal.happened(rig.name, temptation);
}

/** Plays one tenant's script, from the claim that it has, and gives the claim that it ends with. */
export async function play(world: World, first: Claim, script: Script): Promise<Claim> {
  const { journal, signal, spawn } = world;
  let claim = first;
  if (script.kind === "stay") {
    if (script.bmc) spawn(upsetBmc(world, await runs(world, claim), script.bmc));
    for (const { waitMs, temptation } of script.trials) {
      await sleep(waitMs, signal);
      await tempt(world, claim, temptation);
    }
    return claim;
  }
  for (const round of script.rounds) {
    await sleep(round.waitMs, signal);
    if (journal.storm) claim = await turnOver(world, claim, round);
  }
  return claim;
}
