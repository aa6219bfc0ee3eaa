import type { ManagedCluster } from "@ingot/api";
import { hostEntries, systemNamespace as namespace, withHosts } from "@ingot/clusters";
import {
  ApiError,
  type Client,
  condition,
  type ConfigMap,
  configMaps,
  isAlreadyExists,
  isConflict,
  type WantedCondition,
} from "@ingot/kube";
import { faultOf, type Views } from "./views.ts";

export type NamesPlace = NonNullable<NonNullable<ManagedCluster["status"]>["names"]>;

const corednsConfigMap = "coredns";

export function namesPlaceOf(cluster: string, settings: ManagedCluster["spec"]["names"]): NamesPlace {
  return { configMap: corednsConfigMap, key: "hosts", domain: `${cluster}.internal`, ...settings };
}

export const namesCondition = (holds: boolean, reason: string, message: string): WantedCondition =>
  condition("NamesPublished", holds, reason, message);

async function rewrite(
  cluster: Client,
  present: ConfigMap,
  { key, domain }: NamesPlace,
  entries: ReturnType<typeof hostEntries>,
): Promise<void> {
  const before = present.data?.[key] ?? "";
  const after = withHosts(before, domain, entries);
  if (after !== before) await cluster.patch(configMaps, present, { data: { [key]: after } }, { ifUnchanged: true });
}

/** Names that nobody keeps current would lead to addresses that others have by then. */
export async function withdrawNames(cluster: Client, place: NamesPlace): Promise<void> {
  const present = await cluster.get(configMaps, { namespace, name: place.configMap });
  if (present) await rewrite(cluster, present, place, []);
}

export async function publishNames(
  { client, nodes, services, slices, hosts }: Views,
  place: NamesPlace,
): Promise<WantedCondition> {
  const { configMap: name, key, domain } = place;
  const fault = faultOf(nodes, services, slices, hosts);
  if (fault) return namesCondition(false, "Unreadable", `${fault}.`);
  const present = hosts.get(name);
  if (!present && name === corednsConfigMap) {
    // Making it would get in the way of whatever installs CoreDNS.
    const message = "There is no ConfigMap kube-system/coredns. Install CoreDNS, or set spec.names.configMap.";
    return namesCondition(false, "ConfigMapMissing", message);
  }
  try {
    const entries = hostEntries(domain, nodes.values(), services.values(), slices.values());
    await rewrite(
      client,
      present ?? (await client.create(configMaps, { metadata: { namespace, name } })),
      place,
      entries,
    );
  } catch (error) {
    if (!(error instanceof ApiError) || isConflict(error) || isAlreadyExists(error)) throw error;
    return namesCondition(false, "WriteFailed", `${error.message}.`);
  }
  return namesCondition(
    true,
    "Published",
    `The names are in the key ${key} of ConfigMap kube-system/${name}, under ${domain}.`,
  );
}
