import { addAbortListener } from "node:events";
import { done, fenced, recheckIn, sameJson, type Outcome, type Share } from "@ingot/kube";
import { hasPowerControl } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Part } from "@ingot/service";
import { Gauge } from "prom-client";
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

/** The parts that drive this replica's BMCs, in starting order. */
export function powerParts(context: Context, share: Share): Part[] {
  const { fleet, kube, flags } = context;
  const connect = connector(context);
  const stations = new Map<string, Station>();

  async function reconcile(name: string, interrupt: AbortSignal): Promise<Outcome> {
    const known = stations.get(name);
    if (known?.hasMoved) {
      stations.delete(name);
      await known.close();
    }
    using hold = share.hold(name);
    if (!hold) return done;
    const signal = AbortSignal.any([interrupt, hold.signal]);
    try {
      return await fenced(signal, () => attend(name, signal));
    } catch (error) {
      if (hold.signal.aborted) return recheckIn(afterWithdrawalMs);
      throw error;
    }
  }

  async function attend(name: string, signal: AbortSignal): Promise<Outcome> {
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
    station.hasMoved ||= !share.owns(name);
    const step = decide(machine, station.schedule, performance.now(), flags.observeOnly);
    if (step.kind === "wait") return recheckIn(step.forMs);

    // A replica that has lost its share, or is stopping, must not even retransmit.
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
  share.onChange(() => {
    for (const [name, station] of stations) station.hasMoved ||= !share.owns(name);
    for (const { metadata } of fleet.servers.values()) controller.enqueue(metadata.name);
  });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers: [context.metrics],
      collect() {
        this.set(read());
      },
    });
  gauge("ingot_power_bmcs", "BMCs that this replica drives.", () => stations.size);
  gauge("ingot_power_replicas", "Live replicas that this one sees; 0 while it has no Lease.", () => share.members);
  const sessions: Part = {
    name: "BMC sessions",
    start: () => undefined,
    async stop() {
      const open = [...stations.values()];
      stations.clear();
      await Promise.all(open.map((station) => station.close()));
    },
  };
  return [share, sessions, controller];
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
