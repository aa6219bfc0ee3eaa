import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { SealedBoot } from "@ingot/fleet";
import { seal } from "@ingot/pki/sealed";
import { type Asset, type AssetState, assetsOf } from "../assets/asset.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import type { KernelBoot } from "./kernel-boot.ts";

/** Each fetch has a state of its own, so a digest goes with its file. */
const digests = new WeakMap<AssetState, Promise<string>>();

async function hashFile(path: string): Promise<string> {
  const hash = createHash("sha512");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}

/** Empty if there is to be no such file. Undefined if this replica has yet to fetch it. */
async function sha512Of(store: AssetStore, asset: Asset | undefined): Promise<string | undefined> {
  if (!asset || asset.sha512) return asset?.sha512.toLowerCase() ?? "";
  const found = store.stateOf(asset);
  if (found.state !== "ready") return undefined;
  const digest = digests.get(found) ?? hashFile(found.path);
  digests.set(found, digest);
  return digest.catch(() => {
    store.lost(asset);
    return undefined;
  });
}

/** The answer in a form that only agent-api can read. Undefined while a file's digest is not known. */
export async function sealBoot(
  { environments, keys }: Context,
  store: AssetStore,
  { server = "", allocation, kernel: { name } }: { server?: string; allocation: string; kernel: KernelBoot },
  { kernel, initrd = "", commandLine }: { kernel: string; initrd: string | undefined; commandLine: string },
): Promise<{ sealed: string } | undefined> {
  const environment = environments.get(name);
  if (!environment) return undefined;
  const assets = assetsOf(environment);
  const [kernelSha512, initrdSha512] = await Promise.all([
    sha512Of(store, assets.kernel),
    sha512Of(store, assets.initrd),
  ]);
  if (kernelSha512 === undefined || initrdSha512 === undefined) return undefined;
  const content: SealedBoot = { server, allocation, boot: { kernel, initrd, kernelSha512, initrdSha512, commandLine } };
  return { sealed: seal(keys.current().ring, "boot", content).toString("base64") };
}
