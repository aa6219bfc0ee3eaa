import { addAbortListener } from "node:events";
import { backoffMs, done, fenced, recheckIn, systemClock, type Outcome, type Share } from "@ingot/kube";
import { hasPowerControl, type Machine } from "@ingot/lifecycle";
import type { Part } from "@ingot/service";
import { Gauge } from "prom-client";
import type { Context } from "./context.ts";
import { decide, firstSchedule, isUrgent, requestOf } from "./decide.ts";
import { connector } from "./drivers.ts";
import { dropOutdated, similarTo } from "./inspection.ts";
import { Withdrawn, type Job } from "./job.ts";
import { noticeMedia } from "./media-upkeep.ts";
import { Rota, type Turn } from "./rota.ts";
import { Station } from "./station.ts";
import { writeStatus } from "./status.ts";
import { targetOf } from "./target.ts";
import { moment, paceOf, visit } from "./visit.ts";

// A visit to a dead BMC only waits. The rota never takes all of these, so power requests always find some.
const concurrency = 4096;
const afterWithdrawalMs = 250;
const errorBackoff = { firstMs: 250, maxMs: 60_000 };

/** The parts that drive this replica's BMCs, in starting order. */
export function powerParts(context: Context, share: Share): Part[] {
  const { fleet, kube, flags } = context;
  const connect = connector(context);
  const stations = new Map<string, Station>();
  const rota = new Rota((name) => controller.enqueue(name), systemClock);

  async function reconcile(name: string, interrupt: AbortSignal): Promise<Outcome> {
    using turn = rota.take(name);
    const known = stations.get(name);
    if (known?.hasMoved) {
      stations.delete(name);
      await known.close();
    }
    using hold = share.hold(name, interrupt);
    if (!hold) return done;
    const { signal } = hold;
    try {
      return await fenced(signal, () => attend(name, signal, turn));
    } catch (error) {
      if (signal.aborted) return recheckIn(afterWithdrawalMs);
      throw error;
    }
  }

  function book({ server }: Machine, { schedule, setback }: Station, at: number): Outcome {
    const lane = schedule.failures > 0 || server.status?.powerControl?.error ? "failing" : "working";
    rota.book(server.metadata.name, lane, Math.max(at, setback?.until ?? 0));
    return done;
  }

  function untilDue(machine: Machine, station: Station): Outcome {
    const { schedule } = station;
    if (!isUrgent(schedule, schedule.heldRequest)) return book(machine, station, schedule.dueAt);
    return recheckIn(Math.max(0, schedule.dueAt - performance.now()));
  }

  async function attend(name: string, signal: AbortSignal, turn: Turn | undefined): Promise<Outcome> {
    const machine = fleet.machine(name);
    const target = machine && hasPowerControl(machine.server) ? targetOf(machine.server) : undefined;
    const known = stations.get(name);
    if (known && known.target !== target) {
      stations.delete(name);
      await known.close();
    }
    if (!machine || (await dropOutdated(context, machine))) return done;
    if (target === undefined) {
      // The numbers stay, or a cycle would be carried out again when the BMC comes back.
      await writeStatus(kube, machine.server, { power: undefined, error: undefined });
      return done;
    }

    const station =
      stations.get(name) ??
      new Station(target, firstSchedule(machine.server, known !== undefined, paceOf(context), moment()));
    stations.set(name, station);
    station.hasMoved ||= !share.owns(name);
    noticeMedia(station, machine);
    const step = decide(machine, station.schedule, performance.now(), {
      observeOnly: flags.observeOnly,
      inspectedGeneration: station.inspectedGeneration,
    });
    if (step.kind === "wait") return untilDue(machine, station);
    const isRoutine = !isUrgent(station.schedule, requestOf(step));
    if (isRoutine && !turn) return book(machine, station, 0);
    rota.cancel(name);
    const atApi: Job["atApi"] = (work) => (isRoutine && turn ? turn.atApi(work, signal) : work());

    // A replica that has lost its share, or is stopping, must not even retransmit.
    using _interrupt = addAbortListener(signal, () => void station.close());
    try {
      await visit({ context, station, machine, signal, atApi }, step, connect);
      station.setback = undefined;
      return untilDue(machine, station);
    } catch (error) {
      // The power may have changed without being recorded.
      station.schedule = { ...station.schedule, dueAt: 0 };
      if (error instanceof Withdrawn) return recheckIn(afterWithdrawalMs);
      // The controller's own back-off starts anew whenever the Server is handed to the rota.
      const count = (station.setback?.count ?? 0) + 1;
      station.setback = { count, until: performance.now() + backoffMs(errorBackoff, count) };
      throw error;
    }
  }

  const controller = context.controller({ name: "power", concurrency, reconcile });
  fleet.onChange(controller.enqueue);
  // A Server that comes to stand for a machine may outrank one that has only a BMC's word for it.
  fleet.servers.onChange((now, before) => {
    if (!now || now.metadata.generation === before?.metadata.generation) return;
    for (const { metadata, spec } of similarTo(context, now)) {
      if (spec.hardware?.fromBmc !== undefined) controller.enqueue(metadata.name);
    }
  });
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
  gauge("ingot_power_polls_waiting", "Polls of working BMCs that are due, and wait for room.", () =>
    rota.waiting("working"),
  );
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
