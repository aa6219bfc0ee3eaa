import { annotations, type KubeObject, type Server, type ServerBinding } from "@ingot/api";
import { recordsOf } from "./records.ts";
import type { Attempt, CleanMark, Holder, Release, Warmth, WipeOrder } from "./records.ts";

/** A Server and the binding of the same name: all that the rules look at. */
export interface Machine {
  server: Server;
  binding: ServerBinding | undefined;
}

export type Situation =
  /** Only looked at. */
  | { state: "unaccepted" }
  /** Someone accepted what this installation discovered; the wipe is about to be ordered. */
  | { state: "accepted" }
  /** Nobody asked for a wipe, and nobody knows what is on the disks. */
  | { state: "unverified"; holder: Holder | undefined }
  /** Nobody asked for a wipe, but the agent found nothing to lose. */
  | { state: "blank" }
  /** Nobody asked for a wipe, and there is something to lose. */
  | { state: "held"; holder: Holder | undefined; found: string | undefined }
  | { state: "wiping"; order: WipeOrder; attempt: Attempt | undefined }
  | { state: "quarantined"; order: WipeOrder; attempt: Attempt | undefined }
  /** `since` names the wipe or inspection that it dates from; `resting` is whether the power-off after that is done. A warm one stays on. */
  | { state: "clean"; mark: CleanMark; since: string; resting: boolean; warm?: Warmth }
  /** Clean on paper, but found powered on. `id` is absent until that is recorded. */
  | { state: "doubted"; id: string | undefined }
  /** Clean and locked by a binding, but not handed out yet. */
  | { state: "reserved"; mark: CleanMark; allocation: string; warm?: Warmth }
  | { state: "provisioning"; holder: Holder }
  | { state: "provisioned"; holder: Holder }
  /** A copy made during an install, which may have finished since. */
  | { state: "restored"; holder: Holder }
  /** Bound by a binding that the Server's records do not account for. */
  | { state: "occupied" }
  /** Its claim was deleted, but a class or the hourly limit holds the wipe back. The machine runs on. */
  | { state: "released"; holder: Holder; release: Release }
  /** The wipe is ordered; the binding is about to go. */
  | { state: "releasing" };

export function allocationOf(binding: ServerBinding): string {
  return binding.spec.allocation ?? binding.metadata.uid;
}

export function ownerOf(binding: ServerBinding): string {
  const { namespace = "", name = "" } = binding.spec.metalMachineRef;
  return `${namespace}/${name}`;
}

/** Sidero's bindings may leave the kind empty. */
export function ownerKindOf(binding: ServerBinding): "ServerClaim" | "MetalMachine" {
  return binding.spec.metalMachineRef.kind === "ServerClaim" ? "ServerClaim" : "MetalMachine";
}

export function isPaused({ metadata }: KubeObject): boolean {
  const set = metadata.annotations ?? {};
  return annotations.paused in set || annotations.clusterApiPaused in set;
}

/** Whether Ingot can switch the machine. A BMC without a login counts as none, as it does in Sidero. */
export function hasPowerControl({ spec: { bmc, managementApi } }: Server): boolean {
  if (!bmc) return managementApi !== undefined;
  const has = (literal: string | undefined, source: object | undefined): boolean => !!literal || source !== undefined;
  return has(bmc.user, bmc.userFrom?.secretKeyRef) && has(bmc.pass, bmc.passFrom?.secretKeyRef);
}

/** Whether the binding is the one that the server was handed to. */
export function isHandedOut({ server, binding }: Machine): boolean {
  return binding !== undefined && recordsOf(server).holder?.allocation === allocationOf(binding);
}

/** Whether the allocation was taken over from Sidero, and so is served on its UUID alone until it is released. */
export function isTokenless(machine: Machine): boolean {
  const { holder, wipe } = recordsOf(machine.server);
  return isHandedOut(machine) && holder?.tokenless === true && !wipe;
}

/** Whether the binding may stand for a running system that the records know nothing about. */
export function isOccupied(machine: Machine): boolean {
  const { server, binding } = machine;
  if (!binding || isHandedOut(machine)) return false;
  // The allocator binds only what it has just seen to be clean, so its own binding promises no data at first.
  return binding.spec.handedOut === true || binding.spec.serverUID !== server.metadata.uid;
}

function assessClean({ server, binding }: Machine, mark: CleanMark): Situation {
  const { doubt, inspection, warm } = recordsOf(server);
  if (doubt && !inspection) return { state: "doubted", id: doubt.id };

  const since = doubt?.id ?? mark.order;
  if (warm && binding) return { state: "reserved", mark, allocation: allocationOf(binding), warm };
  if (warm) return { state: "clean", mark, since, resting: false, warm };
  const resting = server.status?.restingSince === since;
  if (resting && hasPowerControl(server) && server.status?.power === "on") return { state: "doubted", id: undefined };
  if (binding && resting) return { state: "reserved", mark, allocation: allocationOf(binding) };
  return { state: "clean", mark, since, resting };
}

/** Where a machine stands. Every other rule starts from this. */
export function assess(machine: Machine): Situation {
  const { server } = machine;
  const { discovered, inspection, holder, installed, wipe, attempt, clean, released, movedDisks } = recordsOf(server);
  if (!server.spec.accepted) return { state: "unaccepted" };
  if (holder && released && !wipe) return { state: "released", holder, release: released };

  if (holder && isHandedOut(machine)) {
    if (wipe) return { state: "releasing" };
    if (installed) return { state: "provisioned", holder };
    const mayInstall = holder.server === server.metadata.uid || (server.spec.pxeBootAlways && !holder.install);
    return { state: mayInstall ? "provisioning" : "restored", holder };
  }
  if (clean && inspection?.found === undefined && !machine.binding?.spec.handedOut) return assessClean(machine, clean);
  if (isOccupied(machine)) return { state: "occupied" };
  if (wipe) return { state: wipe.quarantine === undefined ? "wiping" : "quarantined", order: wipe, attempt };
  if (movedDisks && !holder) return { state: "held", holder, found: inspection?.found };
  if (discovered && !holder) return { state: "accepted" };
  if (inspection && inspection.found === undefined) return { state: "blank" };
  if (inspection ?? installed) return { state: "held", holder, found: inspection?.found };
  return { state: "unverified", holder };
}

/** Whether the holder has an install that has not completed its disk, whatever else the machine's state. */
export function hasOpenInstall(server: Server): boolean {
  const { holder, installed } = recordsOf(server);
  return holder?.install !== undefined && !holder.install.writtenAt && !installed;
}

/** Whether the machine is due to have an Image written. */
export function awaitsImage(machine: Machine): boolean {
  return hasOpenInstall(machine.server) && assess(machine).state === "provisioning";
}

/** Whether a wipe has been found overdue, with no sign of life since. */
export function isOverdue({ order, attempt }: Situation & { state: "wiping" }): boolean {
  return order.overdueAt !== undefined && order.overdueAt >= order.since && order.overdueAt > (attempt?.aliveAt ?? "");
}
