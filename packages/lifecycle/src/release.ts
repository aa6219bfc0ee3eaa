import type { Server } from "@ingot/api";
import { recordsOf, type Release } from "./records.ts";
import type { Machine } from "./situation.ts";
import { releasePolicyIn, termsOf } from "./terms.ts";
import { change, rest, type Advance, type Moment, type Policy, type Transition } from "./transition.ts";
import { orderWipe } from "./wipe-order.ts";

export const hourMs = 3_600_000;

/** What a deliberate release comes to: a wipe, or a record that one is to follow. `claim` is the deleted claim's UID. */
export function recordRelease(
  machine: Machine,
  { claim, serverClass }: Pick<Release, "claim" | "serverClass">,
  policy: Policy,
  moment: Moment,
): Transition {
  const { server } = machine;
  const { delayMinutes, requireApproval } = releasePolicyIn(termsOf(machine, policy.classes));
  if (delayMinutes === 0 && !requireApproval && policy.releaseSlotInMs === undefined) {
    return orderWipe(machine, "Released", policy, moment);
  }
  const allocation = recordsOf(server).holder?.allocation ?? "";
  const released = { server: server.metadata.uid, allocation, at: moment.now.toISOString(), claim, serverClass };
  // Once the binding is gone, only this record says which class the server was drawn from.
  const classes = termsOf(machine, policy.classes);
  const message = "Its claim was deleted. The wipe waits for its classes' release policy.";
  return change(
    { released, ...(Object.keys(classes).length > 0 && { terms: { allocation, classes } }) },
    delayMinutes > 0 || requireApproval ? { kind: "wipe-deferred", message } : undefined,
  );
}

function dueAt(server: Server, { at }: Release): number {
  const { delayMinutes, requireApproval } = releasePolicyIn(recordsOf(server).terms?.classes);
  return requireApproval ? Infinity : Date.parse(at) + delayMinutes * 60_000;
}

export function obstacleToWipe(server: Server, release: Release): { reason: string; message: string } {
  const due = dueAt(server, release);
  if (due === Infinity) return { reason: "AwaitingApproval", message: "A class requires approval for the wipe." };
  if (release.limited) {
    return { reason: "HourlyLimit", message: "The wipe waits its turn under --max-release-wipes-per-hour." };
  }
  return { reason: "WipeDelayed", message: `The wipe begins at ${new Date(due).toISOString()}.` };
}

/** Ends a release once another claim is bound, even on a paused Server, or it would wipe when that claim is lost. */
export function recordTakingBack({ server, binding }: Machine): Transition | undefined {
  const { released, holder, installed } = recordsOf(server);
  if (!released || !holder || !binding || binding.spec.metalMachineRef.uid === released.claim) return undefined;
  // An installer that ended meanwhile could not say so. As in a copy, the machine boots from disk until someone does.
  const doubtful = !installed && { holder: { ...holder, server: "" } };
  const message = "A claim took the server back before it was wiped.";
  return change({ released: null, ...doubtful }, { kind: "taken-back", message });
}

export function watchRelease(machine: Machine, release: Release, policy: Policy, moment: Moment): Advance {
  const { server, binding } = machine;
  // The deleted claim's own binding is on its way out.
  if (binding) return rest;
  const now = moment.now.getTime();
  const forMs = dueAt(server, release) - now;
  if (forMs > 0) {
    if (release.limited) return change({ released: { ...release, limited: undefined } });
    // A timer cannot be set for much more than three weeks.
    return { kind: "wait", forMs: Math.min(forMs, 24 * hourMs) };
  }

  const { releaseSlotInMs } = policy;
  if (releaseSlotInMs === undefined) return orderWipe(machine, "Released", policy, moment);
  if (releaseSlotInMs > 0) {
    if (release.limited) return { kind: "wait", forMs: releaseSlotInMs };
    const message = "Its claim was deleted. The wipe waits, because the hourly limit is reached.";
    return change({ released: { ...release, limited: true } }, { kind: "wipe-deferred", message });
  }
  const recent = recordsOf(server).limitedWipes?.times.filter((time) => Date.parse(time) > now - hourMs) ?? [];
  const order = orderWipe(machine, "Released", policy, moment);
  return change({ ...order.change, limitedWipes: { times: [...recent, moment.now.toISOString()] } }, order.outcome);
}
