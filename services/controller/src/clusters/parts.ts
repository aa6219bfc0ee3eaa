import { type ManagedCluster, managedClusters, type ServerClaim } from "@ingot/api";
import { ClusterClients, clusterKey, clusterOf, parseClusterKey } from "@ingot/clusters";
import { type Cache, done, findCondition, type Outcome, recheckIn } from "@ingot/kube";
import { census, type Part, type Registry } from "@ingot/service";
import type { Context } from "../context.ts";
import { PodRanges } from "./pod-ranges.ts";
import { ClusterWork } from "./work.ts";

const idleCheckMs = 5000;

const keyOfManaged = ({ metadata: { namespace = "", name } }: ManagedCluster): string =>
  clusterKey({ kind: "ManagedCluster", namespace, name });

function registerMetrics(registry: Registry, managed: Cache<ManagedCluster>, { claims }: Context): void {
  const byReason = (name: string, help: string, reasons: () => (string | undefined)[]): void =>
    census(registry, { name, help, label: "reason", values: () => (managed.stale || claims.stale ? [] : reasons()) });
  byReason("ingot_managed_clusters", "ManagedClusters by the reason of their Ready condition.", () =>
    managed.values().map(({ status }) => findCondition(status?.conditions, "Ready")?.reason),
  );
  byReason("ingot_nodes", "Claims that are nodes, by status.node.reason.", () =>
    claims.values().map(({ status }) => status?.node?.reason),
  );
}

/** Looks after every ManagedCluster, and every cluster that a claim joins. The controller runs on the leader. */
export function otherClusters(context: Context, registry: Registry): { cache: Part; controller: Part } {
  const managed = context.kube.cache(managedClusters);
  const shared = { context, managed, clients: new ClusterClients(context.kube), ranges: new PodRanges() };
  const working = new Map<string, ClusterWork>();

  /** It never waits for the cluster. Started from here, the work is fenced by the leader's term. */
  async function reconcile(key: string): Promise<Outcome> {
    const ref = parseClusterKey(key);
    const isNeeded =
      (ref.kind === "ManagedCluster" && !!managed.get(ref)) || context.claims.byIndex("cluster", key).length > 0;
    const present = working.get(key);
    if (isNeeded) {
      const work = present ?? new ClusterWork(shared, ref);
      working.set(key, work);
      if (!present) await work.start();
      work.probe();
      return done;
    }
    if (!present) return done;
    present.probe();
    if (!present.isIdle) return recheckIn(idleCheckMs);
    working.delete(key);
    await present.stop();
    return done;
  }
  const manager = context.controller({ name: "clusters", reconcile });

  function wake(claim: ServerClaim, isGone = false): void {
    const ref = clusterOf(claim);
    if (!ref) return;
    const key = clusterKey(ref);
    working.get(key)?.wake(claim);
    if (!working.has(key) || (isGone && context.claims.byIndex("cluster", key).length === 0)) manager.enqueue(key);
  }
  context.claims.onChange((now, before) => {
    const claim = now ?? before;
    if (claim) wake(claim, !now);
  });
  context.fleet.onChange((server) => {
    for (const claim of context.claims.byIndex("server", server)) wake(claim);
  });
  managed.onChange((now, before) => {
    const cluster = now ?? before;
    const isSame =
      now?.metadata.uid === before?.metadata.uid && now?.metadata.generation === before?.metadata.generation;
    if (cluster && !isSame) manager.enqueue(keyOfManaged(cluster));
  });
  registerMetrics(registry, managed, context);

  async function stop(): Promise<void> {
    await manager.stop();
    const stopping = [...working];
    working.clear();
    for (const [key] of stopping) manager.enqueue(key);
    await Promise.all(stopping.map(([, work]) => work.stop()));
    shared.ranges.forgetAll();
  }
  return { cache: managed, controller: { name: manager.name, start: () => manager.start(), stop } };
}
