import type { TimelineStep } from "@ingot/proto/console";

type Timed = Pick<TimelineStep, "time" | "key" | "detail">;

/** In milliseconds: `at` since the episode began, and `took` since the step before. */
interface Timing<S> {
  step: S;
  at: number;
  took: number;
  /** Set if it stands for a run of steps that only repeat earlier ones, of which it is the last. */
  repeats?: S[];
}

export interface Episode<S> {
  title: string;
  steps: Timing<S>[];
  startMs: number;
}

/** What someone decided. The time before it was spent waiting for them, and would dwarf the rest. */
const openers: Record<string, string> = {
  WIPE_ORDERED: "Wipe",
  CLAIMED: "Install",
  REIMAGE_ORDERED: "Reimage",
  RELEASED: "Release",
  ACTION: "Operator's action",
};
const firmwareSteps = ["DHCP_OFFERED", "ADDRESS_LEASED"];
const restMs = 30 * 60_000;

const shortestFold = 4;

/** A machine that cannot boot tries for ever, and would bury the step at which it fails. */
function folded<S extends Timed>(steps: Timing<S>[]): Timing<S>[] {
  const [seen, shown] = [new Set<string>(), [] as Timing<S>[]];
  let run: Timing<S>[] = [];
  function endRun(): void {
    const last = run.at(-1);
    const took = run.reduce((sum, each) => sum + each.took, 0);
    shown.push(
      ...(last && run.length >= shortestFold ? [{ ...last, took, repeats: run.map(({ step }) => step) }] : run),
    );
    run = [];
  }
  for (const timing of steps) {
    const words = `${timing.step.key} ${timing.step.detail}`;
    if (seen.has(words)) {
      run.push(timing);
    } else {
      endRun();
      shown.push(timing);
      seen.add(words);
    }
  }
  endRun();
  return shown;
}

/** Cuts a timeline into stretches that are each worth a scale of their own. */
export function episodesOf<S extends Timed>(steps: readonly S[]): Episode<S>[] {
  const episodes: Episode<S>[] = [];
  for (const step of steps) {
    const [ms, episode] = [Date.parse(step.time), episodes.at(-1)];
    const at = ms - (episode?.startMs ?? ms);
    const took = at - (episode?.steps.at(-1)?.at ?? 0);
    const opener = Object.hasOwn(openers, step.key) ? openers[step.key] : undefined;
    // A long wipe or install is no rest, so only a new boot ends one.
    if (episode && !opener && !(took > restMs && firmwareSteps.includes(step.key)))
      episode.steps.push({ step, at, took });
    else episodes.push({ title: opener ?? "Boot", steps: [{ step, at: 0, took: 0 }], startMs: ms });
  }
  return episodes.map((episode) => ({ ...episode, steps: folded(episode.steps) }));
}
