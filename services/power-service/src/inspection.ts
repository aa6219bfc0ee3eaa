import type { Hardware, Server, ServerStatus } from "@ingot/api";
import { BmcError } from "@ingot/bmc";
import { readMachine, writeRecords } from "@ingot/fleet";
import { sameJson, timestamp } from "@ingot/kube";
import { awaitsHardware, hardwareLabelChanges, identityKeysOf, isPaused, judgeInspection } from "@ingot/lifecycle";
import { mustDropHardware, withHardware, type Machine, type InspectionVerdict } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "./context.ts";
import { hardwareOf } from "./hardware.ts";
import { publish, Withdrawn, type Job } from "./job.ts";
import type { PowerSwitch } from "./power-switch.ts";
import { writeStatus } from "./status.ts";

type Look = ServerStatus["outOfBand"];

/** The Servers that a lookup of this one's machine would find, itself perhaps among them. */
export function similarTo({ fleet }: Context, server: Server): Server[] {
  return identityKeysOf(server).flatMap((key) => fleet.servers.byIndex("identity", key));
}

/** A conflict if the spec has changed since `seen`, so it never replaces what an agent has just reported. */
function writeHardware({ kube }: Context, seen: Server, hardware: Hardware | undefined): Promise<Server> {
  const labels = hardwareLabelChanges(seen, hardware);
  return writeRecords(kube, seen, {}, { spec: { hardware: hardware ?? null }, labels });
}

/** Removes what an earlier inspection left, once it no longer holds. It needs no BMC. Returns whether it wrote. */
export async function dropOutdated(context: Context, machine: Machine): Promise<boolean> {
  const { server } = machine;
  if (isPaused(server)) return false;
  if (server.spec.hardware?.fromBmc !== undefined && mustDropHardware(server, similarTo(context, server))) {
    await writeHardware(context, server, undefined);
    context.log.info({ server: server.metadata.name }, "Removed the hardware that a BMC had reported");
    return true;
  }
  const look = server.status?.outOfBand;
  if (!look?.error || awaitsHardware(machine)) return false;
  await writeStatus(context.kube, server, { outOfBand: { ...look, error: undefined } });
  return true;
}

/** Gives the Server what its BMC told of, if it awaits that and no other Server is that machine. */
async function offer(job: Job, seen: Hardware | undefined): Promise<InspectionVerdict> {
  const { context, signal } = job;
  const { name, uid, generation } = job.machine.server.metadata;
  if (!awaitsHardware(job.machine)) return {};
  // A stale cache may have missed the other Server.
  const fresh = context.fleet.stale ? undefined : await readMachine(context.kube, name, signal);
  const isAsSeen = fresh?.server.metadata.uid === uid && fresh.server.metadata.generation === generation;
  if (!isAsSeen || isPaused(fresh.server) || !awaitsHardware(fresh)) throw new Withdrawn();

  const verdict = judgeInspection(fresh.server, seen, similarTo(context, withHardware(fresh.server, seen)));
  if (verdict.fill) {
    job.machine = { ...fresh, server: await writeHardware(context, fresh.server, verdict.fill) };
    publish(job, Step.INSPECTED, "Its BMC described the hardware");
  }
  context.inspections.inc({ outcome: verdict.problem?.reason ?? (verdict.fill ? "Filled" : "Nothing") });
  return verdict;
}

/** An operator's fresh look. It goes into the status, since the agent's list of disks is what wipes go by. */
export async function inspectOnRequest(job: Job, power: PowerSwitch): Promise<Look> {
  const hardware = hardwareOf(await power.inspect());
  return { time: timestamp(), hardware, error: (await offer(job, hardware)).problem };
}

/** Finds out which machine a Server is. Asking again, and learning nothing new, writes nothing. */
export async function identify(job: Job, power: PowerSwitch): Promise<Look> {
  const hardware = await power.inspect().then(hardwareOf, (error: unknown) => {
    if (error instanceof BmcError && error.reason === "Unsupported") return undefined;
    throw error;
  });
  const last = job.machine.server.status?.outOfBand;
  const { problem } = await job.atApi(() => offer(job, hardware));
  if (problem && !sameJson(problem, last?.error)) {
    job.context.recorder.warning(job.machine.server, "Server Management", problem.message);
  }
  const look = { hardware, error: problem };
  const isNews = !sameJson(look, { hardware: last?.hardware, error: last?.error });
  return isNews ? { time: timestamp(), ...look } : last;
}
