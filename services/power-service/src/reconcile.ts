import { addAbortListener } from "node:events";
import { done, fenced, recheckIn, type Outcome, type Share } from "@ingot/kube";
import { hasPowerControl } from "@ingot/lifecycle";
import type { Part } from "@ingot/service";
import { Gauge } from "prom-client";
import { targetOf } from "./access.ts";
import type { Context } from "./context.ts";
import { decide, firstSchedule } from "./decide.ts";
import { connector } from "./drivers.ts";
import { dropOutdated, similarTo } from "./inspection.ts";
import { Withdrawn } from "./job.ts";
import { noticeMedia } from "./media-upkeep.ts";
import { Station } from "./station.ts";
import { writeStatus } from "./status.ts";
import { moment, visit } from "./visit.ts";

// A visit to a dead BMC only waits. With this many at once, it keeps no live one from its turn.
const concurrency = 4096;
const afterWithdrawalMs = 250;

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
    if (!machine || (await dropOutdated(context, machine))) return done;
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
    noticeMedia(station, machine);
    const step = decide(machine, station.schedule, performance.now(), {
      observeOnly: flags.observeOnly,
      inspectedGeneration: station.inspectedGeneration,
    });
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
