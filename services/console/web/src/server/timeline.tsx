import { formatDuration } from "@ingot/operations/text";
import { type Diagnosis, Standing, type TimelineStep } from "@ingot/proto/console";
import type { ReactNode } from "react";
import { Empty } from "../parts/frame.tsx";
import { headlineOf, Mark, toneOf } from "../parts/standing.tsx";
import { Age, clockTime, useNow } from "../parts/time.tsx";
import { type Episode, episodesOf } from "./episodes.ts";

/** The share of the track that is kept for the step that has not ended. */
const openShare = 0.15;
const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;

function OpenStep({ diagnosis, sinceMs }: { diagnosis: Diagnosis; sinceMs: number }): ReactNode {
  const waited = Math.max(useNow() - sinceMs, 0);
  return (
    <li className={`open ${toneOf(diagnosis)}`} aria-current="step">
      <span className="muted">now</span>
      <b>
        <Mark tone={toneOf(diagnosis)}>{headlineOf(diagnosis)}</Mark>
      </b>
      <span className="track">
        <i style={{ left: percent(1 - openShare), width: percent(openShare) }} />
      </span>
      <span className="took">{waited < 60_000 ? `${Math.round(waited / 1000)}s` : formatDuration(waited)}</span>
      <span>{diagnosis.cause}</span>
    </li>
  );
}

function StepName({ step: { source, warning, name } }: { step: TimelineStep }): ReactNode {
  return <span title={`Seen by ${source}`}>{warning ? <Mark tone="bad">{name}</Mark> : name}</span>;
}

function Waterfall({ episode, open }: { episode: Episode<TimelineStep>; open: Diagnosis | undefined }): ReactNode {
  const length = episode.steps.at(-1)?.at ?? 0;
  const lastNews = episode.steps.findLast(({ repeats }) => !repeats)?.at ?? 0;
  const scale = (open ? 1 - openShare : 1) / Math.max(length, 1);
  return (
    <ol className="waterfall">
      {episode.steps.map(({ step, at, took, repeats }, index) => (
        <li key={index} className={repeats ? "plain" : step.warning ? "bad" : undefined}>
          <time className="muted" dateTime={step.time}>
            {clockTime(step.time)}
          </time>
          {repeats ? <span className="muted">{repeats.length} repeats</span> : <StepName step={step} />}
          <span className="track">
            <i style={{ left: percent((at - took) * scale), width: percent(took * scale) }} />
          </span>
          <span className="took">{index > 0 && formatDuration(took)}</span>
          <span className="muted">
            {repeats ? [...new Set(repeats.map(({ name }) => name))].join(", ") : step.detail}
          </span>
        </li>
      ))}
      {open && <OpenStep diagnosis={open} sinceMs={episode.startMs + lastNews} />}
    </ol>
  );
}

export function Timeline({ steps, diagnosis }: { steps: TimelineStep[]; diagnosis: Diagnosis | undefined }): ReactNode {
  const episodes = episodesOf(steps).reverse();
  if (episodes.length === 0) {
    return (
      <Empty title="No steps on record">
        They are kept for 14 days. Boot the machine from the network, and each step appears here as it happens.
      </Empty>
    );
  }
  return episodes.map((episode, index) => (
    <details className="episode" key={`${episode.startMs} ${episode.title}`} open={index < 2}>
      <summary>
        <b>{episode.title}</b>{" "}
        <span className="muted">
          began <Age time={new Date(episode.startMs).toISOString()} suffix=" ago" />,{" "}
          {formatDuration(episode.steps.at(-1)?.at ?? 0)} to its last step
        </span>
      </summary>
      <Waterfall
        episode={episode}
        open={index === 0 && diagnosis?.standing !== Standing.FINE ? diagnosis : undefined}
      />
    </details>
  ));
}
