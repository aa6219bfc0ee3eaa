import { environments, serverClasses } from "@ingot/api";
import { type Bmc, BmcError } from "@ingot/bmc";
import { type BootKeys, issueTicket, keySecrets, mediaContent, mediaFolder, mediaLifetime } from "@ingot/fleet";
import { parseBootKeys, readMachine, usesVirtualMedia } from "@ingot/fleet";
import { secrets } from "@ingot/kube";
import type { Machine } from "@ingot/lifecycle";
import { targetOf } from "./access.ts";
import type { Visit } from "./decide.ts";
import { PowerFault } from "./fault.ts";
import { type Job, Withdrawn } from "./job.ts";
import { bootOf, occasionOf, stanceOf } from "./media-stance.ts";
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
  if (["empty", "ready", "ready-once"].includes(stanceOf(machine, now))) schedule.dueAt = 0;
}

/** Sets up the start that follows: from the ISO, or with an empty drive if the machine is due to boot its disk. */
export async function bootFromMediaOnce(job: Job, bmc: Bmc): Promise<void> {
  await load(job, bmc, await freshMachine(job), Date.now());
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

async function freshMachine({ context, station, machine, signal }: Job): Promise<Machine> {
  const fresh = await readMachine(context.kube, machine.server.metadata.name, signal);
  if (!fresh || targetOf(fresh.server) !== station.target || !usesVirtualMedia(fresh.server)) throw new Withdrawn();
  return fresh;
}

function folderUrl({ context }: Job): string | undefined {
  const base = context.flags.mediaUrl;
  return base && `${base.replace(/\/+$/, "")}/${mediaFolder}/`;
}

async function eject(job: Job, bmc: Bmc, machine: Machine): Promise<void> {
  const folder = folderUrl(job);
  // Only Ingot's own images: the machine's holder may have put one there too.
  if (folder) await bmc.ejectMedia(folder).catch(unlessUnsupported(() => undefined));
  Object.assign(job.station.drive, { loaded: occasionOf(machine, new Date()), issuedAt: undefined });
}

async function load(job: Job, bmc: Bmc, machine: Machine, issuedAt: number): Promise<void> {
  const { context, station, signal } = job;
  const className = machine.binding?.spec.serverClassRef?.name;
  const serverClass = className ? await context.kube.get(serverClasses, className, { signal }) : undefined;
  const boot = bootOf(machine, new Date(), serverClass);
  if (boot.kind === "disk") return eject(job, bmc, machine);

  const folder = folderUrl(job);
  if (!folder) throw noImage("power-service has no --media-url. Set it to boot-service's address as BMCs reach it.");
  if (boot.kind === "missing-class") throw noImage(`ServerClass ${boot.name} does not exist. Create it again.`);
  const environment = "name" in boot ? await context.kube.get(environments, boot.name, { signal }) : undefined;
  if ("name" in boot && !environment) throw noImage(`Environment ${boot.name} does not exist. Create it.`);

  const content = mediaContent(machine.server, boot, environment);
  const url = folder + issueTicket(await readKeys(job), machine.server, content, issuedAt);
  const explain = ({ message }: BmcError): never => {
    throw new BmcError("Unsupported", `${message} To boot this Server from the network, remove spec.boot.method.`);
  };
  await bmc.bootFromMediaOnce(url).catch(unlessUnsupported(explain));
  Object.assign(station.drive, { loaded: occasionOf(machine, new Date()), issuedAt });
}

async function readKeys({ context: { kube, flags }, signal }: Job): Promise<BootKeys> {
  const { name } = keySecrets.boot;
  const secret = await kube.get(secrets, { namespace: flags.namespace, name }, { signal });
  try {
    if (secret) return parseBootKeys(secret);
  } catch {
    // boot-service's log says what is wrong with it.
  }
  throw noImage(
    `Secret ${flags.namespace}/${name} is missing or spoiled. The controller makes it anew once it is gone.`,
  );
}

const noImage = (why: string): PowerFault => new PowerFault("NoImage", `There is no ISO to insert: ${why}`);

function unlessUnsupported(handle: (error: BmcError) => void): (error: unknown) => void {
  return (error) => {
    if (!(error instanceof BmcError) || error.reason !== "Unsupported") throw error;
    handle(error);
  };
}
