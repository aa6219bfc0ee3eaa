import { type StorageRecord, storageRecord, type TenantControlPlane } from "@ingot/api";

/** Follows status.storage, which a backup or a move leaves behind. */
export const storageAnnotation = "ingot.dev/storage";

/** Undefined until it has a place in a store. The status comes first: an old manifest may bring an old annotation. */
export function recordOf({ metadata, status }: TenantControlPlane): StorageRecord | undefined {
  if (status?.storage) return status.storage;
  try {
    return storageRecord.parse(JSON.parse(metadata.annotations?.[storageAnnotation] ?? ""));
  } catch {
    return undefined;
  }
}

/** Every DataStore that has some of its data, or is to. */
export function storesOf(tenant: TenantControlPlane): string[] {
  const { dataStoreName, migration, leftovers = [] } = recordOf(tenant) ?? {};
  const moving = migration?.step === "RolledBack" ? [] : [migration?.from, migration?.to];
  const names = [tenant.spec.dataStore, dataStoreName, ...moving, ...leftovers];
  return [...new Set(names.filter((name) => name !== undefined))];
}
