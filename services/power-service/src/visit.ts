import { BmcError } from "@ingot/bmc";
import { resolveAccess } from "@ingot/bmc-access";
import { sameJson } from "@ingot/kube";
import { Step } from "@ingot/proto";
import { carryOut, poll } from "./actions.ts";
import type { Context } from "./context.ts";
import { afterFailure, afterPause, afterSuccess, endsAction, type Moment, type Pace, type Visit } from "./decide.ts";
import type { Connect, Connection } from "./drivers.ts";
import { isFault, NotYet, type Fault } from "./fault.ts";
import { identify } from "./inspection.ts";
import { publish, Withdrawn, type Job } from "./job.ts";
import { doubtsLogin, isRecentEnough, refusesLogin } from "./login-age.ts";
import { tendMedia } from "./media-upkeep.ts";
import { PowerSwitch } from "./power-switch.ts";
import { changesStatus, writeStatus, type Change } from "./status.ts";

const soonMs = 5000;

export const moment = (): Moment => ({ now: performance.now(), random: Math.random() });

export const paceOf = ({ flags, fleet }: Context): Pace => ({
  intervalMs: flags.powerPollInterval,
  servers: fleet.servers.size,
});

async function act(job: Job, power: PowerSwitch, step: Visit): Promise<Change> {
  switch (step.kind) {
    case "request":
      return { ...(await carryOut(job, power, step.request)), done: step.request.number };
    case "identify":
      await power.read();
      return { outOfBand: await identify(job, power) };
    case "poll":
      await poll(job, power);
      return {};
  }
}

/** While the power is changing, the status keeps what it was before. */
function readingOf(power: PowerSwitch | undefined): Change {
  return power?.lastRead === "changing" ? {} : { power: power?.lastRead ?? "unknown" };
}

async function record({ context, machine: { server }, atApi }: Job, change: Change): Promise<void> {
  if (changesStatus(server, change)) await atApi(() => writeStatus(context.kube, server, change));
}

function keptConnection({ station, machine }: Job, step: Visit): Connection | undefined {
  const { loginRead, schedule } = station;
  const need = { visit: step.kind, isFailing: schedule.failures > 0, generation: machine.server.metadata.generation };
  return loginRead && isRecentEnough(loginRead, need, performance.now()) ? station.openConnection : undefined;
}

async function freshConnection(
  { context, station, machine, signal, atApi }: Job,
  connect: Connect,
): Promise<Connection> {
  station.loginRead = undefined;
  const access = await atApi(() => resolveAccess(context.kube, machine.server, signal, "power-service"));
  const connection = await station.connection(access, connect, signal);
  station.loginRead = { ...moment(), generation: machine.server.metadata.generation };
  return connection;
}

async function recordFault(job: Job, step: Visit, fault: Fault, power: PowerSwitch | undefined): Promise<void> {
  const { context, station } = job;
  const { flags, recorder } = context;
  const { server } = job.machine;
  const error = { reason: fault.reason, message: fault.message };

  if (step.kind === "request" && power?.lastRead && endsAction(step.request, fault.reason, station.schedule)) {
    const failed = { ...error, number: step.request.number };
    await record(job, { ...readingOf(power), error: undefined, failed });
    station.schedule = afterSuccess(paceOf(context), moment());
    publish(job, Step.POWER_FAILED, error.message);
    return;
  }
  await record(job, { ...readingOf(power), error });
  station.schedule = afterFailure(station.schedule, step, flags.powerPollInterval, moment());
  // Until the driver's rest is over, a visit could only find a corrected login.
  if (fault instanceof BmcError && !doubtsLogin(fault.reason)) {
    station.schedule.dueAt = Math.max(station.schedule.dueAt, performance.now() + fault.retryInMs);
  }
  if (sameJson(error, server.status?.powerControl?.error)) return;
  recorder.warning(server, "Server Management", error.message);
  publish(job, Step.POWER_FAILED, error.message);
}

/** Talks to the BMC, records how that went, and sets the time of the next visit. */
export async function visit(job: Job, step: Visit, connect: Connect): Promise<void> {
  const { context, station, signal } = job;
  const { generation } = job.machine.server.metadata;
  const kept = keptConnection(job, step);
  let power: PowerSwitch | undefined;
  try {
    power = new PowerSwitch(kept ?? (await freshConnection(job, connect)), signal);
    const outcome = await act(job, power, step);
    await tendMedia(job, power, step);
    await record(job, { ...readingOf(power), error: undefined, ...outcome });
    station.schedule = afterSuccess(paceOf(context), moment());
  } catch (error) {
    if (signal.aborted) throw error;
    if (isFault(error)) {
      if (doubtsLogin(error.reason)) station.loginRead = undefined;
      // The Secret may have changed together with the BMC, and then nothing is wrong. The next visit reads it.
      if (kept && refusesLogin(error.reason)) throw new Withdrawn();
      await recordFault(job, step, error, power);
    } else if (error instanceof NotYet) {
      await record(job, { ...readingOf(power), error: undefined });
      station.schedule = afterPause(step, error.forMs, performance.now());
    } else {
      throw error;
    }
  }
  // A request is often followed by another, so only a poll gives its session back at once.
  const isOver = step.kind === "poll" && station.schedule.dueAt - performance.now() > soonMs;
  if (isOver) station.openConnection?.bmc.hangUp?.();
  if (step.kind === "identify") station.inspectedGeneration = generation;
}
