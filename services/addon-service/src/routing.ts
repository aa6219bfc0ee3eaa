import type { ClusterAddon, KubeObject } from "@ingot/api";
import { type Cache, type Controller, customResourceDefinitions, keyOf, sameJson } from "@ingot/kube";
import { addonRule, complianceRule } from "./clusters/rules.ts";
import type { Context } from "./context.ts";
import { identityOnly } from "./identity-only.ts";
import { intentOf } from "./placement/gate.ts";
import { dependenciesOf, type Pair, pairOf, saysReady } from "./placement/pair.ts";

export interface Queues {
  placements: { wake: (pair: Pair) => void };
  addons: Pick<Controller, "enqueue">;
  compliances: Pick<Controller, "enqueue">;
}

/** A thousand clusters that change together cost one status write in this time. */
const summaryDelayMs = 200;

const keyOfEither = (now: KubeObject | undefined, before: KubeObject | undefined): string =>
  keyOf(now ?? before ?? { name: "" });

/** Leads each change to just the work that it affects. Call it before the caches start. */
export function route(context: Context, queues: Queues): void {
  const { addons, compliances, placements, directory, selected, sources, flags } = context;
  const { wake } = queues.placements;

  function wakeCluster(cluster: string): void {
    for (const addon of selected.addons.ownersOf(cluster)) wake({ addon, cluster });
    for (const placement of placements.byIndex("cluster", cluster)) wake(pairOf(placement));
  }
  function wakeAddon(addon: string): void {
    for (const cluster of selected.addons.clustersOf(addon)) wake({ addon, cluster });
    for (const placement of placements.byIndex("addon", addon)) wake(pairOf(placement));
  }
  function wakeCompliance(name: string): void {
    queues.compliances.enqueue(name);
    for (const cluster of selected.compliances.clustersOf(name)) wakeCluster(cluster);
  }
  /** Those that wait for the Addon to come, and those that wait for it to go. */
  function neighboursOf(key: string, ...versions: ReturnType<typeof addons.get>[]): string[] {
    return [
      ...addons.byIndex("dependency", key).map(keyOf),
      ...versions.flatMap((each) => (each ? dependenciesOf(each) : [])),
    ];
  }

  selected.addons.onChange((addon, cluster) => {
    wake({ addon, cluster });
    queues.addons.enqueue(addon, summaryDelayMs);
  });
  selected.compliances.onChange((name, cluster) => {
    wakeCluster(cluster);
    queues.compliances.enqueue(name, summaryDelayMs);
  });
  directory.onChange((cluster) => {
    selected.compliances.clusterChanged(cluster);
    selected.addons.clusterChanged(cluster);
    wakeCluster(cluster);
  });

  addons.onChange((now, before) => {
    const key = keyOfEither(now, before);
    if (sameJson([intentOf(now), now?.metadata.finalizers], [intentOf(before), before?.metadata.finalizers])) return;
    selected.addons.setRule(key, now && !now.metadata.deletionTimestamp ? addonRule(now, flags.namespace) : undefined);
    queues.addons.enqueue(key);
    for (const each of [key, ...neighboursOf(key, now, before)]) wakeAddon(each);
  });
  compliances.onChange((now, before) => {
    if (now?.metadata.uid === before?.metadata.uid && now?.metadata.generation === before?.metadata.generation) return;
    selected.compliances.setRule(keyOfEither(now, before), now && complianceRule(now));
    wakeCompliance(keyOfEither(now, before));
  });

  const progressOf = (each: ClusterAddon | undefined): unknown =>
    each && [saysReady(each), each.status?.addonGeneration, each.status?.revision];
  placements.onChange((now, before) => {
    const placement = now ?? before;
    if (!placement) return;
    const pair = pairOf(placement);
    if (now?.metadata.uid !== before?.metadata.uid) wake(pair);
    queues.addons.enqueue(pair.addon, summaryDelayMs);
    for (const name of [now, before].flatMap((each) => each?.status?.violated ?? []))
      queues.compliances.enqueue(name, summaryDelayMs);
    if (sameJson(progressOf(now), progressOf(before))) return;
    for (const addon of neighboursOf(pair.addon, addons.get(pair.addon))) wake({ ...pair, addon });
  });

  sources.onChange((key) => {
    for (const addon of addons.byIndex("source", key)) wakeAddon(keyOf(addon));
    for (const { metadata } of compliances.byIndex("source", key)) wakeCompliance(metadata.name);
  });
  sources.caches.Secret.onChange((now, before) => {
    for (const secret of [now ?? before ?? []].flat()) directory.usersOf(secret).forEach(wakeCluster);
  });
}

/** Flux and Cluster API may come at any time. Their caches would find out by themselves, but half a minute later. */
export function crdWatch({ kube, directory, sources }: Context): Cache<KubeObject> {
  const crds = kube.cache<KubeObject>(customResourceDefinitions, {
    metadataOnly: true,
    optional: true,
    slim: identityOnly,
  });
  const optional = [directory.capi, ...Object.values(sources.caches)].filter((cache) => cache.optional);
  crds.onChange((now) => {
    for (const cache of optional)
      if (now?.metadata.name === `${cache.kind.plural}.${cache.kind.group}`) cache.lookAgain();
  });
  return crds;
}
