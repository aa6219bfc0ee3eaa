import type { Manifest } from "@ingot/policy";
import { Obstacle } from "../obstacle.ts";
import { hookAilmentOf } from "./health.ts";
import { goesAfterSuccess, type HookEvent, hooksFor } from "./hook-rules.ts";
import { describeObject, idOf } from "./objects.ts";
import type { InstallRecord } from "./record.ts";
import { mayDelete, type Target } from "./target.ts";

const runAnnotation = "ingot.dev/hook-run";

const isAdopted = ({ state }: InstallRecord, hook: Manifest): boolean =>
  state.owned.some((each) => each.adopted === true && idOf(each) === idOf(hook));

async function runHook(target: Target, record: InstallRecord, hook: Manifest, event: HookEvent): Promise<void> {
  const what = `The ${event} hook ${describeObject(hook)}`;
  const kind = await target.kindOf(hook);
  const run = `${record.state.run} ${event}`;
  await target.follow(kind, hook);
  let live = await target.client.get(kind, hook.metadata);
  target.refuseRivals(live);
  if (live?.metadata.annotations?.[runAnnotation] !== run) {
    // A Job or Pod runs only once, so one that is left from an earlier run must go, whoever made it.
    const runsOnce = hook.kind === "Job" || hook.kind === "Pod";
    if (live && mayDelete(live, !runsOnce && isAdopted(record, hook))) {
      await target.client.delete(kind, live);
      if (await target.client.get(kind, hook.metadata)) {
        throw new Obstacle("HookRunning", `${what} waits for its last run to be deleted.`, { retry: true });
      }
    }
    live = await target.apply(kind, hook, { [runAnnotation]: run });
  }
  const ailment = hookAilmentOf(live);
  if (ailment?.failed)
    throw new Obstacle("HookFailed", `${what} ${ailment.why}. Delete it to have it run again, or mend the source.`);
  if (ailment) throw new Obstacle("HookRunning", `${what} ${ailment.why}.`);
}

/** Runs them one after another, each once, over as many passes as that takes. Until then it throws. */
export async function runHooks(target: Target, record: InstallRecord, event: HookEvent): Promise<void> {
  const hooks = hooksFor(record.bundle.objects, event);
  const note = (step: string): Promise<void> => record.update({ hooksDone: [...record.state.hooksDone, step] });
  if (hooks.length === 0 || record.state.hooksDone.includes(event)) return;
  for (const hook of hooks) {
    const step = `${event} ${idOf(hook)}`;
    if (record.state.hooksDone.includes(step)) continue;
    await runHook(target, record, hook, event);
    await note(step);
  }
  for (const hook of hooks.filter(goesAfterSuccess).toReversed()) {
    const kind = await target.kindOf(hook);
    const live = await target.client.get(kind, hook.metadata);
    if (live && target.isMine(live) && mayDelete(live, isAdopted(record, hook))) await target.client.delete(kind, live);
  }
  await note(event);
}
