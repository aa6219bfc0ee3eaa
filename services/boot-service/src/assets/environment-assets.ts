import { environments } from "@ingot/api";
import { messageOf } from "@ingot/kube";
import type { Part, Service } from "@ingot/service";
import type { Context } from "../context.ts";
import { assetsToFetch } from "./asset.ts";
import { conditionsOf, conditionsToWrite } from "./readiness.ts";
import { AssetStore } from "./store.ts";

/** Every replica runs `fetcher`. Only the elected one runs `statusWriter`. */
export function environmentAssets(
  service: Service,
  { environments: cache, settings, addresses, log, metrics }: Context,
): { store: AssetStore; fetcher: Part; statusWriter: Part } {
  const statusWriter = service.controller({
    name: "environment-status",
    async reconcile(name) {
      const environment = cache.get(name);
      if (!environment) return;
      const seen = conditionsOf(environment, (asset) => store.stateOf(asset), addresses.metadata);
      const conditions = conditionsToWrite(seen, environment.status?.conditions);
      await service.kube.updateStatus(environments, environment, { conditions });
    },
  });
  const enqueueAll = (): void => cache.values().forEach(({ metadata }) => statusWriter.enqueue(metadata.name));

  const store = new AssetStore({
    dir: settings.cacheDir,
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
