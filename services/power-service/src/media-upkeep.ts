import { mediaLifetime, usesVirtualMedia } from "@ingot/fleet";
import type { Machine } from "@ingot/lifecycle";
import type { Visit } from "./decide.ts";
import { type Job, Withdrawn } from "./job.ts";
import { bootOf, occasionOf, stanceOf } from "./media-stance.ts";
import { eject, freshMachine, load } from "./media.ts";
import type { PowerSwitch } from "./power-switch.ts";
import type { Station } from "./station.ts";

/** Brings the next poll forward when the drive should be emptied or filled. */
export function noticeMedia({ drive, schedule }: Station, machine: Machine): void {
  if (!usesVirtualMedia(machine.server)) return;
  const now = new Date();
  const [before, occasion] = [drive.noticed, occasionOf(machine, now)];
  drive.noticed = occasion;
  // A replica that takes over many BMCs leaves each to its first poll.
  if (before === undefined || before === occasion || schedule.heldRequest !== undefined) return;
  if (!["empty", "ready", "ready-once"].includes(stanceOf(machine, now))) return;
  schedule.dueAt = 0;
  schedule.urgent = true;
}

/** Ends a visit, so that a restart which is not Ingot's doing finds the right thing in the drive. */
export async function tendMedia(job: Job, power: PowerSwitch, visit: Visit): Promise<void> {
  const { context, station, machine } = job;
  if (context.flags.observeOnly || !usesVirtualMedia(machine.server)) return;
  const now = new Date();
  const [stance, occasion] = [stanceOf(machine, now), occasionOf(machine, now)];
  const [isNew, isOn, isPoll] = [station.drive.loaded !== occasion, power.lastRead === "on", visit.kind === "poll"];
  const isDue = {
    leave: false,
    // Not with a request, which a drive that will not open must not hold up.
    empty: isPoll && isNew,
    "ready-if-found-on": isNew && isOn && visit.kind === "request" && visit.request.action === "on",
    "ready-once": isPoll && isOn && isNew,
    // A one-time boot is used up by a restart, and the URL expires.
    ready: isPoll && isOn,
  }[stance];
  if (!isDue) return;

  const permit = async (): Promise<void> => {
    if (occasionOf(await freshMachine(job), new Date()) !== occasion) throw new Withdrawn();
  };
  if (stance !== "empty") await power.command(permit, (bmc) => load(job, bmc, machine, renewalOf(station, machine)));
  else await power.command(permit, (bmc) => eject(job, bmc, machine));
}

/** Keeps the URL for the first half of its life, since the machine may be reading from it. */
function renewalOf({ drive: { issuedAt = 0 } }: Station, machine: Machine): number {
  const lifetime = mediaLifetime(bootOf(machine, new Date()).kind === "agent" ? "agent" : "environment");
  return Date.now() < issuedAt + lifetime / 2 ? issuedAt : Date.now();
}
