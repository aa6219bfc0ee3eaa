import { Code, ConnectError } from "@connectrpc/connect";
import { writeRecords } from "@ingot/fleet";
import * as rules from "@ingot/lifecycle";
import type { AttemptRef, Refusal } from "@ingot/lifecycle";
import { Step, WipeMethod } from "@ingot/proto";
import { RateLimiter } from "@ingot/service";
import type { Context } from "./context.ts";
import { wipedDisksOf } from "./disk-results.ts";
import type { DiskResult } from "./requests.ts";
import { isSubject, withMachine, type Session } from "./session.ts";

const slowestHeartbeatMs = 10_000;

/** A full wipe takes hours, and must not push the rest of a machine's life off its timeline. */
const progressEvents = new RateLimiter({ perSecond: 1 / 120, burst: 1 });

export function wipeMethodOf({ flags }: Context): WipeMethod {
  return flags.insecureWipe ? WipeMethod.QUICK : WipeMethod.FULL;
}

export function unlessRefused<V extends { kind: string }>(verdict: V | Refusal): Exclude<V, Refusal> {
  if ("message" in verdict) throw new ConnectError(verdict.message, Code.FailedPrecondition);
  return verdict as Exclude<V, Refusal>;
}

/** Guards the calls that lead to a write on a machine. The report of a wipe that is over is still taken. */
export function refuseIfObserving({ flags }: Context): void {
  if (flags.observeOnly) throw new ConnectError(rules.observeOnlyNotice, Code.FailedPrecondition);
}

export function publishWipeStart(
  { flags, timeline }: Context,
  server: string,
  allocation: string,
  attempt: number,
): void {
  const detail = `Attempt ${attempt}, ${flags.insecureWipe ? "quick" : "full"}.`;
  timeline.publish({ server, allocation, step: Step.WIPE_STARTED, detail });
}

export function beginWipe(
  context: Context,
  session: Session,
  attempt: AttemptRef,
): Promise<{ setUpBmc: boolean; heartbeatIntervalMs: number }> {
  const { kube, flags } = context;
  return withMachine(context, session, async (machine) => {
    refuseIfObserving(context);
    const { change } = unlessRefused(rules.beginWipe(machine, attempt, new Date()));
    await writeRecords(kube, machine.server, change);
    if (change.attempt) publishWipeStart(context, session.server, session.allocation, change.attempt.number);
    return {
      setUpBmc: flags.autoBmcSetup && !machine.server.spec.bmc,
      heartbeatIntervalMs: Math.ceil(Math.min(slowestHeartbeatMs, flags.serverRebootTimeout / 6)),
    };
  });
}

export async function heartbeat(
  context: Context,
  session: Session,
  attempt: AttemptRef,
  disks: { doneBytes: number; totalBytes: number }[],
): Promise<void> {
  const { kube, fleet, flags, timeline } = context;
  refuseIfObserving(context);
  const decide = (machine: rules.Machine): rules.Verdict =>
    rules.heartbeat(machine, attempt, flags.serverRebootTimeout, new Date());

  // Most heartbeats need no write, and the cache can tell. A refusal stops a wipe, so it is never the cache's word.
  const cached = fleet.machine(session.server);
  const routine = isSubject(cached, session) && rules.isCurrentSession(cached, session.allocation) && decide(cached);
  if (!routine || routine.kind === "refused" || routine.change.attempt) {
    await withMachine(context, session, (machine) =>
      writeRecords(kube, machine.server, unlessRefused(decide(machine)).change),
    );
  }

  const percents = disks.map(({ doneBytes, totalBytes }) => (totalBytes ? (100 * doneBytes) / totalBytes : 100));
  if (percents.length > 0 && progressEvents.allow(session.server)) {
    const detail = `The slowest of ${disks.length} disks is at ${Math.floor(Math.min(100, ...percents))}%.`;
    timeline.publish({ server: session.server, step: Step.WIPE_PROGRESS, detail });
  }
}

export function reportWipe(
  context: Context,
  session: Session,
  attempt: AttemptRef,
  results: DiskResult[],
): Promise<{ clean: boolean }> {
  const { kube, log, timeline } = context;
  return withMachine(context, session, async (machine) => {
    const disks = wipedDisksOf(machine.server, results, wipeMethodOf(context));
    const { change, failure } = unlessRefused(rules.reportWipe(machine, attempt, disks, new Date()));
    await writeRecords(kube, machine.server, change);

    const { server, allocation } = session;
    if (change.clean) {
      const wiped = disks.filter(({ outcome }) => outcome === "Wiped").length;
      timeline.publish({
        server,
        allocation,
        step: Step.WIPED,
        detail: `${wiped} wiped and read back, ${disks.length - wiped} skipped.`,
      });
      log.info({ server, cause: change.clean.cause, wiped }, "The disks are clean");
    } else if (change.attempt) {
      timeline.publish({ server, allocation, step: Step.WIPE_FAILED, detail: failure, warning: true });
      log.warn({ server, failure }, "A wipe failed");
    }
    return { clean: failure === undefined };
  });
}
