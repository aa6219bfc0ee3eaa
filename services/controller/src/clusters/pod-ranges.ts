import type { PodRange } from "@ingot/api";
import { firstFreeRange } from "@ingot/clusters";
import { type Node, nodes } from "@ingot/kube";
import type { Denial } from "@ingot/lifecycle";
import type { Views } from "./views.ts";

/** By then a write has ended, and a cache either shows it or is stale. */
const promiseMs = 2 * 60_000;

/**
 * The Nodes' own podCIDRs are the only record, so a range is freed with its Node, and each leader starts from what the
 * cluster has. This holds just the ranges that a cache may not show yet, as after a write whose answer was lost.
 */
export class PodRanges {
  /** By the Node's UID. */
  readonly #promised = new Map<string, { cluster: string; podCIDRs: string[]; until: number }>();

  forget(deleted: Node): void {
    this.#promised.delete(deleted.metadata.uid);
  }

  /** At the end of a term, since the next leader knows nothing of them. */
  forgetAll(): void {
    this.#promised.clear();
  }

  /** Gives the Node a part of each range, or none at all, since podCIDRs can be set only once. */
  async assign(views: Views, node: Node, ranges: PodRange[]): Promise<Denial | undefined> {
    const now = performance.now();
    for (const [uid, { until }] of this.#promised) if (until < now) this.#promised.delete(uid);
    let podCIDRs = this.#promised.get(node.metadata.uid)?.podCIDRs;
    if (!podCIDRs) {
      const promised = [...this.#promised.values()].filter(({ cluster }) => cluster === views.id);
      const taken = [...views.nodes.values().map(({ spec }) => spec), ...promised].flatMap(
        (each) => each?.podCIDRs ?? [],
      );
      const free = ranges.map((range) => firstFreeRange(range, taken));
      const full = ranges.find((_, at) => free[at] === undefined);
      if (full) {
        const message = `${full.cidr} has no /${full.prefixLength} left for the Node. Widen or change it in podRanges.`;
        return { reason: "PodRangesExhausted", message };
      }
      podCIDRs = free.filter((each) => each !== undefined);
    }
    this.#promised.set(node.metadata.uid, { cluster: views.id, podCIDRs, until: now + promiseMs });
    await views.client.patch(nodes, node, { spec: { podCIDR: podCIDRs[0], podCIDRs } });
    return undefined;
  }
}
