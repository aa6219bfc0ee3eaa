import type { Environment } from "@ingot/api";
import { isAgentName } from "@ingot/lifecycle";

/** A file that an Environment names. An empty `sha512` skips the check. */
export interface Asset {
  url: string;
  sha512: string;
}

export type AssetState =
  { state: "fetching" } | { state: "ready"; path: string } | { state: "failed"; reason: string; message: string };

/** An empty URL means that there is no such file. */
export function assetsOf({ spec }: Environment): { kernel: Asset | undefined; initrd: Asset | undefined } {
  const assetOf = ({ url, sha512 = "" }: { url?: string; sha512?: string } = {}): Asset | undefined =>
    url ? { url, sha512 } : undefined;
  return { kernel: assetOf(spec.kernel), initrd: assetOf(spec.initrd) };
}

export function assetsToFetch(environment: Environment): Asset[] {
  if (isAgentName(environment.metadata.name)) return [];
  return Object.values(assetsOf(environment)).filter((asset) => asset !== undefined);
}
