import type { PowerRequest, Server } from "@ingot/api";
import { wantedPower, type Machine } from "@ingot/lifecycle";

export interface Schedule {
  /** When the next poll or retry is due. */
  dueAt: number;
  /** The BMC is new, and has not been read yet. */
  unread: boolean;
  /** Visits in a row that failed. */
  failures: number;
  /** The request that the last of them was for. */
  failedRequest?: number;
}

export type Visit = { kind: "request"; request: PowerRequest } | { kind: "poll" };
export type Step = Visit | { kind: "wait"; forMs: number };

const firstRetryMs = 1000;
const longestRetryMs = 60_000;

/** The latest request, if the rules still ask for it. `keepOn` makes it a standing one. */
export function liveRequest(machine: Machine): (PowerRequest & { done: boolean; keepOn: boolean }) | undefined {
  const { powerRequest, powerControl } = machine.server.status ?? {};
  const wanted = wantedPower(machine);
  if (!powerRequest || wanted?.purpose !== powerRequest.purpose || wanted.action !== powerRequest.action) {
    return undefined;
  }
  return { ...powerRequest, done: powerControl?.done === powerRequest.number, keepOn: wanted.keepOn };
}

export function decide(machine: Machine, schedule: Schedule, now: number, observeOnly = false): Step {
  const request = observeOnly ? undefined : liveRequest(machine);
  const forMs = schedule.dueAt - now;
  if (request && !request.done) {
    const { number, action, purpose } = request;
    const isBackingOff = schedule.failedRequest === number && forMs > 0;
    return isBackingOff ? { kind: "wait", forMs } : { kind: "request", request: { number, action, purpose } };
  }
  // The agent reports a BMC during the wipe. The power-off that follows records the power, which saves a write.
  const readsNow = schedule.unread && machine.server.status?.phase !== "Wiping";
  return readsNow || forMs <= 0 ? { kind: "poll" } : { kind: "wait", forMs };
}

/** The clock and the dice, handed in so that these rules have neither. `random` is from 0 to 1. */
export interface Moment {
  now: number;
  random: number;
}

/** `changed`: this replica saw the Server name another BMC. */
export function firstSchedule(server: Server, changed: boolean, intervalMs: number, moment: Moment): Schedule {
  const { power, powerControl } = server.status ?? {};
  if (changed || power === undefined || powerControl?.error) {
    return { ...afterSuccess(intervalMs, moment), unread: true };
  }
  // A replica that takes over BMCs that are known already spreads them over one interval.
  return { dueAt: moment.now + intervalMs * moment.random, unread: false, failures: 0 };
}

export function afterSuccess(intervalMs: number, { now, random }: Moment): Schedule {
  return { dueAt: now + intervalMs * (0.9 + 0.2 * random), unread: false, failures: 0 };
}

export function afterFailure(last: Schedule, visit: Visit, intervalMs: number, { now, random }: Moment): Schedule {
  const waitMs = Math.min(firstRetryMs * 2 ** last.failures, longestRetryMs, intervalMs);
  return {
    dueAt: now + waitMs * (0.9 + 0.2 * random),
    unread: false,
    failures: last.failures + 1,
    failedRequest: visit.kind === "request" ? visit.request.number : undefined,
  };
}
