// Which claims a NodePool makes and deletes.

export interface Member<C> {
  claim: C;
  isLeaving: boolean;
  isPaused: boolean;
  /** When it was given its server, by that Server's record. Undefined while it has none. */
  since: string | undefined;
  /** Undefined until somebody has looked, as just after a restore. */
  isReady: boolean | undefined;
  /** Another Image than the pool's is on its disk, or it joined before its cluster's CA was rotated. */
  isOutdated: boolean;
  /** It has no server yet, and is not what the pool would ask for now. */
  isMisplaced: boolean;
}

export interface PoolPlan<C> {
  create: number;
  remove: C[];
}

/** Those that cost least to lose come first: with no server, then not ready, then outdated, then the newest. */
function byDispensability<C>(a: Member<C>, b: Member<C>): number {
  const rank = ({ since, isReady, isOutdated }: Member<C>): number => (!since ? 0 : !isReady ? 1 : isOutdated ? 2 : 3);
  return rank(a) - rank(b) || (b.since ?? "").localeCompare(a.since ?? "");
}

/** One at a time, and only while every other node is ready, or is itself waiting to be replaced. */
function nextToRoll<C>(members: Member<C>[], removable: Member<C>[]): Member<C>[] {
  const isSettled = members.every(
    ({ isLeaving, isReady, isOutdated, isPaused }) => !isLeaving && (isReady === true || (isOutdated && !isPaused)),
  );
  return isSettled ? removable.filter(({ isOutdated }) => isOutdated).slice(0, 1) : [];
}

export function planPool<C>(replicas: number, members: Member<C>[]): PoolPlan<C> {
  const staying = members.filter(({ isLeaving }) => !isLeaving);
  // The deletion of a paused claim is no release, and would strand its server.
  const removable = staying.filter(({ isPaused }) => !isPaused).toSorted(byDispensability);
  const plan = (create: number, remove: Member<C>[]): PoolPlan<C> => ({
    create,
    remove: remove.map(({ claim }) => claim),
  });

  const misplaced = removable.filter(({ isMisplaced }) => isMisplaced);
  if (misplaced.length > 0) return plan(0, misplaced);
  if (staying.length < replicas) return plan(replicas - staying.length, []);
  // A node that nobody has looked at would pass for a broken one.
  if (replicas > 0 && staying.some(({ since, isReady }) => since && isReady === undefined)) return plan(0, []);
  if (staying.length > replicas) return plan(0, removable.slice(0, staying.length - replicas));
  return plan(0, nextToRoll(members, removable));
}
