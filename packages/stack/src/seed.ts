import { defaultEnvironmentName, environments } from "@ingot/api";
import { type Client, namespaces } from "@ingot/kube";
import { type AssetServer, assetUrlPrefix } from "./assets.ts";
import { configMaps, endpoints, ingotNamespace } from "./endpoints.ts";

/** Points whatever named an earlier run's asset server at this run's. Its old port may be someone else's by now. */
async function followAssets(kube: Client, { baseUrl }: AssetServer): Promise<void> {
  for (const environment of await kube.list(environments)) {
    const moved = (["kernel", "initrd"] as const).flatMap((file) => {
      const url = environment.spec[file]?.url ?? "";
      return assetUrlPrefix.test(url) ? [[file, { url: url.replace(assetUrlPrefix, baseUrl) }] as const] : [];
    });
    if (moved.length > 0) await kube.patch(environments, environment, { spec: Object.fromEntries(moved) });
  }
}

/** Writes what an installer would, before any service starts. */
export async function seed(
  kube: Client,
  { natsUrl, assets, args }: { natsUrl: string; assets: AssetServer; args: readonly string[] | undefined },
): Promise<void> {
  await kube.apply(namespaces, { metadata: { name: ingotNamespace } });
  await kube.apply(configMaps, {
    metadata: { namespace: ingotNamespace, name: endpoints.name },
    data: { [endpoints.natsUrlKey]: natsUrl },
  });
  await followAssets(kube, assets);
  if (args) {
    await kube.apply(environments, {
      metadata: { name: defaultEnvironmentName },
      spec: { kernel: { url: assets.urls.kernel, args: [...args] }, initrd: { url: assets.urls.initrd } },
    });
  }
}
