import { ClusterClients, clusterKey, ClusterUnavailable, parseClusterKey } from "@ingot/clusters";
import { type Cluster, refOf } from "../clusters/directory.ts";
import type { Context } from "../context.ts";
import { markOf } from "../install/objects.ts";
import { Target } from "../install/target.ts";
import { Watches } from "../install/watches.ts";
import { Obstacle } from "../obstacle.ts";
import { addonRefOf, type Pair, pairOf } from "./pair.ts";

/** The connections to clusters that have add-ons, and the watches on them. */
export class Remotes {
  readonly #context: Context;
  readonly #clients: ClusterClients;
  readonly #open = new Map<string, { watches: Watches; via: string }>();
  readonly #wake: (pair: Pair) => void;

  constructor(context: Context, wake: (pair: Pair) => void) {
    this.#context = context;
    this.#clients = new ClusterClients(context.kube);
    this.#wake = wake;
  }

  /** `endpoint` is the URL by which the cluster's nodes reach it. */
  async reach(pair: Pair, cluster: Cluster): Promise<{ target: Target; endpoint: string }> {
    // A tenant's own kubeconfig goes through its Service, which works wherever its endpoint is.
    const ref = cluster.tenant ? refOf(cluster.tenant) : cluster.ref;
    const { client, endpoint } = await this.#clients.get(ref).catch((error: unknown) => {
      throw error instanceof ClusterUnavailable ? new Obstacle(error.reason, error.message) : error;
    });
    let open = this.#open.get(pair.cluster);
    if (open?.watches.client !== client) {
      if (open && open.via !== clusterKey(ref)) await open.watches.client.close();
      open = { watches: new Watches(client, (addon) => this.#wake({ ...pair, addon })), via: clusterKey(ref) };
      this.#open.set(pair.cluster, open);
    }
    const { watches } = open;
    await watches.sweep();
    const addonWith = (mark: string): string | undefined =>
      this.#context.placements
        .byIndex("cluster", pair.cluster)
        .map((each) => pairOf(each).addon)
        .find((addon) => markOf(addonRefOf(addon)) === mark);
    const target = new Target(
      { watches, mark: markOf(addonRefOf(pair.addon)), addonWith },
      watches.memoryOf(pair.addon),
    );
    return { target, endpoint: endpoint.server };
  }

  async leave({ addon, cluster }: Pair): Promise<void> {
    const open = this.#open.get(cluster);
    await open?.watches.forget(addon);
    if (!open || open.watches.isUsed) return;
    this.#open.delete(cluster);
    await this.#clients.close(parseClusterKey(open.via));
  }

  async closeAll(): Promise<void> {
    this.#open.clear();
    await this.#clients.stop();
  }
}
