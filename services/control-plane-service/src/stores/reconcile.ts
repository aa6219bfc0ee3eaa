import { type DataStore, dataStores, dataStoreSecretLabel, finalizers } from "@ingot/api";
import { enableEtcdAuth } from "@ingot/datastore";
import { type Controller, done, keyOf, type Outcome, recheckIn, sameJson, secrets, setConditions } from "@ingot/kube";
import type { Context } from "../context.ts";
import { type Reason, reasonOf } from "../obstacle.ts";
import { storesOf } from "../tenant/record.ts";
import { secretsOf } from "./settings.ts";
import { checkStore } from "./stores.ts";

const checkMs = { ready: 30_000, faulty: 3000 };
/** Tenants often come in numbers, and each would be a write of usedBy. */
const gatherMs = 250;

const usersOf = ({ tenants }: Context, { metadata }: DataStore): string[] =>
  tenants.byIndex("store", metadata.name).map(keyOf).toSorted();

/** The label lets the service watch the Secret, and tells the API server whether it may be deleted. */
async function labelSecret(context: Context, key: string): Promise<void> {
  const { kube, stores } = context;
  const naming = stores.objects.byIndex("secret", key);
  const secret = naming.length > 0 ? await stores.secret(key) : stores.secrets.get(key);
  const isUsed = naming.some((store) => usersOf(context, store).length > 0);
  const value = naming.length === 0 ? null : isUsed ? "in-use" : "idle";
  if (secret && (secret.metadata.labels?.[dataStoreSecretLabel] ?? null) !== value) {
    await kube.patch(secrets, secret, { metadata: { labels: { [dataStoreSecretLabel]: value } } });
  }
}

async function faultOf({ stores, flags }: Context, name: string): Promise<Reason | undefined> {
  const opened = await stores.open(name);
  let fault = await checkStore(opened.store);
  if (fault?.reason === "StoreUnsafe" && sameJson(opened.settings.endpoints, flags.etcdEndpoints)) {
    await enableEtcdAuth(opened.settings);
    fault = await checkStore(opened.store);
  }
  opened.fault = Promise.resolve(fault);
  return fault;
}

async function keepUsers(context: Context, seen: DataStore): Promise<void> {
  const { kube } = context;
  const usedBy = usersOf(context, seen);
  for (const key of secretsOf(seen)) await labelSecret(context, key);
  const isDeleted = seen.metadata.deletionTimestamp !== undefined;
  if (isDeleted && usedBy.length === 0) return kube.removeFinalizer(dataStores, seen, finalizers.dataStore);
  const store = isDeleted ? seen : await kube.addFinalizer(dataStores, seen, finalizers.dataStore);
  await kube.updateStatus(dataStores, store, { usedBy: usedBy.length > 0 ? usedBy : undefined });
}

async function keepHealth(context: Context, { metadata: { name, generation } }: DataStore): Promise<Outcome> {
  const fault = await faultOf(context, name).catch(reasonOf);
  const store = context.stores.objects.get(name);
  if (!store) return done;
  const { reason = "Ready", message = "It answers, and can keep tenants apart." } = fault ?? {};
  const conditions = setConditions(store.status?.conditions, [
    { type: "Ready", status: fault ? "False" : "True", reason, message, observedGeneration: generation },
  ]);
  await context.kube.updateStatus(dataStores, store, { ready: !fault, conditions, observedGeneration: generation });
  return recheckIn(fault ? checkMs.faulty : checkMs.ready);
}

/** Its keys are "health NAME", "users NAME" and "secret NAMESPACE/NAME", so that a silent store delays only the first. */
export function storeController(context: Context): Controller {
  const { stores, tenants } = context;
  const controller = context.controller({
    name: "data-stores",
    async reconcile(key) {
      const [what, name = ""] = key.split(" ");
      const store = stores.objects.get(name);
      if (what === "secret") await labelSecret(context, name);
      else if (!store) await stores.close(name);
      else if (what === "users") await keepUsers(context, store);
      else {
        // A Secret that did not exist until now has no label, so no watch tells of it.
        controller.enqueue(`users ${name}`);
        return keepHealth(context, store);
      }
      return done;
    },
  });

  stores.objects.onChange((now, before) => {
    const { name = "" } = (now ?? before)?.metadata ?? {};
    controller.enqueue(`users ${name}`);
    if (now?.metadata.uid === before?.metadata.uid && now?.metadata.generation === before?.metadata.generation) return;
    controller.enqueue(`health ${name}`);
    for (const key of before ? secretsOf(before) : []) controller.enqueue(`secret ${key}`);
  });
  stores.secrets.onChange((now, before) => {
    const key = keyOf(now ?? before ?? { name: "" });
    controller.enqueue(`secret ${key}`);
    if (sameJson(now?.data, before?.data)) return;
    for (const { metadata } of stores.objects.byIndex("secret", key)) controller.enqueue(`health ${metadata.name}`);
  });
  tenants.onChange((...versions) => {
    const [now = [], before = []] = versions.map((tenant) => (tenant ? storesOf(tenant) : []));
    if (!sameJson(now, before)) for (const name of [...now, ...before]) controller.enqueue(`users ${name}`, gatherMs);
  });
  return controller;
}
