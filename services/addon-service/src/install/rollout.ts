import { isHook } from "./hook-rules.ts";
import { runHooks } from "./hooks.ts";
import { keepAll, type Keeping, requireHealthy } from "./keep.ts";
import { kindsDefinedIn } from "./objects.ts";
import { inOrder, isFoundation } from "./order.ts";
import type { InstallRecord } from "./record.ts";
import { prune } from "./removal.ts";
import type { Target } from "./target.ts";

export interface Rollout extends Omit<Keeping, "isDone"> {
  /** What becomes of objects that have left the bundle. They wait unless the sources still give this very bundle. */
  leftovers: "delete" | "disown" | "wait";
}

/** Takes the cluster as far towards the record's bundle as it goes now. Throws an Obstacle unless all is done and healthy. */
export async function converge(
  target: Target,
  record: InstallRecord,
  { leftovers, ...rollout }: Rollout,
): Promise<void> {
  const objects = inOrder(record.bundle.objects.filter((each) => !isHook(each)));
  const keeping = { ...rollout, isDone: record.state.done };
  const occasion = record.state.upgrade ? "upgrade" : "install";

  requireHealthy(await keepAll(target, objects.filter(isFoundation), keeping));
  target.established = kindsDefinedIn(objects);
  await runHooks(target, record, `pre-${occasion}`);
  if (!record.state.reached) await record.update({ reached: true });
  const ailing = await keepAll(
    target,
    objects.filter((each) => !isFoundation(each)),
    keeping,
  );
  if (leftovers !== "wait") await prune(target, record, leftovers === "delete");
  await runHooks(target, record, `post-${occasion}`);
  if (!record.state.done) await record.update({ done: true });
  requireHealthy(ailing);
}
