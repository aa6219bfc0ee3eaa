import { backoffMs, done, type Outcome, recheckIn } from "@ingot/kube";
import type { Part } from "@ingot/service";
import type { Context } from "../context.ts";
import { Overtaken } from "./gate.ts";
import { type Pair, pairKey, pairOf, parsePair } from "./pair.ts";
import { reconcilePlacement } from "./reconcile.ts";
import { Remotes } from "./remotes.ts";

const backoff = { firstMs: 500, maxMs: 60_000 };
/** A rollout changes its objects many times a second. */
const watchDelayMs = 250;

export interface Placer extends Part {
  wake: (pair: Pair) => void;
}

export function placementController(context: Context): Placer {
  const remotes = new Remotes(context, (pair) => controller.enqueue(pairKey(pair), watchDelayMs));
  const failures = new Map<string, number>();
  /** The clusters that have a pass under way, each with the keys that wait for it. */
  const busy = new Map<string, Set<string>>();

  async function visit(key: string): Promise<Outcome> {
    const result = await reconcilePlacement(context, remotes, parsePair(key));
    if (result !== "stuck") {
      failures.delete(key);
      return result === "gone" ? done : recheckIn(context.flags.resyncInterval * (1 - Math.random() / 4));
    }
    const count = (failures.get(key) ?? 0) + 1;
    failures.set(key, count);
    return recheckIn(backoffMs(backoff, count));
  }

  const controller = context.controller({
    name: "cluster-addons",
    concurrency: 64,
    // One pass at a time for each cluster: no two Addons can claim one object, and a dead cluster ties up one worker.
    async reconcile(key) {
      const { cluster } = parsePair(key);
      if (busy.get(cluster)?.add(key)) return done;
      const waiting = new Set<string>();
      busy.set(cluster, waiting);
      try {
        return await visit(key);
      } catch (error) {
        if (error instanceof Overtaken) return recheckIn(watchDelayMs);
        throw error;
      } finally {
        busy.delete(cluster);
        for (const other of waiting) controller.enqueue(other);
      }
    },
  });

  const wake = (pair: Pair): void => controller.enqueue(pairKey(pair));
  return {
    name: controller.name,
    wake,
    start() {
      for (const placement of context.placements.values()) wake(pairOf(placement));
      return controller.start();
    },
    async stop() {
      await controller.stop();
      failures.clear();
      await remotes.closeAll();
    },
  };
}
