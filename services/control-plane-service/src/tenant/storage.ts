import { randomBytes } from "node:crypto";
import { type StorageRecord, tenantLabel } from "@ingot/api";
import { storeFault } from "@ingot/clusters";
import type { Tenancy } from "@ingot/datastore";
import { digestOf, keyOf } from "@ingot/kube";
import { Obstacle, reasonOf } from "../obstacle.ts";
import type { OpenStore } from "../stores/stores.ts";
import type { Pass } from "./pass.ts";
import { recordOf, storageAnnotation } from "./record.ts";
import { filesOf, findSecret } from "./secrets.ts";

export const storeRetryMs = 5000;
const trustedMs = 9 * 60_000;

/** On the config Secret of a tenant that was deleted without its data: the DataStore that has that. */
export const keptInAnnotation = "ingot.dev/kept-in";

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

export async function removeFrom(pass: Pass, name: string): Promise<void> {
  const { store, tenancy } = await placeIn(pass, name);
  pass.requireLead();
  await store.remove(tenancy);
}

function dataMissing({ name }: Place): Obstacle {
  const restored = `If the tenant is from a backup, correct its annotation ${storageAnnotation}.`;
  return new Obstacle(
    "DataMissing",
    `DataStore ${name} does not have this tenant's data. Restore the store, or correct its endpoints. ${restored}`,
  );
}

export async function requireData(place: Place): Promise<void> {
  if (!(await place.store.holds(place.tenancy))) throw dataMissing(place);
}

/** An empty place would pass for a cluster in which everything has been deleted. */
async function requireRows({ tenant }: Pass, place: Place): Promise<void> {
  if (!tenant.status?.initialized) return;
  for await (const page of place.store.read(place.tenancy)) if (page.length > 0) return;
  throw dataMissing(place);
}

/** For a tenant that has no record yet. Throws an Obstacle if it cannot have the store that its spec names. */
export async function firstPlace(pass: Pass): Promise<Place> {
  const name = pass.tenant.spec.dataStore ?? "";
  const fault = storeFault(name, pass.context.stores.objects.get(name));
  if (fault) throw new Obstacle("DataStoreNotFound", fault);
  const config = configSecretName(pass);
  const keptIn = findSecret(pass, config)?.metadata.annotations?.[keptInAnnotation] ?? name;
  if (keptIn === name) return placeIn(pass, name);
  const remedy = `Set spec.dataStore to that. To start empty, delete the Secrets labelled ${tenantLabel}=${pass.name}.`;
  throw new Obstacle(
    "DataElsewhere",
    `A tenant of this name was deleted, and its data kept in DataStore ${keptIn}. ${remedy}`,
  );
}

/** Which tenants were lately found to have their place, by UID. It lasts for one term as leader. */
export class Provisioned extends Map<string, { digest: string; at: number }> {}

async function provisionFirst(pass: Pass): Promise<StorageRecord> {
  const { name, store, tenancy } = await firstPlace(pass);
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
  if (!before) await pass.save(record);
  const name = record.dataStoreName;
  const place = { ...(await pass.context.stores.open(name)), tenancy: tenancyIn(pass, name) };
  const digest = digestOf([place.digest, place.tenancy]);
  const known = provisioned.get(uid);
  const isKnown = known?.digest === digest;
  const mayBeFrozen = ![undefined, "Preparing", "Starting", "RolledBack"].includes(record.migration?.step);
  try {
    await pass.context.stores.usable(name);
    if (!isKnown || pass.now - known.at >= trustedMs) {
      if (before) await requireData(place);
      pass.requireLead();
      if (before && !mayBeFrozen) await place.store.provision(place.tenancy);
      await requireRows(pass, place);
      provisioned.set(uid, { digest, at: pass.now });
    }
  } catch (error) {
    const fault = reasonOf(error);
    if (!isKnown || !["DataStoreNotReady", "StoreFailed"].includes(fault.reason)) throw error;
    pass.note(fault, storeRetryMs);
  }
  // Not before, so that an annotation which has proved wrong can still be corrected.
  await pass.save(record);
  return place;
}

/** Removes the copies that migrations have left. Call it only while the tenant runs on its own store. */
export async function removeLeftovers(pass: Pass): Promise<void> {
  const record = recordOf(pass.tenant);
  if (!record?.leftovers) return;
  const own = await placeIn(pass, record.dataStoreName);
  await requireData(own);
  await requireRows(pass, own);
  const kept: string[] = [];
  for (const name of record.leftovers.filter((each) => each !== record.dataStoreName)) {
    try {
      await removeFrom(pass, name);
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
