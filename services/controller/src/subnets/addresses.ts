import { isIPv4 } from "node:net";
import { type SubnetAddress, subnetAddresses } from "@ingot/api";
import { readMachine } from "@ingot/fleet";
import { condition, type Controller, setConditions } from "@ingot/kube";
import type { Context } from "../context.ts";
import { hasLeft } from "./users.ts";

type Spec = SubnetAddress["spec"];

/** A lock that has never needed attention gets no status, which would double what an address costs in writes. */
async function report(
  { kube }: Context,
  lock: SubnetAddress,
  trouble?: [reason: string, message: string],
): Promise<void> {
  if (!trouble && !lock.status?.conditions) return;
  const [reason, message] = trouble ?? ["InUse", `Server ${lock.spec.server ?? ""} has the address.`];
  const conditions = setConditions(lock.status?.conditions, [condition("Ready", !trouble, reason, message)]);
  await kube.updateStatus(subnetAddresses, lock, { conditions, observedGeneration: lock.metadata.generation });
}

async function handTo({ kube }: Context, lock: SubnetAddress, spec: Spec): Promise<void> {
  await kube.patch(subnetAddresses, lock, { spec }, { ifUnchanged: true });
}

/** Frees the address, or passes it to `next`, if its machine is sure to have let go of it. */
async function letGo(context: Context, lock: SubnetAddress, next: Spec | undefined): Promise<boolean> {
  const { kube, fleet, locks } = context;
  const { server = "", allocation } = lock.spec;
  return locks.run(server, async () => {
    if (!hasLeft(fleet.machine(server), allocation) || !hasLeft(await readMachine(kube, server), allocation))
      return false;
    if (next) await handTo(context, lock, next);
    else await kube.delete(subnetAddresses, lock, { ifUnchanged: true });
    return true;
  });
}

async function reconcile(context: Context, address: string): Promise<void> {
  const { kube, networks, ledger } = context;
  const due = (): Spec[] => ledger.usersOf(address).flatMap((user) => user.lock ?? []);
  const lock = networks.addresses.get(address);
  const [first] = due();
  if (!lock) {
    // The Servers' records are the truth, so a lock that a move or a backup left behind is made again.
    if (first && isIPv4(address)) await kube.create(subnetAddresses, { metadata: { name: address }, spec: first });
    return;
  }
  // The others are boot-service's.
  if (lock.spec.use !== "Claim") return;

  const { allocation, server = "", owner = "" } = lock.spec;
  const isOwn = (spec: Spec): boolean => spec.allocation === allocation;
  if (!due().some(isOwn) && (await letGo(context, lock, first))) return;
  // Waiting for the server's lock may have let its binding be made.
  const own = due().filter(isOwn);
  const [moved] = own.some((spec) => spec.server === server) ? [] : own;
  if (moved) return handTo(context, lock, moved);

  const rival = ledger.usersOf(address).find((user) => (user.lock ? !isOwn(user.lock) : user.server !== server));
  if (own.length === 0) {
    const message =
      `No record names ${owner} any more, but Server ${server} is not known to have been wiped, so the machine may ` +
      "still have the address. Wipe it, or delete this SubnetAddress once the machine is off for good.";
    return report(context, lock, ["OwnerGone", message]);
  }
  const conflict = `Servers ${server} and ${rival?.server ?? ""} both have the address. Release one, or change its spec.boot.`;
  return report(context, lock, rival && ["Conflict", conflict]);
}

/** Keeps a lock on each address that an allocation has, for as long as a machine may be running with it. */
export function addressController(context: Context): Controller {
  const { fleet, networks, ledger } = context;
  const controller = context.controller({ name: "addresses", reconcile: (address) => reconcile(context, address) });
  ledger.onChange((address) => controller.enqueue(address));
  fleet.onChange((server) => {
    for (const { metadata } of networks.addresses.byIndex("server", server)) controller.enqueue(metadata.name);
  });
  return controller;
}
