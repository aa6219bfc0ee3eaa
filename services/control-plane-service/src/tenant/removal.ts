import { annotations, finalizers, type KubeObject, type Kind, tenantControlPlanes, tenantLabel } from "@ingot/api";
import { circumstances } from "@ingot/fleet";
import { checkDeadlines, secrets } from "@ingot/kube";
import { whyNotReleased } from "@ingot/lifecycle";
import { deployments, ingresses, services } from "../kinds.ts";
import { reasonOf } from "../obstacle.ts";
import { claimsOf, listed } from "./nodes.ts";
import type { Pass } from "./pass.ts";
import { stopPods } from "./pods.ts";
import { recordOf, storesOf } from "./record.ts";
import { placeIn, storeRetryMs } from "./storage.ts";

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
      const { store, tenancy } = await placeIn(pass, name);
      checkDeadlines();
      pass.signal.throwIfAborted();
      await store.remove(tenancy);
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

/** For a tenant that is being deleted, read uncached. True once it is gone. */
export async function removeTenant(pass: Pass): Promise<boolean> {
  const { kube, log } = pass.context;
  const kept = await whyKept(pass);
  if (kept) {
    // With its CA and keys, a tenant of the same name and schema is the same cluster again.
    for (const secret of await owned(pass, secrets))
      await kube.patch(secrets, secret, { metadata: { ownerReferences: null } });
    const { dataStoreSchema, dataStoreUsername } = pass.tenant.spec;
    const dataStore = recordOf(pass.tenant)?.dataStoreName;
    log.warn(
      { tenant: pass.name, dataStore, dataStoreSchema, dataStoreUsername },
      `A deleted tenant's data is kept, because ${kept}`,
    );
  } else {
    const claims = await claimsOf(pass);
    if (claims.length > 0) {
      const message = `Its nodes need it in order to drain: ${listed(claims)}. Delete their NodePools or ServerClaims.`;
      pass.note({ reason: "NodesRemain", message }, 2000);
      return false;
    }
    if (!(await stopPods(pass))) {
      pass.note({ reason: "Deleting", message: "Its pods are ending." }, 500);
      return false;
    }
    if (!(await removeData(pass))) return false;
    // At once, and not by the garbage collector: a namesake that came first would inherit the CA.
    for (const kind of [deployments, ingresses, services, secrets] as Kind<KubeObject>[]) {
      for (const object of await owned(pass, kind)) await kube.delete(kind, object);
    }
  }
  await kube.removeFinalizer(tenantControlPlanes, pass.tenant, finalizers.tenant);
  return true;
}
