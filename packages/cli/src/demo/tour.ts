import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@ingot/kube";
import type { Operator } from "./operator.ts";
import { type Goal, type Move, nextMove } from "./plan.ts";
import type { DemoMachine } from "./rack.ts";
import { causeOf, type Stuck, stuckOf } from "./stuck.ts";
import { Tally, type Trouble } from "./tally.ts";

const tickMs = 100;
const reportEveryMs = 500;

export interface Progress {
  goal: Goal;
  total: number;
  done: number;
  underWay: number;
  troubles: Trouble[];
}

interface TourOptions {
  goal: Goal;
  /** How many may be under way. The next one starts when one of them settles. */
  atOnce: number;
  timeoutMs: number;
  signal: AbortSignal;
  /** How many machines are on, and wait for their turn to boot. */
  waitingToBoot: () => number;
  onProgress: (progress: Progress) => void;
}

export interface TourResult {
  done: DemoMachine[];
  stuck: Stuck[];
  /** Their turn never came, because stuck ones held every place. */
  notStarted: DemoMachine[];
}

/** Moves the machines towards the goal, until each has arrived, is the user's, or is stuck. */
export async function tour(
  operator: Operator,
  machines: readonly DemoMachine[],
  { goal, atOnce, timeoutMs, signal, waitingToBoot, onProgress }: TourOptions,
): Promise<TourResult> {
  const tally = new Tally(performance.now());
  const changed = new Set<DemoMachine>();
  const busy = new Set<DemoMachine>();
  const failures = new Map<DemoMachine, string>();
  using _following = operator.follow(machines, (machine) => {
    if (tally.has(machine.name)) changed.add(machine);
  });

  function act(move: Move, machine: DemoMachine): void {
    if (busy.has(machine)) return;
    busy.add(machine);
    // A request that fails is made again at a later tick, and named if the machine ends up stuck.
    void operator
      .make(move, machine)
      .then(() => failures.delete(machine))
      .catch((error: unknown) => failures.set(machine, messageOf(error)))
      .finally(() => {
        busy.delete(machine);
        changed.add(machine);
      });
  }

  function look(machine: DemoMachine): void {
    const standing = operator.standingOf(machine);
    const move = nextMove(goal, standing);
    if (!tally.has(machine.name) && !standing.registered) machine.simulated.powerOn();
    tally.note(machine.name, move.kind, causeOf(standing), performance.now());
    if (["accept", "claim", "release"].includes(move.kind)) act(move, machine);
  }

  const queue = machines.toReversed();
  let shortestLine = Infinity;
  for (let reportedAt = -Infinity; ;) {
    changed.forEach(look);
    changed.clear();
    for (let next; tally.underWay.size < atOnce && (next = queue.pop());) look(next);

    // In a reopened folder every machine boots again, and one that the tour waits for may be far back in that line.
    const now = performance.now();
    if (waitingToBoot() < shortestLine) [shortestLine, tally.progressAt] = [waitingToBoot(), now];

    const isOver = tally.underWay.size === 0 || now - tally.progressAt > timeoutMs;
    if (isOver || now - reportedAt >= reportEveryMs) {
      reportedAt = now;
      const { done, underWay } = tally;
      onProgress({
        goal,
        total: machines.length,
        done: done.size,
        underWay: underWay.size,
        troubles: tally.troubles(now),
      });
    }
    if (isOver) break;
    await sleep(tickMs, undefined, { signal });
  }

  return {
    done: machines.filter(({ name }) => tally.done.has(name)),
    stuck: machines
      .filter(({ name }) => tally.isUnfinished(name))
      .map((machine) => stuckOf(machine, operator.standingOf(machine), failures.get(machine))),
    notStarted: queue,
  };
}
