import { definitions, webhookConfigurationName, webhookPaths } from "@ingot/api";
import type { ClientConfig, Kind, KubeObject } from "@ingot/api";
import { customResourceDefinitions, mutatingWebhookConfigurations, validatingWebhookConfigurations } from "@ingot/kube";
import type { Cache, Client, Operation, WebhookConfiguration } from "@ingot/kube";
import type { Part } from "@ingot/service";

type Repair = () => Promise<unknown>;

/** An object through which the API server trusts the webhook's certificate. */
export interface Truster {
  cache: Part & { onChange(handler: () => void): unknown };
  /** Looks at it now. The result says how to give it a bundle if it has another; that fails if it has since changed. */
  look(): (caBundle: string) => Repair | undefined;
}

export interface WebhookFlags {
  namespace: string;
  webhookService: string;
  webhookPort: number;
}

interface ConvertingCrd extends KubeObject {
  spec: { conversion?: { strategy: string; webhook?: { clientConfig?: ClientConfig } } };
  status?: { storedVersions?: string[] | null };
}

const crds = customResourceDefinitions as Kind<KubeObject> as Kind<ConvertingCrd>;

const cacheOf = <T extends KubeObject>(kube: Client, kind: Kind<T>, name: string): Cache<T> =>
  kube.cache(kind, { fieldSelector: `metadata.name=${name}` });

function configurationTruster(kube: Client, kind: Kind<WebhookConfiguration>): Truster {
  const cache = cacheOf(kube, kind, webhookConfigurationName);
  return {
    cache,
    look() {
      const seen = cache.get(webhookConfigurationName);
      return (value) => {
        const operations = (seen?.webhooks ?? []).flatMap(({ clientConfig }, index): Operation[] => {
          const path = `/webhooks/${index}/clientConfig/caBundle`;
          return clientConfig.caBundle === value ? [] : [{ op: "add", path, value }];
        });
        if (!seen || operations.length === 0) return undefined;
        const unchanged: Operation = { op: "test", path: "/metadata/generation", value: seen.metadata.generation };
        return () => kube.jsonPatch(kind, seen, [unchanged, ...operations]);
      };
    },
  };
}

/** A CRD that still leads to Sidero's webhook keeps Sidero's bundle. */
function leadsHere({ service, url }: ClientConfig, flags: WebhookFlags): boolean {
  if (service) return service.name === flags.webhookService && service.namespace === flags.namespace;
  return url === `https://127.0.0.1:${flags.webhookPort}${webhookPaths.convert}`;
}

function crdTruster(
  kube: Client,
  flags: WebhookFlags,
  name: string,
  olderVersion: string,
): { truster: Truster; storesOlder: () => boolean } {
  const cache = cacheOf(kube, crds, name);
  const ownConversion = (): ConvertingCrd | undefined => {
    const crd = cache.get(name);
    return leadsHere(crd?.spec.conversion?.webhook?.clientConfig ?? {}, flags) ? crd : undefined;
  };
  const truster: Truster = {
    cache,
    look() {
      const seen = ownConversion();
      return (caBundle) => {
        const conversion = seen?.spec.conversion;
        const clientConfig = conversion?.webhook?.clientConfig;
        if (!seen || !conversion || clientConfig?.caBundle === caBundle) return undefined;
        // This shares in all of `conversion`. Owning the bundle alone would leave half a stanza, which the API server
        // refuses, when Helm rolls back to a chart that has none.
        const webhook = { ...conversion.webhook, clientConfig: { ...clientConfig, caBundle } };
        const metadata = { name, resourceVersion: seen.metadata.resourceVersion };
        return () => kube.apply(crds, { metadata, spec: { conversion: { ...conversion, webhook } } });
      };
    },
  };
  return { truster, storesOlder: () => ownConversion()?.status?.storedVersions?.includes(olderVersion) ?? false };
}

/** `storesOlder` says whether some objects may be stored in an older version, and so be unreadable without the webhook. */
export function trustersOf(kube: Client, flags: WebhookFlags): { trusters: Truster[]; storesOlder: () => boolean } {
  const converting = definitions.flatMap(({ kind, older }) =>
    older ? [crdTruster(kube, flags, `${kind.plural}.${kind.group}`, older.name)] : [],
  );
  return {
    trusters: [
      configurationTruster(kube, validatingWebhookConfigurations),
      configurationTruster(kube, mutatingWebhookConfigurations),
      ...converting.map(({ truster }) => truster),
    ],
    storesOlder: () => converting.some(({ storesOlder }) => storesOlder()),
  };
}
