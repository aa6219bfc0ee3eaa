import { type KubeObject, type TenantControlPlane, tenantControlPlanes, tenantLabel } from "@ingot/api";
import { done, keyOf, sameJson } from "@ingot/kube";
import type { Part } from "@ingot/service";
import type { Context } from "../context.ts";
import { Insides } from "../inside/insides.ts";
import { Pass } from "./pass.ts";
import { reconcileTenant } from "./reconcile.ts";
import { recordOf } from "./record.ts";
import { Provisioned } from "./storage.ts";

/** Whether nothing is due that would freeze, thaw, overwrite or remove data. */
function isAtRest(tenant: TenantControlPlane): boolean {
  return !tenant.metadata.deletionTimestamp && sameJson(recordOf(tenant), { dataStoreName: tenant.spec.dataStore });
}

export function tenantController(context: Context): Part {
  const { kube, tenants, stores } = context;
  const term = { provisioned: new Provisioned(), insides: new Insides(context, (key) => controller.enqueue(key)) };
  const controller = context.controller({
    name: "tenants",
    concurrency: 16,
    async reconcile(key, signal) {
      const cached = tenants.get(key);
      // A new leader's cache may not show what the last one began.
      const isKnown = cached && isAtRest(cached) && term.provisioned.has(cached.metadata.uid);
      const tenant = isKnown ? cached : cached && (await kube.get(tenantControlPlanes, key));
      if (tenant) return reconcileTenant(new Pass(context, tenant, signal), term);
      await term.insides.drop(key);
      return done;
    },
  });

  const wake = (...found: TenantControlPlane[]): void => found.forEach((tenant) => controller.enqueue(keyOf(tenant)));
  const essence = (tenant: TenantControlPlane | undefined): unknown =>
    tenant && { ...tenant.metadata, resourceVersion: "" };
  tenants.onChange((now, before) => {
    if (before && before.metadata.uid !== now?.metadata.uid) term.provisioned.delete(before.metadata.uid);
    const tenant = now ?? before;
    if (tenant && !sameJson(essence(now), essence(before))) wake(tenant);
  });

  function wakeOwner(...versions: (KubeObject | undefined)[]): void {
    for (const { namespace, labels } of versions.flatMap((object) => object?.metadata ?? [])) {
      controller.enqueue(keyOf({ namespace, name: labels?.[tenantLabel] ?? "" }));
    }
  }
  for (const cache of [context.secrets, context.services.cache, context.ingresses.cache, context.deployments.cache])
    cache.onChange(wakeOwner);

  stores.objects.onChange((now, before) => {
    if (
      sameJson(
        [now?.spec, now?.status?.ready, now?.metadata.annotations],
        [before?.spec, before?.status?.ready, before?.metadata.annotations],
      )
    )
      return;
    wake(
      ...tenants.byIndex("store", (now ?? before)?.metadata.name ?? ""),
      ...tenants.values().filter(({ spec }) => !spec.dataStore),
    );
  });
  stores.secrets.onChange((now, before) => {
    if (sameJson(now?.data, before?.data)) return;
    const naming = stores.objects.byIndex("secret", keyOf(now ?? before ?? { name: "" }));
    wake(...naming.flatMap(({ metadata }) => tenants.byIndex("store", metadata.name)));
  });
  context.clusters.onChange((now, before) => {
    if (now && now.spec?.paused !== before?.spec?.paused) wake(...tenants.byIndex("cluster", keyOf(now)));
  });

  return {
    name: controller.name,
    start() {
      wake(...tenants.values());
      return controller.start();
    },
    async stop() {
      await controller.stop();
      term.provisioned.clear();
      await term.insides.dropAll();
    },
  };
}
