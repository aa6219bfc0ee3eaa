import { ApiError, type Client, configMaps } from "@ingot/kube";
import { endpoints, ingotNamespace } from "@ingot/stack/endpoints";
import type { KubectlOptions } from "./cluster.ts";

export interface InstallationOptions extends KubectlOptions {
  /** With it, no other namespace is looked at. */
  ingotNamespace?: string | undefined;
}

export interface Installation {
  namespace: string;
  natsUrl: string | undefined;
  natsAuthSecret: string | undefined;
}

/** Finds Ingot by the ConfigMap that the chart and the demo write. */
export async function findInstallation(kube: Client, options: InstallationOptions): Promise<Installation> {
  const { name, natsUrlKey, natsAuthSecretKey } = endpoints;
  const pinned = options.ingotNamespace === "" ? undefined : options.ingotNamespace;
  const at = (namespace: string, data: Record<string, string> = {}): Installation => ({
    namespace,
    natsUrl: data[natsUrlKey],
    natsAuthSecret: data[natsAuthSecretKey],
  });
  let refusal: ApiError | undefined;
  const unlessForbidden = (error: unknown): undefined => {
    if (!(error instanceof ApiError) || error.code !== 403) throw error;
    refusal ??= error;
  };

  for (const namespace of new Set(pinned ? [pinned] : [ingotNamespace, options.namespace ?? kube.defaultNamespace])) {
    const found = await kube.get(configMaps, { namespace, name }).catch(unlessForbidden);
    if (found) return at(namespace, found.data);
  }
  const anywhere = { fieldSelector: `metadata.name=${name}` };
  const all = pinned ? undefined : await kube.list(configMaps, anywhere).catch(unlessForbidden);
  const [first] = all ?? [];
  if (first && all?.length === 1) return at(first.metadata.namespace ?? "", first.data);
  if (refusal && !all) throw refusal;
  const namespaces = (all ?? []).map(({ metadata }) => metadata.namespace).join(" and ");
  throw new Error(
    first
      ? `Ingot is installed in ${namespaces}. Choose one with --ingot-namespace.`
      : `Cannot find Ingot: there is no ConfigMap ${name} in ${pinned ? `namespace ${pinned}` : "any namespace"}. ` +
          "Check the context, and --ingot-namespace.",
  );
}
