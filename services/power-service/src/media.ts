import { environments, serverClasses } from "@ingot/api";
import { type Bmc, BmcError } from "@ingot/bmc";
import { type BootKeys, issueTicket, keySecrets, mediaContent, mediaFolder } from "@ingot/fleet";
import { parseBootKeys, readMachine, usesVirtualMedia } from "@ingot/fleet";
import { secrets } from "@ingot/kube";
import type { Machine } from "@ingot/lifecycle";
import { PowerFault } from "./fault.ts";
import { type Job, Withdrawn } from "./job.ts";
import { bootOf, occasionOf } from "./media-stance.ts";
import { targetOf } from "./target.ts";

/** Sets up the start that follows: from the ISO, or with an empty drive if the machine is due to boot its disk. */
export async function bootFromMediaOnce(job: Job, bmc: Bmc): Promise<void> {
  await load(job, bmc, await freshMachine(job), Date.now());
}

export async function freshMachine({ context, station, machine, signal }: Job): Promise<Machine> {
  const fresh = await readMachine(context.kube, machine.server.metadata.name, signal);
  if (!fresh || targetOf(fresh.server) !== station.target || !usesVirtualMedia(fresh.server)) throw new Withdrawn();
  return fresh;
}

function folderUrl({ context }: Job): string | undefined {
  const base = context.flags.mediaUrl;
  return base && `${base.replace(/\/+$/, "")}/${mediaFolder}/`;
}

export async function eject(job: Job, bmc: Bmc, machine: Machine): Promise<void> {
  const folder = folderUrl(job);
  // Only Ingot's own images: the machine's holder may have put one there too.
  if (folder) await bmc.ejectMedia(folder).catch(unlessUnsupported(() => undefined));
  Object.assign(job.station.drive, { loaded: occasionOf(machine, new Date()), issuedAt: undefined });
}

/** Puts in what the machine is due to boot, which is nothing if that is its disk. */
export async function load(job: Job, bmc: Bmc, machine: Machine, issuedAt: number): Promise<void> {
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
