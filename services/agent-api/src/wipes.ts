import { Code, ConnectError } from "@connectrpc/connect";
import type { Server } from "@ingot/api";
import { writeRecords } from "@ingot/fleet";
import * as rules from "@ingot/lifecycle";
import type { Attempt, AttemptRef, Refusal, WipePlan } from "@ingot/lifecycle";
import { Step, WipeMethod } from "@ingot/proto";
import { RateLimiter } from "@ingot/service";
import { Counter, type Registry } from "prom-client";
import type { Context } from "./context.ts";
import { wipedDisksOf } from "./disk-results.ts";
import { invalid, type DiskResult, type Inventory } from "./requests.ts";
import { seenDisksOf } from "./seen-disks.ts";
import { isSubject, speaksFor, withMachine, type Session } from "./session.ts";
import { describeProgress, type DiskProgress } from "./wipe-progress.ts";

const slowestHeartbeatMs = 10_000;

/** A full wipe takes hours, and must not push the rest of a machine's life off its timeline. */
const progressEvents = new RateLimiter({ perSecond: 1 / 120, burst: 1 });

export const wipedDisksCounter = (registry: Registry): Context["wipedDisks"] =>
  new Counter({
    name: "ingot_wipe_disks_total",
    help: "Disks in the reports of wipes, by what happened to them.",
    labelNames: ["outcome", "method"],
    registers: [registry],
  });

const wireMethods = { quick: WipeMethod.QUICK, zero: WipeMethod.FULL, secure: WipeMethod.SECURE };

const defaultMethodOf = ({ flags }: Context): WipePlan["method"] => (flags.insecureWipe ? "quick" : "zero");

/**
 * The method in a Wipe order, for agents that follow no plan. One that met a method it does not know would fall
 * silent. Offered one that it knows, it asks for leave, and is refused on the record.
 */
export function orderedMethodOf(context: Context, server: Server): WipeMethod {
  return (rules.wipePolicyOf(server).method ?? defaultMethodOf(context)) === "quick"
    ? WipeMethod.QUICK
    : WipeMethod.FULL;
}

export function unlessRefused<V extends { kind: string }>(verdict: V | Refusal): Exclude<V, Refusal> {
  if ("message" in verdict) throw new ConnectError(verdict.message, Code.FailedPrecondition);
  return verdict as Exclude<V, Refusal>;
}

/** Guards the calls that lead to a write on a machine. The report of a wipe that is over is still taken. */
export function refuseIfObserving({ flags }: Context): void {
  if (flags.observeOnly) throw new ConnectError(rules.observeOnlyNotice, Code.FailedPrecondition);
}

export function publishWipeStart({ timeline }: Context, server: string, allocation: string, attempt: Attempt): void {
  const { number, plan, failure } = attempt;
  if (failure) {
    timeline.publish({ server, allocation, step: Step.WIPE_FAILED, detail: failure.summary, warning: true });
    return;
  }
  const kept = plan?.disks?.filter(({ fate }) => fate === "Kept").length ?? 0;
  const detail = `Attempt ${number}, ${plan?.method ?? ""}${kept > 0 ? `, keeping ${kept} of the disks` : ""}.`;
  timeline.publish({ server, allocation, step: Step.WIPE_STARTED, detail });
}

/** Device names change from boot to boot, and the attempt is later judged by the Server's list of them. */
function requireListed(server: Server, disks: Inventory["disks"]): void {
  const listed = server.spec.hardware?.storage?.devices ?? [];
  const isListed = ({ deviceName, serial, wwid }: Inventory["disks"][number]): boolean =>
    listed.some(
      (each) => each.deviceName === deviceName && (each.serialNumber ?? "") === serial && (each.wwid ?? "") === wwid,
    );
  if (listed.length === disks.length && disks.every(isListed)) return;
  throw invalid("These disks are not those of the inventory. Call RefreshInventory first.");
}

export const heartbeatIntervalOf = ({ flags }: Context): number =>
  Math.ceil(Math.min(slowestHeartbeatMs, flags.serverRebootTimeout / 6));

