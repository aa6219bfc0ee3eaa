import type { Image } from "@ingot/api";
import { done, hasFinalizer, keyOf, recheckIn, sameJson, type Controller, type Outcome } from "@ingot/kube";
import { choiceOf, recordsOf, runsOn, type Claimant } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { allocate, noServerFree, whyPromised } from "./allocate.ts";
import { choiceByBinding } from "./binding.ts";
import { recordChoice } from "./choose.ts";
import { keep } from "./keep.ts";
import { type ClaimKind, type Obstacle } from "./kind.ts";
import { release } from "./release.ts";
import { WaitingRoom } from "./waiting-room.ts";

const heldBackMs = 10_000;

/** One step for one claim. Returns what keeps it from getting a server, if it has none. */
async function step<T extends Claimant>(
  context: Context,
  claims: ClaimKind<T>,
  claim: T,
  picking: Set<string>,
): Promise<Obstacle | undefined> {
  const isGuarded = hasFinalizer(claim, claims.finalizer);
  const isDeleted = claim.metadata.deletionTimestamp !== undefined;
  if (isDeleted && !isGuarded) return undefined;

  const written = choiceOf(claim);
  const choice = written ?? choiceByBinding(context.fleet, claim);
  if (choice && (!written || !isGuarded)) await recordChoice(context, claims, claim, choice, { fresh: false });
  else if (isDeleted) await release(context, claims, claim);
  else if (await claims.pause(claim)) return undefined;
  else if (choice) await context.locks.run(choice.server, () => keep(context, claims, claim, choice));
  else return allocate(context, claims, claim, picking);
  return undefined;
}

/** Gives servers to claims of every kind. They wait in one line, so neither kind can starve the other. */
export class Allocator {
  readonly #context: Context;
  readonly #room = new WaitingRoom();
  /** The servers that claims are taking at this moment. */
  readonly #picking = new Set<string>();
  readonly #controllers = new Map<string, Controller>();

  constructor(context: Context) {
    this.#context = context;
    context.members.onFreed((className) => this.#wakeOne(className));
  }

  controller<T extends Claimant>(name: string, claims: ClaimKind<T>): Controller {
    const context = this.#context;
    const { cache } = claims;
    const ticket = (key: string): string => `${name} ${key}`;

    const reconcile = async (key: string): Promise<Outcome> => {
      const claim = cache.get(key);
      if (!claim) return done;
      const className = claim.spec.serverClassRef?.name ?? "";
      try {
        const obstacle = await step(context, claims, claim, this.#picking);
        if (obstacle?.reason === noServerFree) this.#room.join(className, ticket(key));
        else this.#room.leave(className, ticket(key));
        if (obstacle) await claims.waits(claim, obstacle);
        // No watch tells if its namespace is deleted meanwhile, which ends the wait.
        if (claim.metadata.deletionTimestamp && claims.holdsBack?.(claim)) return recheckIn(heldBackMs);
        return obstacle?.recheckMs ? recheckIn(obstacle.recheckMs) : done;
      } finally {
        // This claim may have been woken for a server that it did not take.
        this.#wakeOne(className);
      }
    };

    const controller = context.controller({ name, concurrency: 16, reconcile });
    this.#controllers.set(name, controller);
    cache.onChange((now, before) => {
      if (now) controller.enqueue(keyOf(now));
      const className = before?.spec.serverClassRef?.name;
      if (before && className && className !== now?.spec.serverClassRef?.name) {
        this.#room.leave(className, ticket(keyOf(before)));
        this.#wakeOne(className);
      }
    });
    const wakeFor = (server: string): void => {
      for (const claim of cache.byIndex("server", server)) controller.enqueue(keyOf(claim));
    };
    context.fleet.onChange(wakeFor);
    context.fleet.bindings.onChange((now) => {
      // Sidero may have stopped between making a binding and writing the MetalMachine's serverRef.
      const { namespace, name: owner, uid } = now?.spec.metalMachineRef ?? {};
      const claim = owner ? cache.get({ namespace, name: owner }) : undefined;
      if (claim && claim.metadata.uid === uid) controller.enqueue(keyOf(claim));
    });
    context.metalMachines.onChange((now, before) => {
      const server = before && runsOn(before);
      if (!server || (now && !now.metadata.deletionTimestamp && runsOn(now) === server)) return;
      wakeFor(server);
      for (const { metadata } of context.classes.values()) this.#wakeOne(metadata.name);
    });

    const wakePending = (): void => {
      for (const claim of cache.values()) if (!choiceOf(claim)) controller.enqueue(keyOf(claim));
    };
    const wakeAll = (): void => cache.values().forEach((claim) => controller.enqueue(keyOf(claim)));
    context.environments.onChange(wakePending);
    context.images.onChange((now, before) => {
      // A download's progress is written every few seconds, and changes nothing for a claim.
      const essence = (image: Image | undefined): unknown => [
        image?.metadata.uid,
        image?.spec,
        image?.status?.conditions,
      ];
      if (!sameJson(essence(now), essence(before))) wakeAll();
    });
    context.classes.onChange((now, before) => {
      if (now?.metadata.generation === before?.metadata.generation) return;
      if ([now, before].some((each) => each?.spec.imageRef ?? each?.spec.rootDevice)) wakeAll();
      else wakePending();
    });
    return controller;
  }

  #wakeOne(className: string): void {
    const { members, fleet } = this.#context;
    // The namespaces that a free server is kept for. Undefined stands for all.
    const servable = new Set<string | undefined>();
    for (const name of members.free(className)) {
      const server = fleet.servers.get(name);
      if (!server || this.#picking.has(name) || whyPromised(this.#context, name)) continue;
      if (servable.add(recordsOf(server).kept?.namespace).has(undefined)) break;
    }
    if (servable.size === 0) return;
    const isEligible = (ticket: string): boolean => servable.has(undefined) || servable.has(ticket.split(/[ /]/)[1]);
    const [name = "", key = ""] = this.#room.next(className, isEligible)?.split(" ") ?? [];
    this.#controllers.get(name)?.enqueue(key);
  }
}
