import { randomBytes } from "node:crypto";
import {
  annotations,
  clusterCaAnnotation,
  type DataStore,
  type ServerClaim,
  type TenantControlPlane,
} from "@ingot/api";
import { formatHostPort } from "@ingot/endpoint";
import ipaddr from "ipaddr.js";
import { addressIn } from "./pod-ranges.ts";

type Spec = TenantControlPlane["spec"];
type Profile = Spec["networkProfile"];

export const serviceRangesOf = ({ serviceCidrs, serviceCidr }: Profile): string[] => serviceCidrs ?? [serviceCidr];
export const podRangesOf = ({ podCidrs, podCidr }: Profile): string[] => podCidrs ?? [podCidr];

/** The address of the Service `kubernetes` in the tenant. */
export const apiAddressOf = (profile: Profile): string => addressIn(serviceRangesOf(profile)[0] ?? "", 1);

export function dnsAddressesOf(profile: Profile): string[] {
  const [range = ""] = serviceRangesOf(profile);
  return profile.dnsServiceIPs?.length ? profile.dnsServiceIPs : [addressIn(range, range.includes(":") ? 0x10 : 10)];
}

/** HOST:PORT for its nodes, given that for everyone else. */
export function nodeEndpointOf({ networkProfile: { advertiseAddress, port } }: Spec, endpoint: string): string {
  return advertiseAddress ? formatHostPort({ host: advertiseAddress, port }) : endpoint;
}

/** `ca` is the tenant's status.certificates.ca.code, which it has only from its first rotation on. */
export const predatesCa = ({ metadata }: ServerClaim, ca: string | undefined): boolean =>
  ca !== undefined && metadata.annotations?.[clusterCaAnnotation] !== ca;

export const noDefaultStore = `No DataStore is named "default", or has the annotation ${annotations.defaultDataStore}: "true". Name one.`;

/** Of several that are marked, the newest, so that a new default can be marked before the old one is unmarked. */
function defaultStore(stores: readonly DataStore[]): DataStore | undefined {
  const marked = stores
    .filter(({ metadata }) => metadata.annotations?.[annotations.defaultDataStore] === "true")
    .toSorted((a, b) => b.metadata.creationTimestamp.localeCompare(a.metadata.creationTimestamp));
  return marked[0] ?? stores.find(({ metadata }) => metadata.name === "default");
}

/** At most MySQL's 32 characters. The suffix keeps it apart from a namesake in another cluster that shares the store. */
function newSchema({ namespace = "", name = "" }: { namespace?: string; name?: string }): string {
  return `${`t_${namespace}_${name}`.replace(/[^a-z0-9]/g, "_").slice(0, 23)}_${randomBytes(4).toString("hex")}`;
}

/** The defaults that a CRD cannot give. An update that leaves one out keeps what `old` has. */
export function withTenantDefaults(tenant: TenantControlPlane, stores: readonly DataStore[], old?: Spec): Spec {
  const { spec, metadata } = tenant;
  const dataStoreSchema = spec.dataStoreSchema ?? old?.dataStoreSchema ?? newSchema(metadata);
  const hasRange = serviceRangesOf(spec.networkProfile)
    .slice(0, 1)
    .some((range) => ipaddr.isValidCIDR(range));
  return {
    ...spec,
    dataStore: spec.dataStore ?? old?.dataStore ?? defaultStore(stores)?.metadata.name,
    dataStoreSchema,
    dataStoreUsername: spec.dataStoreUsername ?? old?.dataStoreUsername ?? dataStoreSchema,
    networkProfile: { ...spec.networkProfile, ...(hasRange && { dnsServiceIPs: dnsAddressesOf(spec.networkProfile) }) },
  };
}

/** Why the tenant cannot have the DataStore that its spec names. `current` is the one that has its data. */
export function storeFault(name: string, store: DataStore | undefined, current?: DataStore): string | undefined {
  if (!store) return `There is no DataStore ${name}. Create it, or name another.`;
  if (store.metadata.deletionTimestamp) return `DataStore ${name} is being deleted. Name another.`;
  if (!current || current.spec.driver === store.spec.driver) return undefined;
  return `DataStore ${name} is ${store.spec.driver}, and the data is in ${current.spec.driver}. Name one with the same driver.`;
}