interface Leave {
  setUpBmc: boolean;
  heartbeatIntervalMs: number;
  plan: { method: WipeMethod; wipe: string[] } | undefined;
}

/** `disks` is undefined for an agent that follows no plan. */
export function beginWipe(
  context: Context,
  session: Session,
  ref: AttemptRef,
  disks: Inventory["disks"] | undefined,
): Promise<Leave> {
  const { kube, flags } = context;
  const agent = disks ? ({ agent: "current", disks: seenDisksOf(disks) } as const) : ({ agent: "older" } as const);
  const offer = { ...agent, defaultMethod: defaultMethodOf(context) };
  return withMachine(context, session, async (machine) => {
    const { server } = machine;
    refuseIfObserving(context);
    const { change } = unlessRefused(rules.beginWipe(machine, ref, offer, new Date()));
    if (disks) requireListed(server, disks);
    await writeRecords(kube, server, change);
    if (change.attempt) publishWipeStart(context, session.server, session.allocation, change.attempt);

    const { plan, failure } = change.attempt ?? rules.recordsOf(server).attempt ?? {};
    if (failure) throw new ConnectError(`The wipe cannot begin: ${failure.summary}.`, Code.FailedPrecondition);
    const wipe = plan?.disks?.flatMap(({ deviceName, fate }) => (fate === "Wiped" ? deviceName : []));
    return {
      setUpBmc: flags.autoBmcSetup && !server.spec.bmc,
      heartbeatIntervalMs: heartbeatIntervalOf(context),
      plan: plan && wipe && { method: wireMethods[plan.method], wipe },
    };
  });
}

/** Most heartbeats need no write, and the cache can tell. A refusal stops the work, so it is never the cache's word. */
export async function beat(
  context: Context,
  session: Session,
  decide: (machine: rules.Machine) => rules.Verdict,
): Promise<void> {
  refuseIfObserving(context);
  const cached = context.fleet.machine(session.server);
  const routine = isSubject(cached, session) && speaksFor(cached, session) && decide(cached);
  if (routine && routine.kind === "allowed" && Object.keys(routine.change).length === 0) return;
  await withMachine(context, session, (machine) =>
    writeRecords(context.kube, machine.server, unlessRefused(decide(machine)).change),
  );
}

export async function heartbeat(
  context: Context,
  session: Session,
  attempt: AttemptRef,
  disks: DiskProgress[],
): Promise<void> {
  const { flags, timeline } = context;
  const progress = describeProgress(disks);
  await beat(context, session, (machine) =>
    rules.heartbeat(machine, attempt, flags.serverRebootTimeout, new Date(), progress),
  );
  if (progress && progressEvents.allow(session.server)) {
    timeline.publish({ server: session.server, step: Step.WIPE_PROGRESS, detail: `${progress}.` });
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
    const now = new Date();
    // An attempt that an older agent-api began has no plan.
    const { plan = { method: defaultMethodOf(context) } } = rules.recordsOf(machine.server).attempt ?? {};
    const disks = wipedDisksOf(machine.server, results, plan, now);
    const { change, failure } = unlessRefused(rules.reportWipe(machine, attempt, disks, now));
    await writeRecords(kube, machine.server, change);

    const recorded = change.clean?.disks ?? change.attempt?.failure?.disks ?? [];
    for (const { outcome, method = "" } of recorded) context.wipedDisks.inc({ outcome, method });

    const { server, allocation } = session;
    if (change.clean) {
      const count = (outcome: string): number => disks.filter((disk) => disk.outcome === outcome).length;
      const [wiped, kept] = [count("Wiped"), count("Kept")];
      const detail = `${wiped} wiped and read back, ${kept > 0 ? `${kept} kept, ` : ""}${count("Skipped")} skipped.`;
      timeline.publish({ server, allocation, step: Step.WIPED, detail });
      log.info({ server, cause: change.clean.cause, wiped, kept }, "The disks are clean");
    } else if (change.attempt) {
      timeline.publish({ server, allocation, step: Step.WIPE_FAILED, detail: failure, warning: true });
      log.warn({ server, failure }, "A wipe failed");
    }
    return { clean: failure === undefined };
  });
}
