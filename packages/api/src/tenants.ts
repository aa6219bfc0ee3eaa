import type { z } from "zod";
import type { Kind, KubeObject } from "./object.ts";
import type { dataStoreSpec, dataStoreStatus } from "./schemas/data-store.ts";
import type { tenantSpec } from "./schemas/tenant/spec.ts";
import type { tenantStatus } from "./schemas/tenant/status.ts";

export type { Content } from "./schemas/data-store.ts";
export type { AdditionalMetadata } from "./schemas/tenant/parts.ts";
export { caSteps, storageRecord, tenantStates } from "./schemas/tenant/status.ts";
export type { CaStep, Migration, StorageRecord, TenantState } from "./schemas/tenant/status.ts";

export interface TenantControlPlane extends KubeObject {
  spec: z.infer<typeof tenantSpec>;
  status?: z.infer<typeof tenantStatus>;
}

export interface DataStore extends KubeObject {
  spec: z.infer<typeof dataStoreSpec>;
  status?: z.infer<typeof dataStoreStatus>;
}

const ingot = { group: "ingot.dev", version: "v1alpha1" };

export const tenantControlPlanes: Kind<TenantControlPlane> = {
  ...ingot,
  kind: "TenantControlPlane",
  plural: "tenantcontrolplanes",
  namespaced: true,
};

export const dataStores: Kind<DataStore> = { ...ingot, kind: "DataStore", plural: "datastores", namespaced: false };

/** The Secret with a tenant's admin kubeconfigs. Those that end in .svc lead to its Service's cluster IP. */
export const adminKubeconfigSecret = (tenant: string): string => `${tenant}-admin-kubeconfig`;
