import { addAbortListener } from "node:events";
import { done, recheckIn, sameJson, type Outcome } from "@ingot/kube";
import { hasPowerControl } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Part } from "@ingot/service";
import { resolveAccess, targetOf } from "./access.ts";
import { carryOut, poll, publish, Withdrawn, type Job } from "./actions.ts";
import type { Context } from "./context.ts";
import { afterFailure, afterSuccess, decide, firstSchedule, type Moment, type Visit } from "./decide.ts";
import { connector, type Connect } from "./drivers.ts";
import { isFault } from "./fault.ts";
import { PowerSwitch } from "./power-switch.ts";
import { Station } from "./station.ts";
import { writeStatus } from "./status.ts";

// A visit to a dead BMC only waits. With this many at once, it keeps no live one from its turn.
const concurrency = 4096;
const afterWithdrawalMs = 250;

const moment = (): Moment => ({ now: performance.now(), random: Math.random() });

/** The leader's parts, in starting order. */
export function powerParts(context: Context): Part[] {
  const { fleet, kube, flags } = context;
  const connect = connector(context);
  const stations = new Map<string, Station>();

  async function reconcile(name: string, signal: AbortSignal): Promise<Outcome> {
    const machine = fleet.machine(name);
    const target = machine && hasPowerControl(machine.server) ? targetOf(machine.server) : undefined;
    const known = stations.get(name);
    if (known && known.target !== target) {
      stations.delete(name);
      await known.close();
    }
    if (!machine) return done;
    if (target === undefined) {
      // The numbers stay, or a cycle would be carried out again when the BMC comes back.
      await writeStatus(kube, machine.server, { power: undefined, error: undefined });
      return done;
    }

    const station =
      stations.get(name) ??
      new Station(target, firstSchedule(machine.server, known !== undefined, flags.powerPollInterval, moment()));
    stations.set(name, station);
    const step = decide(machine, station.schedule, performance.now());
    if (step.kind === "wait") return recheckIn(step.forMs);

    // A replica that is deposed or stopping must not even retransmit.
    using _interrupt = addAbortListener(signal, () => void station.close());
    try {
      await visit({ context, station, machine, signal }, step, connect);
      return recheckIn(Math.max(0, station.schedule.dueAt - performance.now()));
    } catch (error) {
      // The power may have changed without being recorded.
      station.schedule = { ...station.schedule, dueAt: 0 };
      if (error instanceof Withdrawn) return recheckIn(afterWithdrawalMs);
      throw error;
    }
  }

  const controller = context.controller({ name: "power", concurrency, reconcile });
  fleet.onChange(controller.enqueue);
  const sessions: Part = {
    name: "BMC sessions",
    start: () => undefined,
    async stop() {
      const open = [...stations.values()];
      stations.clear();
      await Promise.all(open.map((station) => station.close()));
    },
  };
  return [sessions, controller];
}

/** Talks to the BMC, records how that went, and sets the time of the next visit. */
async function visit(job: Job, step: Visit, connect: Connect): Promise<void> {
  const { context, station, signal } = job;
  const { kube, flags, recorder } = context;
  let power: PowerSwitch | undefined;
  try {
    const access = await resolveAccess(kube, job.machine.server, signal);
    power = new PowerSwitch(await station.connection(access, connect), signal);
    await (step.kind === "request" ? carryOut(job, power, step.request) : poll(job, power));
  } catch (fault) {
    if (!isFault(fault) || signal.aborted) throw fault;
    const { server } = job.machine;
    const error = { reason: fault.reason, message: fault.message };
    await writeStatus(kube, server, { power: power?.lastRead ?? "unknown", error });
    station.schedule = afterFailure(station.schedule, step, flags.powerPollInterval, moment());
    if (sameJson(error, server.status?.powerControl?.error)) return;
    recorder.warning(server, "Server Management", error.message);
    publish(job, Step.POWER_FAILED, error.message);
    return;
  }
  const finished = step.kind === "request" && { done: step.request.number };
  await writeStatus(kube, job.machine.server, { power: power.lastRead, error: undefined, ...finished });
  station.schedule = afterSuccess(flags.powerPollInterval, moment());
}
