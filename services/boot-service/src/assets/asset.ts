import type { Environment, Image } from "@ingot/api";
import type { ImageFormat } from "@ingot/disk-image/formats";
import { isAgentName } from "@ingot/lifecycle";

/** A file that an Environment or an Image names. With no checksum, the check is skipped. */
export interface Asset {
  readonly url: string;
  readonly sha512: string;
  readonly sha256?: string;
  /** Set for an Image. */
  readonly format?: ImageFormat;
}

export function checksumOf({ sha256, sha512 }: Asset): { algorithm: "sha256" | "sha512"; hex: string } {
  return sha256
    ? { algorithm: "sha256", hex: sha256.toLowerCase() }
    : { algorithm: "sha512", hex: sha512.toLowerCase() };
}

export function imageAsset({ spec: { url, checksum, format } }: Image): Asset {
  const [algorithm, hex = ""] = checksum.split(":");
  return algorithm === "sha256" ? { url, sha512: "", sha256: hex, format } : { url, sha512: hex, format };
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
