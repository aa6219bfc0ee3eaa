import type { PowerRequest, Server } from "@ingot/api";
import { assess, awaitsHardware, isActionPurpose, isIdentified, isPaused } from "@ingot/lifecycle";
import { wantedPower, type Machine } from "@ingot/lifecycle";
import type { Fault } from "./fault.ts";

export interface Schedule {
  /** When the next poll or retry is due. */
  dueAt: number;
  /** The BMC is new, and has not been read yet. */
  unread: boolean;
  /** Visits in a row that failed. */
  failures: number;
  /** The request that waits for `dueAt`, because it failed or needs time. */
  heldRequest?: number;
  /** The next poll has work to do that a machine is waiting for. */
  urgent?: boolean;
}

export type Visit = { kind: "request"; request: PowerRequest } | { kind: "poll" } | { kind: "identify" };
export type Step = Visit | { kind: "wait"; forMs: number };

const firstRetryMs = 1000;
const longestRetryMs = 60_000;
const urgentTries = 3;
/** Polls go out in groups, since a process that wakes for each packet spends more on waking than on polls. */
const groups = { fewest: 20, largest: 100 };

const switching: PowerRequest["action"][] = ["on", "off", "cycle", "shutdown"];

interface LiveRequest extends PowerRequest {
  /** It was carried out, or has failed for good. */
  done: boolean;
  /** It is a standing one. */
  keepOn: boolean;
  /** It would switch a machine that is not known. */
  barred: boolean;
}

/** The latest request, if the rules still ask for it. */
export function liveRequest(machine: Machine): LiveRequest | undefined {
  const { powerRequest, powerControl } = machine.server.status ?? {};
  const wanted = wantedPower(machine);
  if (!powerRequest || wanted?.purpose !== powerRequest.purpose || wanted.action !== powerRequest.action) {
    return undefined;
  }
  const barred = switching.includes(powerRequest.action) && !isIdentified(machine);
  // Ingot's own requests wait for the identity. An operator is told at once.
  if (barred && !isActionPurpose(powerRequest.purpose)) return undefined;
  const done = [powerControl?.done, powerControl?.failed?.number].includes(powerRequest.number);
  return { ...powerRequest, done, keepOn: wanted.keepOn && !barred, barred };
}

interface Circumstances {
  observeOnly?: boolean;
  inspectedGeneration?: number;
}

export function decide(machine: Machine, schedule: Schedule, now: number, given: Circumstances = {}): Step {
  const mayIdentify = awaitsHardware(machine) && !isPaused(machine.server);
  if (mayIdentify && given.inspectedGeneration !== machine.server.metadata.generation) return { kind: "identify" };

  const request = given.observeOnly ? undefined : liveRequest(machine);
  const forMs = schedule.dueAt - now;
  if (request && !request.done) {
    const { number, action, purpose } = request;
    const isHeld = schedule.heldRequest === number && forMs > 0;
    return isHeld ? { kind: "wait", forMs } : { kind: "request", request: { number, action, purpose } };
  }
  // The agent reports a BMC during the wipe. The power-off that follows records the power, which saves a write.
  const readsNow = schedule.unread && (given.observeOnly === true || !awaitsPowerOff(machine));
  if (!readsNow && forMs > 0) return { kind: "wait", forMs };
  return { kind: mayIdentify ? "identify" : "poll" };
}

function awaitsPowerOff(machine: Machine): boolean {
  const situation = assess(machine);
  const isOnItsWay = situation.state === "wiping" || (situation.state === "clean" && !situation.resting);
  return isOnItsWay || machine.server.status?.phase === "Wiping";
}

/** Whether the visit starts at once. The others wait for their turn in the rota, as does a request that keeps failing. */
export function isUrgent({ urgent, heldRequest, failures }: Schedule, request: number | undefined): boolean {
  return urgent === true || (request !== undefined && (request !== heldRequest || failures < urgentTries));
}

const finalReasons: Fault["reason"][] = [
  "Unsupported",
  "PowerUnchanged",
  "PowerChanging",
  "ShutdownTimedOut",
  "NotIdentified",
];
const refusals: Fault["reason"][] = ["CommandFailed", "BadResponse"];

/** Whether this fault of a BMC that answers ends an operator's request. Ingot's own are tried for as long as they stand. */
export function endsAction({ number, purpose }: PowerRequest, reason: Fault["reason"], last: Schedule): boolean {
  const isThirdTry = last.heldRequest === number && last.failures >= 2;
  return isActionPurpose(purpose) && (finalReasons.includes(reason) || (refusals.includes(reason) && isThirdTry));
}

/** The clock and the dice, handed in so that these rules have neither. `random` is from 0 to 1. */
export interface Moment {
  now: number;
  random: number;
}

export interface Pace {
  intervalMs: number;
  servers: number;
}

/** `changed`: this replica saw the Server name another BMC. */
export function firstSchedule(server: Server, changed: boolean, pace: Pace, moment: Moment): Schedule {
  const { power, powerControl } = server.status ?? {};
  if (changed || power === undefined || powerControl?.error) {
    return { ...afterSuccess(pace, moment), unread: true };
  }
  // A replica that takes over BMCs that are known already spreads them over one interval.
  return pollAt(moment.now + pace.intervalMs * moment.random, pace);
}

function pollAt(time: number, { intervalMs, servers }: Pace): Schedule {
  // By halves, so that a fleet which grows keeps the times that it had.
  const halvings = Math.max(0, Math.ceil(Math.log2(servers / groups.fewest / groups.largest)));
  const grainMs = intervalMs / groups.fewest / 2 ** halvings;
  return { dueAt: Math.round(time / grainMs) * grainMs, unread: false, failures: 0 };
}

export function afterSuccess(pace: Pace, { now, random }: Moment): Schedule {
  return pollAt(now + pace.intervalMs * (0.9 + 0.2 * random), pace);
}

export function requestOf(visit: Visit): number | undefined {
  return visit.kind === "request" ? visit.request.number : undefined;
}

export function afterPause(visit: Visit, forMs: number, now: number): Schedule {
  return { dueAt: now + forMs, unread: false, failures: 0, heldRequest: requestOf(visit) };
}

export function afterFailure(last: Schedule, visit: Visit, intervalMs: number, { now, random }: Moment): Schedule {
  const waitMs = Math.min(firstRetryMs * 2 ** last.failures, longestRetryMs, intervalMs);
  return {
    dueAt: now + waitMs * (0.9 + 0.2 * random),
    unread: false,
    failures: last.failures + 1,
    heldRequest: requestOf(visit),
  };
}
