import { randomBytes } from "node:crypto";
import type { StorageRecord } from "@ingot/api";
import { storeFault } from "@ingot/clusters";
import type { Tenancy } from "@ingot/datastore";
import { keyOf } from "@ingot/kube";
import { digestOf } from "../digest.ts";
import { Obstacle, reasonOf } from "../obstacle.ts";
import type { OpenStore } from "../stores/stores.ts";
import type { Pass } from "./pass.ts";
import { recordOf } from "./record.ts";
import { filesOf, findSecret } from "./secrets.ts";

export const storeRetryMs = 5000;
const trustedMs = 9 * 60_000;

export const configSecretName = ({ name }: Pass): string => `${name}-datastore-config`;

/** A tenant's place in one store. */
export type Place = OpenStore & { tenancy: Tenancy };

const newPasswords = new WeakMap<Pass, string>();

/** Its mark names the DataStore, so that two which lead to one server cannot take the data for each other's copy. */
function tenancyIn(pass: Pass, store: string): Tenancy {
  const { dataStoreSchema: schema = "", dataStoreUsername: user = "" } = pass.tenant.spec;
  const kept = filesOf(findSecret(pass, configSecretName(pass))).DB_PASSWORD ?? "";
  // It goes into a URL as it is, and a server's password policy may ask for each kind of character.
  const password = /^[-\w]{16,}$/.test(kept)
    ? kept
    : (newPasswords.get(pass) ?? `${randomBytes(24).toString("base64url")}-aZ0`);
  newPasswords.set(pass, password);
  return { owner: `${keyOf(pass.tenant)}@${store}`, schema, user, password };
}

export async function placeIn(pass: Pass, store: string): Promise<Place> {
  return { ...(await pass.context.stores.usable(store)), tenancy: tenancyIn(pass, store) };
}

/** An empty place would pass for a cluster in which everything has been deleted. */
export async function requireData({ name, store, tenancy }: Place): Promise<void> {
  if (await store.holds(tenancy)) return;
  const remedy = "Restore the store or correct its endpoints. To start empty, delete the tenant and make it anew.";
  throw new Obstacle("DataMissing", `DataStore ${name} no longer has this tenant's data. ${remedy}`);
}

/** Which tenants were lately found to have their place, by UID. It lasts for one term as leader. */
export class Provisioned extends Map<string, { digest: string; at: number }> {}

async function provisionFirst(pass: Pass): Promise<StorageRecord> {
  const name = pass.tenant.spec.dataStore ?? "";
  const fault = storeFault(name, pass.context.stores.objects.get(name));
  if (fault) throw new Obstacle("DataStoreNotFound", fault);
  const { store, tenancy } = await placeIn(pass, name);
  await store.provision(tenancy);
  return { dataStoreName: name };
}

/**
 * Gives the tenant its place, and keeps it. The place leads to a login, and anyone who can write the tenant can write
 * its record, so it is given only once the store has shown the tenant's mark. A later outage holds up nothing.
 */
export async function keepPlace(pass: Pass, provisioned: Provisioned): Promise<Place> {
  const { uid } = pass.tenant.metadata;
  const before = recordOf(pass.tenant);
  const record = before ?? (await provisionFirst(pass));
  await pass.save(record);
  const name = record.dataStoreName;
  const place = { ...(await pass.context.stores.open(name)), tenancy: tenancyIn(pass, name) };
  const digest = digestOf([place.digest, place.tenancy]);
  const known = provisioned.get(uid);
  const isKnown = known?.digest === digest;
  const mayBeFrozen = ![undefined, "Preparing", "Starting", "RolledBack"].includes(record.migration?.step);
  try {
    await pass.context.stores.usable(name);
    if (isKnown && pass.now - known.at < trustedMs) return place;
    if (before) await requireData(place);
    if (before && !mayBeFrozen) await place.store.provision(place.tenancy);
    provisioned.set(uid, { digest, at: pass.now });
  } catch (error) {
    const fault = reasonOf(error);
    if (!isKnown || !["DataStoreNotReady", "StoreFailed"].includes(fault.reason)) throw error;
    pass.note(fault, storeRetryMs);
  }
  return place;
}

/** Removes the copies that migrations have left. Call it only while the tenant runs on its own store. */
export async function removeLeftovers(pass: Pass): Promise<void> {
  const record = recordOf(pass.tenant);
  if (!record?.leftovers) return;
  await requireData(await placeIn(pass, record.dataStoreName));
  const kept: string[] = [];
  for (const name of record.leftovers.filter((each) => each !== record.dataStoreName)) {
    try {
      const { store, tenancy } = await placeIn(pass, name);
      pass.signal.throwIfAborted();
      await store.remove(tenancy);
    } catch (error) {
      const { reason, message } = reasonOf(error);
      if (reason === "DataStoreNotFound") continue;
      kept.push(name);
      pass.note(
        { reason: "CopyNotRemoved", message: `A copy of its data is still in ${name}. ${message}` },
        storeRetryMs,
      );
    }
  }
  await pass.save({ ...record, leftovers: kept.length > 0 ? kept : undefined });
}
