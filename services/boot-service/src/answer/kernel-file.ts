import { access } from "node:fs/promises";
import { join } from "node:path";
import { initrdName, isAgentName, kernelName } from "@ingot/lifecycle";
import { type Asset, assetsOf } from "../assets/asset.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";

/** "unfetched" is a download that failed. */
export type KernelFile = { state: "ready"; path: string } | { state: "missing" | "fetching" | "unfetched" };

const exists = (path: string): Promise<boolean> =>
  access(path).then(
    () => true,
    () => false,
  );

/**
 * Where this replica keeps the kernel or initrd of an agent or an Environment. While `patience` lasts it waits for a
 * download, since the answer may have come from a replica that has the file already.
 * The names are looked up in tables: nothing from a request is ever part of a path.
 */
export async function findKernelFile(
  { files, environments }: Pick<Context, "files" | "environments">,
  store: AssetStore,
  { name, file, patience }: { name: string; file: string; patience: AbortSignal },
): Promise<KernelFile> {
  if (file !== kernelName && file !== initrdName) return { state: "missing" };
  if (isAgentName(name)) {
    const folder = files.agents.get(name);
    return folder ? { state: "ready", path: join(folder, file) } : { state: "missing" };
  }
  const environment = /^[a-z\d.-]+$/.test(name) ? environments.get(name) : undefined;
  const asset = environment && assetsOf(environment)[file === kernelName ? "kernel" : "initrd"];
  return asset ? findAsset(store, asset, patience) : { state: "missing" };
}

export async function findAsset(store: AssetStore, asset: Asset, patience: AbortSignal): Promise<KernelFile> {
  let found = await store.awaited(asset, patience);
  if (found.state === "ready" && !(await exists(found.path))) {
    store.lost(asset);
    found = await store.awaited(asset, patience);
  }
  if (found.state === "ready") return { state: "ready", path: found.path };
  return { state: found.state === "fetching" ? "fetching" : "unfetched" };
}
