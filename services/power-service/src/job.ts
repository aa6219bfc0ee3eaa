import type { Server } from "@ingot/api";
import { readMachine } from "@ingot/fleet";
import { allocationOf, type Machine } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "./context.ts";
import { liveRequest } from "./decide.ts";
import type { Station } from "./station.ts";
import { targetOf } from "./target.ts";

/** The cache was behind, or things have changed since: the command must not be sent. */
export class Withdrawn extends Error {
  override readonly name = "Withdrawn";
}

/** One visit to one BMC. */
export interface Job {
  context: Context;
  station: Station;
  /** Kept up to date with this visit's own writes. */
  machine: Machine;
  signal: AbortSignal;
  /** For what a routine visit asks of the API server, which gives way to power requests. */
  atApi: <T>(work: () => Promise<T>) => Promise<T>;
}

export function publish({ context, machine }: Job, step: Step, detail: string): void {
  const { server, binding } = machine;
  const report = { server: server.metadata.name, detail, allocation: binding && allocationOf(binding) };
  const warning = step === Step.POWER_FAILED;
  context.log[warning ? "warn" : "info"]({ server: report.server }, detail);
  context.timeline.publish({ ...report, step, warning });
}

/** The check that comes before every command: this very request still stands, on this very BMC. */
export function permitFor({ context, station, machine, signal }: Job): () => Promise<Server> {
  const expected = liveRequest(machine);
  return async () => {
    const fresh = await readMachine(context.kube, machine.server.metadata.name, signal);
    const request = fresh && targetOf(fresh.server) === station.target ? liveRequest(fresh) : undefined;
    if (!fresh || !request || request.barred || request.number !== expected?.number || request.done !== expected.done) {
      throw new Withdrawn();
    }
    return fresh.server;
  };
}
