import { type DataStore, dataStores, type TenantControlPlane, tenantControlPlanes } from "@ingot/api";
import { noDefaultStore, storeFault, withTenantDefaults } from "@ingot/clusters";
import { tenantKubeletConfig } from "@ingot/clusters/kubelet-config";
import { type Client, type Fault, mutation, rule, validation } from "@ingot/kube";

type Reviewer = (review: unknown) => Promise<object | undefined>;

// The stores are read uncached: one often comes in the same file as its first tenant.

export function tenantDefaulting(kube: Client): Reviewer {
  return async (review) => {
    const stores = await kube.list(dataStores);
    return mutation((object, old) => {
      const [tenant, before] = [object as TenantControlPlane, old as TenantControlPlane | undefined];
      try {
        return { object: { ...tenant, spec: withTenantDefaults(tenant, stores, before?.spec) } };
      } catch {
        // It has not met its schema yet, which will say what is wrong.
        return { object };
      }
    })(review);
  };
}

function storeFaults({ spec, status }: TenantControlPlane, stores: DataStore[]): Fault[] {
  const named = (name: string | undefined): DataStore | undefined =>
    stores.find(({ metadata }) => metadata.name === name);
  const message = spec.dataStore
    ? storeFault(spec.dataStore, named(spec.dataStore), named(status?.storage?.dataStoreName))
    : noDefaultStore;
  return message ? [{ field: "spec.dataStore", message }] : [];
}

function kubeletFaults({ spec }: TenantControlPlane): Fault[] {
  const config = tenantKubeletConfig(spec);
  return "fault" in config ? [{ field: "spec.kubernetes.kubelet", message: config.fault }] : [];
}

export function tenantValidation(kube: Client): Reviewer {
  return async (review) => {
    const stores = await kube.list(dataStores);
    return validation([
      rule(
        tenantControlPlanes,
        (tenant) => storeFaults(tenant, stores),
        ({ spec }) => spec.dataStore,
      ),
      rule(tenantControlPlanes, kubeletFaults, ({ spec }) => spec.kubernetes.kubelet),
    ])(review);
  };
}
