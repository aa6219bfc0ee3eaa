import { randomUUID } from "node:crypto";
import type { Bundle } from "./bundle.ts";
import { hooksFor, isEverApplied } from "./hook-rules.ts";
import { idOf } from "./objects.ts";
import { InstallRecord, type Owned } from "./record.ts";
import type { Target } from "./target.ts";

/** A first install that never came to its end is still an install. */
export const isUpgradeFrom = (record: InstallRecord | undefined): boolean =>
  !!record && !record.state.removing && (record.state.done || record.state.upgrade);

/** All that the new record must list, and what each new object was found as. It writes nothing. */
export async function claim(target: Target, bundle: Bundle, before: InstallRecord | undefined): Promise<Owned[]> {
  const owned = new Map(before?.state.owned.map((each) => [idOf(each), each]));
  for (const object of bundle.objects.filter(isEverApplied)) {
    const { apiVersion, kind, metadata } = object;
    const entry: Owned = {
      ...owned.get(idOf(object)),
      apiVersion,
      kind,
      metadata: { name: metadata.name, namespace: metadata.namespace },
    };
    if (!owned.has(idOf(object))) {
      const served = await target.catalog.findInAnyVersion(object);
      const live = served && (await target.client.get(served, metadata));
      target.refuseRivals(live);
      if (live) entry.adopted = true;
    }
    owned.set(idOf(object), entry);
  }
  return [...owned.values()];
}

export async function beginRollout(
  target: Target,
  next: { revision: string; bundle: Bundle; owned: Owned[] },
  before: InstallRecord | undefined,
): Promise<InstallRecord> {
  const { revision, bundle, owned } = next;
  const reached = (before?.state.reached ?? false) || hooksFor(bundle.objects, "pre-install").length === 0;
  const progress = { hooksDone: [], reached, removing: false, done: false };
  const state = { revision, run: randomUUID(), upgrade: isUpgradeFrom(before), owned, ...progress };
  return InstallRecord.write(target.client, target.mark, state, bundle, before);
}
