import { Code, ConnectError } from "@connectrpc/connect";
import { writeRecords } from "@ingot/fleet";
import * as rules from "@ingot/lifecycle";
import type { AttemptRef, InstallPlan } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { RateLimiter } from "@ingot/service";
import type { Context } from "./context.ts";
import { nodeClaimOf } from "./join.ts";
import type { InstallOutcome, Inventory } from "./requests.ts";
import { seenDisksOf } from "./seen-disks.ts";
import { withMachine, type Session } from "./session.ts";
import { beat, heartbeatIntervalOf, refuseIfObserving, unlessRefused } from "./wipes.ts";

const progressEvents = new RateLimiter({ perSecond: 1 / 20, burst: 1 });

const inMib = (bytes: number): string => `${Math.floor(bytes / 2 ** 20)} MiB`;

export function confirmPresence(
  context: Context,
  session: Session,
  { allocation, agentId }: { allocation: string; agentId: string },
): Promise<unknown> {
  return withMachine(context, session, (machine) => {
    refuseIfObserving(context);
    const { change } = unlessRefused(rules.confirmPresence(machine, allocation, agentId));
    return writeRecords(context.kube, machine.server, change);
  });
}

export function beginInstall(
  context: Context,
  session: Session,
  ref: AttemptRef,
  disks: Inventory["disks"],
): Promise<{ plan: Omit<InstallPlan, "image"> & { path: string; join: boolean }; heartbeatIntervalMs: number }> {
  const { server, allocation } = session;
  return withMachine(context, session, async (machine) => {
    refuseIfObserving(context);
    const join = (await nodeClaimOf(context, machine)) !== undefined;
    const { change, plan } = unlessRefused(rules.beginInstall(machine, ref, seenDisksOf(disks), new Date()));
    await writeRecords(context.kube, machine.server, change);
    const { number, disk = "", failure } = change.installing ?? {};
    if (!plan) {
      const detail = failure?.message ?? "An earlier attempt may have completed the disk, so that is booted.";
      context.timeline.publish({ server, allocation, step: Step.INSTALL_FAILED, detail, warning: true });
      throw new ConnectError(`The install cannot begin. ${detail}`, Code.FailedPrecondition);
    }
    const { image, ...steps } = plan;
    if (number) {
      context.timeline.publish({
        server,
        allocation,
        step: Step.INSTALL_STARTED,
        detail: `Attempt ${number}: ${image} to ${disk}.`,
      });
    }
    return {
      plan: { ...steps, join, path: rules.imagePath(image, plan.checksum) },
      heartbeatIntervalMs: heartbeatIntervalOf(context),
    };
  });
}

export async function installHeartbeat(
  context: Context,
  session: Session,
  ref: AttemptRef,
  { doneBytes, totalBytes, sealing }: { doneBytes: number; totalBytes: number; sealing: boolean },
): Promise<void> {
  const progress =
    totalBytes > 0 ? `${inMib(doneBytes)} of ${inMib(Math.max(doneBytes, totalBytes))} written` : undefined;
  const rebootTimeoutMs = context.flags.serverRebootTimeout;
  await beat(context, session, (machine) =>
    rules.installHeartbeat(machine, ref, { rebootTimeoutMs, now: new Date(), progress, sealing }),
  );
  if (progress && doneBytes > 0 && progressEvents.allow(session.server)) {
    context.timeline.publish({ server: session.server, step: Step.INSTALL_PROGRESS, detail: `${progress}.` });
  }
}

export function reportInstall(
  context: Context,
  session: Session,
  ref: AttemptRef,
  outcome: InstallOutcome,
): Promise<void> {
  const { kube, log, timeline } = context;
  const { server, allocation } = session;
  return withMachine(context, session, async (machine) => {
    const failure = outcome.case === "failed" ? outcome.value : undefined;
    const { change } = unlessRefused(rules.reportInstall(machine, ref, failure, new Date()));
    await writeRecords(kube, machine.server, change);
    if (!change.installing) return;
    if (outcome.case === "failed") {
      timeline.publish({ server, allocation, step: Step.INSTALL_FAILED, detail: outcome.value.message, warning: true });
      log.warn({ server, ...outcome.value }, "An install failed");
      return;
    }
    const { imageBytes, warning } = outcome.value;
    const detail = `${inMib(imageBytes)}, verified. ${warning}`.trim();
    timeline.publish({ server, allocation, step: Step.IMAGE_WRITTEN, detail, warning: warning !== "" });
    log.info({ server, imageBytes }, "An image is written");
  });
}
