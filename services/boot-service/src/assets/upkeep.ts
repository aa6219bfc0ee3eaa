import { environments, type KubeObject } from "@ingot/api";
import { messageOf } from "@ingot/kube";
import type { Part, Service } from "@ingot/service";
import type { Context } from "../context.ts";
import { assetsToFetch, imageAsset } from "./asset.ts";
import { writeImageStatus } from "./image-status.ts";
import type { Outbound } from "./outbound.ts";
import { conditionsOf, conditionsToWrite } from "./readiness.ts";
import { AssetStore } from "./store.ts";

/** How long its first downloads may keep a new replica unready. */
const warmUpMs = 20_000;

/** Every replica runs `fetcher`. Only the elected one runs `statusWriters`. */
export function assetUpkeep(
  service: Service,
  { environments: cache, images, settings, addresses, link, log, metrics }: Context,
  wayOut: Outbound,
): { store: AssetStore; fetcher: Part; statusWriters: Part[] } {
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
  const imageWriter = service.controller({
    name: "image-status",
    async reconcile(name) {
      const image = images.get(name);
      if (!image) return;
      const asset = imageAsset(image);
      await writeImageStatus(service.kube, image, store.stateOf(asset), store.progressOf(asset));
    },
  });
  const kinds = [
    [cache, statusWriter],
    [images, imageWriter],
  ] as const;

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
      for (const { metadata } of images.values().filter(({ spec }) => spec.url === asset.url)) {
        if (state.state === "failed") log.warn({ image: metadata.name, reason: state.reason }, state.message);
        imageWriter.enqueue(metadata.name);
      }
    },
    onProgress({ url }) {
      for (const { metadata, spec } of images.values()) if (spec.url === url) imageWriter.enqueue(metadata.name);
    },
    onError: (error) => log.error(`Cannot use --cache-dir ${settings.cacheDir}: ${messageOf(error)}`),
  });
  const wantAll = (): void =>
    store.want([...cache.values().flatMap(assetsToFetch), ...images.values().map(imageAsset)]);
  let warmAt = Infinity;

  return {
    store,
    fetcher: {
      name: "the files of Environments and Images",
      // Not before the cache is full: what a part of it does not name would be removed from the disk.
      start() {
        for (const [objects, writer] of kinds) {
          objects.onChange((now: KubeObject | undefined, before: KubeObject | undefined) => {
            if (now?.metadata.generation !== before?.metadata.generation) wantAll();
            if (now) writer.enqueue(now.metadata.name);
          });
        }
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
    statusWriters: kinds.map(([objects, writer]) => ({
      name: writer.name,
      start() {
        for (const { metadata } of objects.values()) writer.enqueue(metadata.name);
        return writer.start();
      },
      stop: () => writer.stop(),
    })),
  };
}
