import { environments } from "@ingot/api";
import { messageOf } from "@ingot/kube";
import type { Part, Service } from "@ingot/service";
import type { Context } from "../context.ts";
import { assetsToFetch } from "./asset.ts";
import type { Outbound } from "./outbound.ts";
import { conditionsOf, conditionsToWrite } from "./readiness.ts";
import { AssetStore } from "./store.ts";

/** How long its first downloads may keep a new replica unready. */
const warmUpMs = 20_000;

/** Every replica runs `fetcher`. Only the elected one runs `statusWriter`. */
export function environmentAssets(
  service: Service,
  { environments: cache, settings, addresses, link, log, metrics }: Context,
  wayOut: Outbound,
): { store: AssetStore; fetcher: Part; statusWriter: Part } {
  const statusWriter = service.controller({
    name: "environment-status",
    async reconcile(name) {
      const environment = cache.get(name);
      if (!environment) return;
      const seen = conditionsOf(environment, (asset) => store.stateOf(asset), { addresses, link });
      const conditions = conditionsToWrite(seen, environment.status?.conditions);
      await service.kube.updateStatus(environments, environment, { conditions });
    },
  });
  const enqueueAll = (): void => cache.values().forEach(({ metadata }) => statusWriter.enqueue(metadata.name));

  const store = new AssetStore({
    dir: settings.cacheDir,
    wayOut,
    onChange(asset, state) {
      metrics.downloads.inc({ result: state.state === "failed" ? state.reason : "Ready" });
      for (const environment of cache.values()) {
        if (!assetsToFetch(environment).some(({ url }) => url === asset.url)) continue;
        const { name } = environment.metadata;
        if (state.state === "failed") log.warn({ environment: name, reason: state.reason }, state.message);
        statusWriter.enqueue(name);
      }
    },
    onError: (error) => log.error(`Cannot use --cache-dir ${settings.cacheDir}: ${messageOf(error)}`),
  });
  const wantAll = (): void => store.want(cache.values().flatMap(assetsToFetch));
  let warmAt = Infinity;

  return {
    store,
    fetcher: {
      name: "the Environment files",
      // Not before the cache is full: what a part of it does not name would be removed from the disk.
      start() {
        cache.onChange((now, before) => {
          if (now?.metadata.generation !== before?.metadata.generation) wantAll();
          if (now) statusWriter.enqueue(now.metadata.name);
        });
        wantAll();
        warmAt = performance.now() + warmUpMs;
      },
      ready() {
        // For good: a later Environment would otherwise make every replica unready at once.
        if (!store.fetching) warmAt = 0;
        return performance.now() >= warmAt;
      },
      stop: () => store.close(),
    },
    statusWriter: {
      name: statusWriter.name,
      start() {
        enqueueAll();
        return statusWriter.start();
      },
      stop: () => statusWriter.stop(),
    },
  };
}
