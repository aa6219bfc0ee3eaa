import { EtcdStore } from "./etcd/store.ts";
import type { Store, StoreSettings } from "./store.ts";

export { copyTenant, revisionsBehind, verifyCopy } from "./copy.ts";
export { enableEtcdAuth } from "./etcd/access.ts";
export { EtcdClient } from "./etcd/client.ts";
export { StoreError, type Driver, type Row, type Store, type StoreSettings, type Tenancy } from "./store.ts";
export { tenantCertificate } from "./tenant-certificate.ts";

/** It connects when it is first asked. A SQL client is loaded only if it is needed. */
export async function openStore(settings: StoreSettings): Promise<Store> {
  switch (settings.driver) {
    case "etcd":
      return new EtcdStore(settings);
    case "PostgreSQL":
      return (await import("./sql/postgresql.ts")).postgresqlStore(settings);
    case "MySQL":
      return (await import("./sql/mysql.ts")).mysqlStore(settings);
  }
}
