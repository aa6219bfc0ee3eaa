import { type DataStore, type TenantControlPlane, tenantStates } from "@ingot/api";
import type { Cache } from "@ingot/kube";
import type { Registry } from "@ingot/service";
import { Counter, Gauge } from "prom-client";

export interface Meters {
  migrations: Counter<"result">;
}

export function metersOf(
  registry: Registry,
  tenants: Pick<Cache<TenantControlPlane>, "values">,
  stores: Pick<Cache<DataStore>, "values">,
): Meters {
  const registers = [registry];
  const census = (name: string, help: string, label: string, all: readonly string[], values: () => string[]): unknown =>
    new Gauge({
      ...{ name, help, labelNames: [label], registers },
      collect() {
        for (const value of all) this.set({ [label]: value }, 0);
        for (const value of values()) this.inc({ [label]: value });
      },
    });
  census("ingot_tenants", "TenantControlPlanes by what they are doing.", "state", tenantStates, () =>
    tenants.values().map(({ status }) => status?.kubernetesResources?.version.status ?? "Provisioning"),
  );
  census("ingot_data_stores", "DataStores by whether they are Ready.", "ready", ["true", "false"], () =>
    stores.values().map(({ status }) => String(status?.ready === true)),
  );
  const migrations = new Counter({
    name: "ingot_tenant_migrations_total",
    help: "Migrations between DataStores, by how they ended.",
    labelNames: ["result"],
    registers,
  });
  for (const result of ["moved", "rolled_back"]) migrations.inc({ result }, 0);
  return { migrations };
}
