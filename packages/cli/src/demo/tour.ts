import { setTimeout as sleep } from "node:timers/promises";
import type { Condition } from "@ingot/api";
import { findCondition, messageOf } from "@ingot/kube";
import type { Operator } from "./operator.ts";
import { type Goal, type Move, nextMove, type Standing } from "./plan.ts";
import type { DemoMachine } from "./rack.ts";

const tickMs = 100;

export interface Stuck {
  machine: DemoMachine;
  /** One line: which machine, where it stands, and why. */
  report: string;
}

export interface TourResult {
  done: DemoMachine[];
  stuck: Stuck[];
}

export function readyOf(object: { status?: { conditions?: Condition[] } } | undefined): Condition | undefined {
  return findCondition(object?.status?.conditions, "Ready");
}

function describe(condition: Condition | undefined): string {
  if (!condition) return "it has no Ready condition; see the controller's log";
  return `Ready=${condition.status} (${condition.reason ?? ""}): ${condition.message ?? ""}`;
}

function explain({ name, simulated }: DemoMachine, { server, claim }: Standing, failure: string | undefined): string {
  const said = simulated.bootFailures.at(-1) ?? simulated.consoleLog.at(-1);
  return [
    server
      ? `${name} (Server ${server.metadata.name}) is ${server.status?.phase ?? "new"}, ${describe(readyOf(server))}`
      : `${name} (UUID ${simulated.uuid}) has no Server.${said ? ` Its console says: ${said}` : ""}`,
    claim?.status?.phase === "Pending" && `Its claim is Pending, ${describe(readyOf(claim))}`,
    failure,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Moves the machines towards the goal, until each has arrived, is the user's, or is stuck. */
export async function tour(
  operator: Operator,
  machines: readonly DemoMachine[],
  { goal, timeoutMs, signal }: { goal: Goal; timeoutMs: number; signal: AbortSignal },
): Promise<TourResult> {
  const visited = new Set<string>();
  const busy = new Set<DemoMachine>();
  const failures = new Map<DemoMachine, string>();
  let progressAt = performance.now();

  function act(move: Move, machine: DemoMachine): void {
    if (busy.has(machine)) return;
    busy.add(machine);
    // A request that fails is made again at a later tick, and named if the machine ends up stuck.
    void operator
      .make(move, machine)
      .then(() => failures.delete(machine))
      .catch((error: unknown) => failures.set(machine, messageOf(error)))
      .finally(() => busy.delete(machine));
  }

  for (;;) {
    const states = machines.map((machine) => {
      const standing = operator.standingOf(machine);
      const move = nextMove(goal, standing);
      return { machine, standing, move, settled: ["done", "leave", "stuck"].includes(move.kind) };
    });
    for (const { machine, standing, move } of states) {
      // Only a state that is new counts as progress, so a machine that goes round in circles still times out.
      const state = [machine.name, move.kind, standing.server?.status?.phase, readyOf(standing.server)?.reason].join();
      if (!visited.has(state)) progressAt = performance.now();
      visited.add(state);
    }

    if (states.every(({ settled }) => settled) || performance.now() - progressAt > timeoutMs) {
      return {
        done: states.filter(({ move }) => move.kind === "done").map(({ machine }) => machine),
        stuck: states
          .filter(({ move, settled }) => move.kind === "stuck" || !settled)
          .map(({ machine, standing }) => ({ machine, report: explain(machine, standing, failures.get(machine)) })),
      };
    }
    for (const { machine, move, settled } of states) if (!settled && move.kind !== "wait") act(move, machine);
    await sleep(tickMs, undefined, { signal });
  }
}
