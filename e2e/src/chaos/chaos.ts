import { setMaxListeners } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "@ingot/kube";
import { tempDir } from "@ingot/local-cluster";
import { Claims } from "./claims.ts";
import { Dice } from "./dice.ts";
import { loseAnswers } from "./faults.ts";
import { rackHall } from "./hall.ts";
import { install, type Installation } from "./installation.ts";
import { Journal } from "./journal.ts";
import { Judge, rules, type Rule, type Verdict } from "./judge.ts";
import { lossIn } from "./lossy-udp.ts";
import { planOf } from "./plan.ts";
import { moveIn, playSeed, Unsettled } from "./seed.ts";
import { tally } from "./tally.ts";
import { witness } from "./witness.ts";
import type { World } from "./world.ts";

export interface ChaosOptions {
  seeds: number[];
  machines: number;
  stormMs: number;
  patienceMs: number;
  /** Only this rule ends the run: with a guard removed, others may fall first. */
  awaited: Rule | undefined;
  say: (line: string) => void;
  interrupt: AbortSignal;
}

export interface Outcome {
  /** Its `rule` is undefined if the run itself failed. */
  failure: { rule: Rule | undefined } | undefined;
  /** It holds the logs, for the caller to keep or remove. */
  dir: string;
}

const setUp = "The set-up";

const secondsSince = (start: number): string => `${((performance.now() - start) / 1000).toFixed(0)} s`;

/** For whoever looks into a failure. The judge has spoken by then. */
async function keepObjects({ stack }: Installation, dir: string): Promise<void> {
  const get = ["get", "servers,serverbindings,serverclaims", "--all-namespaces", "-o", "yaml", "--request-timeout=10s"];
  await writeFile(join(dir, "objects.yaml"), await stack.kubernetes.run(get).catch(messageOf));
}

/** Runs the seeds one after another on one installation, and stops at the first failure. */
export async function runChaos(options: ChaosOptions): Promise<Outcome> {
  const { seeds, machines, stormMs, patienceMs, awaited, say, interrupt } = options;
  const dir = tempDir().path;
  const journal = new Journal();
  const over = new AbortController();
  const { signal } = over;
  setMaxListeners(0, signal);
  let stage = setUp;
  let failure: Outcome["failure"];

  function fail(rule: Rule | undefined, lines: string[], machine?: string): void {
    if (signal.aborted) return;
    failure = { rule };
    for (const line of [`${stage} FAILED.`, ...lines, ...journal.story(machine, Date.now())]) say(line);
    over.abort();
  }
  const headline = ({ rule, machine = "workload", detail }: Verdict): string => `${rule}: ${machine}: ${detail}`;
  function pronounce(verdict: Verdict, others: Verdict[] = []): void {
    const { rule, machine } = verdict;
    journal.note(machine ?? "workload", `VERDICT ${rule}`);
    if (awaited && rule !== awaited && rule !== "no-convergence") return;
    // A stall in the set-up, or of no machine, says nothing about the guard that was removed.
    const isTelling = !awaited || rule !== "no-convergence" || (stage !== setUp && machine !== undefined);
    fail(
      isTelling ? rule : undefined,
      [`Broken rule: ${rules[rule]}`, ...[verdict, ...others.slice(0, 10)].map(headline)],
      machine,
    );
  }
  function onError(error: unknown): void {
    const [first, ...others] = error instanceof Unsettled ? error.open : [];
    if (first) pronounce(first, others);
    else fail(undefined, [messageOf(error)]);
  }
  interrupt.addEventListener("abort", () => fail(undefined, ["It was interrupted."]));
  let pending = 0;
  function spawn(work: Promise<unknown>): void {
    pending++;
    void work.catch(onError).finally(() => pending--);
  }

  try {
    let start = performance.now();
    await using installation = await install(dir, signal);
    const { kube, network } = installation.stack;
    const loses = lossIn(journal, new Dice(`loss ${seeds.join()}`));
    await using hall = await rackHall(machines, network, loses);
    const claims = new Claims(kube, journal, signal);
    const judge = new Judge(claims.all, pronounce);
    const world: World = { installation, hall, claims, judge, journal, signal, spawn };
    const supervision = { patienceMs, pending: () => pending };
    loseAnswers(world, new Dice(`answers ${seeds.join()}`));
    for (const rig of hall.rigs) witness(world, rig);
    try {
      const tenants = await moveIn(world, supervision);
      say(`${machines} machines each run a claim, after ${secondsSince(start)}.`);
      for (const seed of seeds) {
        [stage, start] = [`Seed ${seed}`, performance.now()];
        const played = await playSeed(world, supervision, { seed, plan: planOf(seed, machines, stormMs), tenants });
        signal.throwIfAborted();
        say(`${stage} passed in ${secondsSince(start)}, of which ${(played.stormMs / 1000).toFixed(0)} s had faults.`);
        tally(journal).forEach((line) => say(line));
      }
    } catch (error) {
      onError(error);
      tally(journal).forEach((line) => say(line));
      await keepObjects(installation, dir);
    }
    over.abort();
  } catch (error) {
    onError(error);
  }

  await writeFile(join(dir, "journal.log"), journal.toString());
  return { failure, dir };
}
