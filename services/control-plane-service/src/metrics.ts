import { type DataStore, type TenantControlPlane, tenantStates } from "@ingot/api";
import type { Cache } from "@ingot/kube";
import { census, type Registry } from "@ingot/service";
import { Counter } from "prom-client";

export interface Meters {
  migrations: Counter<"result">;
}

export function metersOf(
  registry: Registry,
  tenants: Pick<Cache<TenantControlPlane>, "values">,
  stores: Pick<Cache<DataStore>, "values">,
): Meters {
  census(registry, {
    ...{ name: "ingot_tenants", help: "TenantControlPlanes by what they are doing.", label: "state" },
    always: tenantStates,
    values: () => tenants.values().map(({ status }) => status?.kubernetesResources?.version.status ?? "Provisioning"),
  });
  census(registry, {
    ...{ name: "ingot_data_stores", help: "DataStores by whether they are Ready.", label: "ready" },
    always: ["true", "false"],
    values: () => stores.values().map(({ status }) => String(status?.ready === true)),
  });
  const migrations = new Counter({
    name: "ingot_tenant_migrations_total",
    help: "Migrations between DataStores, by how they ended.",
    labelNames: ["result"],
    registers: [registry],
  });
  for (const result of ["moved", "rolled_back"]) migrations.inc({ result }, 0);
  return { migrations };
}
