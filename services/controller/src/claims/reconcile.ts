import { annotations, finalizers, type ServerClaim } from "@ingot/api";
import { done, hasFinalizer, keyOf, recheckIn, type Controller, type Outcome } from "@ingot/kube";
import { allocationOf, choiceOf, isPaused } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { allocate, noServerFree } from "./allocate.ts";
import { recordChoice } from "./choose.ts";
import { keep } from "./keep.ts";
import { release } from "./release.ts";
import { pending, report, type Obstacle } from "./status.ts";
import { WaitingRoom } from "./waiting-room.ts";

const paused: Obstacle = {
  reason: "Paused",
  message: `The claim takes no server while it has the annotation ${annotations.paused} or ${annotations.clusterApiPaused}.`,
};

/** One step for one claim. Returns what keeps it from getting a server, if it has none. */
async function step(context: Context, claim: ServerClaim, picking: Set<string>): Promise<Obstacle | undefined> {
  const isGuarded = hasFinalizer(claim, finalizers.claim);
  if (claim.metadata.deletionTimestamp) {
    if (isGuarded) await release(context, claim);
    return undefined;
  }

  // "kubectl replace" drops our annotation and finalizer, but the binding still knows whose it is.
  const [binding] = context.fleet.bindings.byIndex("ownerUid", claim.metadata.uid);
  const written = choiceOf(claim);
  const choice = written ?? (binding && { server: binding.metadata.name, allocation: allocationOf(binding) });
  if (!choice) return isPaused(claim) ? paused : allocate(context, claim, picking);

  if (!written || !isGuarded) await recordChoice(context, claim, choice, { fresh: false });
  else if (!isPaused(claim)) await context.locks.run(choice.server, () => keep(context, claim, choice));
  return undefined;
}

export function claimController(context: Context): Controller {
  const { claims, fleet, members } = context;
  const room = new WaitingRoom();
  const picking = new Set<string>();

  function wakeOne(className: string): void {
    const hasFree = members
      .free(className)
      .values()
      .some((name) => !picking.has(name));
    const next = hasFree ? room.next(className) : undefined;
    if (next !== undefined) controller.enqueue(next);
  }

  async function reconcile(key: string): Promise<Outcome> {
    const claim = claims.get(key);
    if (!claim) return done;
    const className = claim.spec.serverClassRef?.name ?? "";
    try {
      const obstacle = await step(context, claim, picking);
      if (obstacle?.reason === noServerFree) room.join(className, key);
      else room.leave(className, key);
      if (obstacle) await report(context, claim, pending(obstacle));
      return obstacle?.recheckMs ? recheckIn(obstacle.recheckMs) : done;
    } finally {
      // This claim may have been woken for a server that it did not take.
      wakeOne(className);
    }
  }

  const controller = context.controller({ name: "claims", concurrency: 16, reconcile });
  members.onFreed(wakeOne);
  claims.onChange((now, before) => {
    if (now) controller.enqueue(keyOf(now));
    else if (before?.spec.serverClassRef) {
      room.leave(before.spec.serverClassRef.name, keyOf(before));
      wakeOne(before.spec.serverClassRef.name);
    }
  });
  fleet.onChange((name) => {
    for (const claim of claims.byIndex("server", name)) controller.enqueue(keyOf(claim));
  });

  const wakePending = (): void => {
    for (const claim of claims.values()) if (!choiceOf(claim)) controller.enqueue(keyOf(claim));
  };
  context.environments.onChange(wakePending);
  context.classes.onChange((now, before) => {
    if (now?.metadata.generation !== before?.metadata.generation) wakePending();
  });
  return controller;
}
