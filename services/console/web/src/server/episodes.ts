import type { TimelineStep } from "@ingot/proto/console";

type Timed = Pick<TimelineStep, "time" | "key">;

export interface Episode<S> {
  title: string;
  /** In milliseconds: `at` since the episode began, and `took` since the step before. */
  steps: { step: S; at: number; took: number }[];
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
  return episodes;
}
