import { randomUUID } from "node:crypto";
import type { Server, ServerClass } from "@ingot/api";
import { readMachine } from "@ingot/fleet";
import { keyOf } from "@ingot/kube";
import { environmentFault, environmentName, isMember, whyNotAllocatable } from "@ingot/lifecycle";
import { whyNoRootDisk, whyNotEnrolled, whyNotFor, type Claimant } from "@ingot/lifecycle";
import { classFault } from "../classes/fault.ts";
import type { Context } from "../context.ts";
import { takeAddress, whyNoAddress } from "../subnets/take-address.ts";
import { createBinding } from "./binding.ts";
import { recordChoice } from "./choose.ts";
import { wantedImage } from "./images.ts";
import { attestationOf, environmentRefOf, type ClaimKind, type Obstacle } from "./kind.ts";
import { takeBack } from "./take-back.ts";

export const noServerFree = "NoServerAvailable";

/** Why the claim's Image or Environment could not be put on this server. */
function checkSystem(
  context: Context,
  claim: Claimant,
  server: Server,
  serverClass?: ServerClass,
): Obstacle | undefined {
  const unenrolled = whyNotEnrolled(server, [attestationOf(claim), serverClass?.spec.attestation]);
  if (unenrolled) return { reason: "NotEnrolled", message: unenrolled, recheckMs: 10_000 };
  const image = wantedImage(context, claim, server, serverClass);
  if (typeof image === "string") return { reason: "ImageNotReady", message: image };
  if (image) {
    const message = whyNoRootDisk(server, image);
    return message === undefined ? undefined : { reason: "NoRootDisk", message, recheckMs: 10_000 };
  }
  const name = environmentName(environmentRefOf(claim)?.name, server, serverClass);
  const fault = environmentFault(name, context.environments.get(name));
  return fault === undefined ? undefined : { reason: "EnvironmentNotReady", message: fault, recheckMs: 60_000 };
}

/** A MetalMachine that says it runs on a server keeps everyone else off it, whatever the Server's records say. */
export function whyPromised({ metalMachines }: Context, name: string): string | undefined {
  const [runner] = metalMachines.byIndex("runsOn", name);
  return runner && `MetalMachine ${keyOf(runner)} says that it runs there.`;
}

/** The checks are the same whether the server was named or drawn, and are made again on an uncached read. */
function take<T extends Claimant>(
  context: Context,
  claims: ClaimKind<T>,
  claim: T,
  name: string,
  serverClass?: ServerClass,
): Promise<boolean> {
  return context.locks.run(name, async () => {
    const machine = await readMachine(context.kube, name);
    if (!machine || whyNotAllocatable(machine) || (serverClass && !isMember(machine.server, serverClass))) return false;
    if (whyNotFor(machine, claim.metadata.namespace) ?? whyPromised(context, name)) return false;
    const install = wantedImage(context, claim, machine.server, serverClass);
    if (typeof install === "string") return false;
    const named = !serverClass && claim.spec.serverClassRef ? true : undefined;
    const choice = { server: name, allocation: randomUUID(), named };
    const network = await takeAddress(context, claim, choice);
    const chosen = await recordChoice(context, claims, claim, choice, { fresh: true });
    await createBinding(context.kube, chosen, machine.server, choice, { network, install });
    return true;
  });
}

async function takeNamed<T extends Claimant>(
  context: Context,
  claims: ClaimKind<T>,
  claim: T,
  name: string,
): Promise<Obstacle | undefined> {
  const machine = context.fleet.machine(name);
  if (!machine) {
    return { reason: "ServerNotFound", message: `There is no Server ${name}. "kubectl get servers" lists them.` };
  }
  const why = whyNotAllocatable(machine) ?? whyNotFor(machine, claim.metadata.namespace) ?? whyPromised(context, name);
  if (why) return { reason: "ServerNotAvailable", message: `Server ${name} is not available. ${why}` };
  const obstacle = checkSystem(context, claim, machine.server);
  // If the server turns out to be taken, that read has changed the cache and brings the claim round again.
  if (!obstacle) await take(context, claims, claim, name);
  return obstacle;
}

function* warmFirst({ members, warm }: Context, className: string): Generator<string> {
  const free = members.free(className);
  const waiting = new Set([...warm.servers].filter((name) => free.has(name)));
  yield* waiting;
  for (const name of free) if (!waiting.has(name)) yield name;
}

/** `picking` holds the servers that other claims are taking at this moment. */
async function takeFromClass<T extends Claimant>(
  context: Context,
  claims: ClaimKind<T>,
  claim: T,
  className: string,
  picking: Set<string>,
): Promise<Obstacle | undefined> {
  const serverClass = context.classes.get(className);
  if (!serverClass) {
    return {
      reason: "ClassNotFound",
      message: `There is no ServerClass ${className}. "kubectl get serverclasses" lists them.`,
    };
  }
  const { part, fault } = classFault(serverClass) ?? {};
  if (part)
    return { reason: "ClassInvalid", message: `Correct the ${part} of ServerClass ${className}: ${fault ?? ""}.` };

  let obstacle: Obstacle | undefined;
  let keptForOthers = 0;
  for (const name of warmFirst(context, className)) {
    const machine = context.fleet.machine(name);
    if (!machine || picking.has(name) || whyPromised(context, name)) continue;
    if (whyNotFor(machine, claim.metadata.namespace)) {
      keptForOthers++;
      continue;
    }
    const unbootable = checkSystem(context, claim, machine.server, serverClass);
    obstacle ??= unbootable;
    if (unbootable) continue;

    picking.add(name);
    if (await take(context, claims, claim, name, serverClass).finally(() => picking.delete(name))) return undefined;
  }
  const but = keptForOthers > 0 ? ", but for those with a kept disk that holds another namespace's data" : "";
  const message = `No server of class ${className} is clean and free${but}. Accept or release one, and the claim takes it.`;
  return obstacle ?? { reason: noServerFree, message };
}

/** Binds a server to a claim that has none, or says why it cannot. No server is tied up by a claim that cannot boot. */
export async function allocate<T extends Claimant>(
  context: Context,
  claims: ClaimKind<T>,
  claim: T,
  picking: Set<string>,
): Promise<Obstacle | undefined> {
  // Before any other check: the Secret may have been pruned along with the claim, and the wipe does not wait for it.
  if (await takeBack(context, claims, claim)) return undefined;
  const { serverRef, serverClassRef } = claim.spec;
  return (
    whyNoAddress(context, claim) ??
    (await claims.whyNotReady(claim)) ??
    (serverRef?.name
      ? takeNamed(context, claims, claim, serverRef.name)
      : takeFromClass(context, claims, claim, serverClassRef?.name ?? "", picking))
  );
}
