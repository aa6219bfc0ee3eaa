import { annotations } from "@ingot/api";
import { digestOf } from "@ingot/kube";
import type { Manifest } from "@ingot/policy";
import { firstOf, Obstacle } from "../obstacle.ts";
import { type Ailment, ailmentOf, type Live } from "./health.ts";
import { describeObject, idOf } from "./objects.ts";
import { isRefusal, type Target } from "./target.ts";
import { fingerprintOf } from "./watches.ts";

export interface Keeping {
  /** The bundle has been applied in full before, so any difference is drift. */
  isDone: boolean;
  onRepair: (object: Manifest) => void;
}

/** More would be a fight with another controller, which neither can win. */
const repairsAMinute = 5;

/** On an object that others may change: it is applied again only once its manifest is another. */
const appliedAnnotation = "ingot.dev/applied";

const digests = new WeakMap<Manifest, string>();

/** Applies the object unless it is known to be as its manifest says. */
async function keep(target: Target, object: Manifest, { isDone, onRepair }: Keeping): Promise<Ailment | undefined> {
  const kind = await target.kindOf(object);
  const digest = digests.get(object) ?? digestOf(object);
  digests.set(object, digest);
  const sighting = target.memory.sightings.get(idOf(object));
  const isKnown = sighting?.digest === digest;
  const isRepair = isDone || isKnown;
  const repairedAt = sighting?.repairedAt.filter((at) => at > performance.now() - 60_000) ?? [];
  const remember = (live: Live): Ailment | undefined => {
    const [{ resourceVersion }, ailment] = [live.metadata, ailmentOf(live)];
    target.memory.sightings.set(idOf(object), {
      digest,
      fingerprint: fingerprintOf(live),
      resourceVersion,
      ailment,
      repairedAt,
    });
    return ailment;
  };

  const watched = await target.follow(kind, object);
  if (isKnown && watched?.metadata.resourceVersion === sighting.resourceVersion) return sighting.ailment;
  const live = await target.client.get(kind, object.metadata);
  target.refuseRivals(live);
  const isUnchanged = isKnown && live && fingerprintOf(live) === sighting.fingerprint;
  const stamp =
    object.metadata.annotations?.[annotations.repair] === "false" ? { [appliedAnnotation]: digest } : undefined;
  const isLeftToOthers = stamp && (isDone || live?.metadata.annotations?.[appliedAnnotation] === digest);
  if (live && (isUnchanged || isLeftToOthers)) return remember(live);
  // It has run, and was collected as its manifest asks. To make it again would run it again.
  if (!live && isRepair && isCollectedJob(object)) return undefined;

  if (isRepair && repairedAt.length >= repairsAMinute) {
    const remedy = `Find what changes it, or annotate it with ${annotations.repair}: "false" in the source.`;
    throw new Obstacle(
      "Contested",
      `${describeObject(object)} keeps being changed, so its repair is slowed down. ${remedy}`,
      { retry: true },
    );
  }
  const applied = await target.apply(kind, object, stamp);
  if (isRepair && (!live || fingerprintOf(applied) !== fingerprintOf(live))) {
    repairedAt.push(performance.now());
    onRepair(object);
  }
  return remember(applied);
}

const isCollectedJob = ({ kind, spec }: Manifest): boolean =>
  kind === "Job" && (spec as { ttlSecondsAfterFinished?: number } | undefined)?.ttlSecondsAfterFinished !== undefined;

export type Ailing = Ailment & { object: Manifest };

/** One that is refused keeps no other from being applied or repaired. Gives those that are not healthy. */
export async function keepAll(target: Target, objects: readonly Manifest[], keeping: Keeping): Promise<Ailing[]> {
  const ailing: Ailing[] = [];
  const obstacles: Obstacle[] = [];
  for (const object of objects) {
    try {
      const ailment = await keep(target, object, keeping);
      if (ailment) ailing.push({ ...ailment, object });
    } catch (error) {
      if (error instanceof Obstacle) obstacles.push(error);
      else if (isRefusal(error)) obstacles.push(new Obstacle("ApplyFailed", withRemedy(error.message)));
      else throw error;
    }
  }
  const [first] = obstacles;
  if (first) throw new Obstacle(first.reason, firstOf(obstacles.map(({ message }) => message)), { retry: true });
  return ailing;
}

const withRemedy = (message: string): string =>
  /immutable|updates to \w+ spec/.test(message)
    ? `A field cannot change. Delete the object to have it made anew. ${message}`
    : message;

export function requireHealthy(ailing: readonly Ailing[]): void {
  const failed = ailing.filter((each) => each.failed);
  const told = (failed.length > 0 ? failed : ailing).map(
    ({ object, why }) => `${describeObject(object)} ${why.replace(/\.?$/, ".")}`,
  );
  if (told.length > 0) throw new Obstacle(failed.length > 0 ? "Unhealthy" : "Progressing", firstOf(told));
}
