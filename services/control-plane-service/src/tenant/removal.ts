import { annotations, finalizers, type KubeObject, type Kind, tenantControlPlanes, tenantLabel } from "@ingot/api";
import { circumstances } from "@ingot/fleet";
import { keyOf, secrets } from "@ingot/kube";
import { whyNotReleased } from "@ingot/lifecycle";
import { deployments, ingresses, services } from "../kinds.ts";
import { reasonOf } from "../obstacle.ts";
import { claimsOf, listed } from "./nodes.ts";
import type { Pass } from "./pass.ts";
import { stopPods } from "./pods.ts";
import { recordOf, storesOf } from "./record.ts";
import { findSecret } from "./secrets.ts";
import { configSecretName, keptInAnnotation, removeFrom, storeRetryMs } from "./storage.ts";

async function whyKept({ context, tenant }: Pass): Promise<string | undefined> {
  if (annotations.keepData in (tenant.metadata.annotations ?? {}))
    return `it has the annotation ${annotations.keepData}`;
  return whyNotReleased(tenant, await circumstances(context.kube, tenantControlPlanes, tenant));
}

function owned<T extends KubeObject>({ context, tenant, name }: Pass, kind: Kind<T>): Promise<T[]> {
  return context.kube.list(kind, { namespace: tenant.metadata.namespace, labelSelector: `${tenantLabel}=${name}` });
}

async function removeData(pass: Pass): Promise<boolean> {
  for (const name of storesOf(pass.tenant)) {
    try {
      await removeFrom(pass, name);
    } catch (error) {
      const { reason, message } = reasonOf(error);
      if (reason === "DataStoreNotFound" && name !== recordOf(pass.tenant)?.dataStoreName) continue;
      pass.note(
        { reason, message: `${message} To leave the data there, annotate the tenant with ${annotations.keepData}.` },
        storeRetryMs,
      );
      return false;
    }
  }
  return true;
}

async function keepData(pass: Pass, why: string): Promise<void> {
  const { kube, log } = pass.context;
  const { dataStoreName: dataStore, migration } = recordOf(pass.tenant) ?? {};
  const { dataStoreSchema, dataStoreUsername } = pass.tenant.spec;
  // Its manifest may name a store that it never reached. A namesake must not start there, on part of a copy or on none.
  const config = findSecret(pass, configSecretName(pass));
  if (config)
    await kube.patch(secrets, config, { metadata: { annotations: { [keptInAnnotation]: dataStore ?? null } } });
  if (migration && migration.to !== dataStore) await removeFrom(pass, migration.to).catch(reasonOf);
  log.warn(
    { tenant: keyOf(pass.tenant), dataStore, dataStoreSchema, dataStoreUsername },
    `A deleted tenant's data is kept, because ${why}`,
  );
}

/** For a tenant that is being deleted, read uncached. It is `needed` while it must go on serving. */
export async function removeTenant(pass: Pass): Promise<"needed" | "leaving" | "gone"> {
  const { kube } = pass.context;
  const kept = await whyKept(pass);
  if (kept) {
    await keepData(pass, kept);
  } else {
    const claims = await claimsOf(pass);
    if (claims.length > 0) {
      const message = `Its nodes need it in order to drain: ${listed(claims)}. Delete their NodePools or ServerClaims.`;
      pass.note({ reason: "NodesRemain", message }, 2000);
      return "needed";
    }
    if (!(await stopPods(pass))) {
      pass.note({ reason: "Deleting", message: "Its pods are ending." }, 500);
      return "leaving";
    }
    if (!(await removeData(pass))) return "leaving";
  }
  // With its Secrets, a namesake that has the same schema is the same cluster again.
  for (const kind of [deployments, ingresses, services, ...(kept ? [] : [secrets])] as Kind<KubeObject>[]) {
    for (const object of await owned(pass, kind)) await kube.delete(kind, object);
  }
  await kube.removeFinalizer(tenantControlPlanes, pass.tenant, finalizers.tenant);
  return "gone";
}
