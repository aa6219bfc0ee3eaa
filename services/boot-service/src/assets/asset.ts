import type { Environment } from "@ingot/api";
import { isAgentName } from "@ingot/lifecycle";

/** A file that an Environment names. An empty `sha512` skips the check. */
export interface Asset {
  readonly url: string;
  readonly sha512: string;
}

export type AssetState =
  { state: "fetching" } | { state: "ready"; path: string } | { state: "failed"; reason: string; message: string };

type Assets = Readonly<Record<"kernel" | "initrd", Asset | undefined>>;

const known = new WeakMap<Environment, Assets>();

/** An empty URL means that there is no such file. The result is the same object for the same version. */
export function assetsOf(environment: Environment): Assets {
  const assetOf = ({ url, sha512 = "" }: { url?: string; sha512?: string } = {}): Asset | undefined =>
    url ? { url, sha512 } : undefined;
  const { kernel, initrd } = environment.spec;
  let assets = known.get(environment);
  if (!assets) known.set(environment, (assets = { kernel: assetOf(kernel), initrd: assetOf(initrd) }));
  return assets;
}

export function assetsToFetch(environment: Environment): Asset[] {
  if (isAgentName(environment.metadata.name)) return [];
  return Object.values(assetsOf(environment)).filter((asset) => asset !== undefined);
}
