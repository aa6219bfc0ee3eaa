import type { Manifest } from "@ingot/policy";
import { firstOf, Obstacle } from "../obstacle.ts";
import { hooksFor, isHook } from "./hook-rules.ts";
import { runHooks } from "./hooks.ts";
import { describeObject, idOf, isCustomResource } from "./objects.ts";
import { inOrder, isFoundation } from "./order.ts";
import type { InstallRecord, Owned } from "./record.ts";
import { mayDelete, type Target } from "./target.ts";

/** True if it was deleted and is still there. What must stay only loses its mark. */
async function release(target: Target, owned: Owned, deletes: boolean): Promise<boolean> {
  const kind = await target.catalog.findInAnyVersion(owned);
  const live = kind && (await target.client.get(kind, owned.metadata));
  if (!kind || !live || !target.isMine(live)) return false;
  if (!deletes || !mayDelete(live, owned.adopted)) {
    await target.disown(kind, live);
    return false;
  }
  if (!live.metadata.deletionTimestamp) await target.client.delete(kind, live);
  if (!isCustomResource(owned)) return false;
  await target.follow(kind, owned);
  return (await target.client.get(kind, owned.metadata))?.metadata.uid === live.metadata.uid;
}

async function releaseAll(target: Target, record: InstallRecord, leaving: Owned[], deletes: boolean): Promise<void> {
  if (leaving.length === 0) return;
  const lastFirst = inOrder(leaving).toReversed();
  const lingering: string[] = [];
  for (const each of lastFirst.filter(isCustomResource)) {
    if (await release(target, each, deletes)) lingering.push(describeObject(each));
  }
  if (lingering.length > 0) {
    const why = "The rest stays until then, since it may be what takes the finalizers off.";
    throw new Obstacle("Removing", `${firstOf(lingering)} is still being deleted. ${why}`, { retry: true });
  }
  for (const each of lastFirst) if (!isCustomResource(each)) await release(target, each, deletes);
  for (const each of leaving) {
    target.memory.sightings.delete(idOf(each));
    target.memory.interests.delete(idOf(each));
  }
  const gone = new Set(leaving);
  await record.update({ owned: record.state.owned.filter((each) => !gone.has(each)) });
}

/** Lets go of what is no longer in the bundle. */
export function prune(target: Target, record: InstallRecord, deletes: boolean): Promise<void> {
  const wanted = new Set(record.bundle.objects.map(idOf));
  const leaving = record.state.owned.filter((each) => !wanted.has(idOf(each)));
  return releaseAll(target, record, leaving, deletes);
}

/** The hooks that its removal would run. */
export function deleteHooksOf({ state, bundle }: InstallRecord): Manifest[] {
  return state.reached ? [...hooksFor(bundle.objects, "pre-delete"), ...hooksFor(bundle.objects, "post-delete")] : [];
}

export async function uninstall(target: Target, record: InstallRecord): Promise<void> {
  const withHooks = deleteHooksOf(record).length > 0;
  if (!record.state.removing) await record.update({ removing: true });
  const hooks = new Set(record.bundle.objects.filter(isHook).map(idOf));
  // The last hooks need their own objects, and a namespace to run in.
  const goesEarly = (each: Owned): boolean => !hooks.has(idOf(each)) && !isFoundation(each);
  if (withHooks) await runHooks(target, record, "pre-delete");
  await releaseAll(target, record, record.state.owned.filter(goesEarly), true);
  if (withHooks) await runHooks(target, record, "post-delete");
  await releaseAll(target, record, record.state.owned, true);
  await record.remove();
}
