import { type Diagnosis, type Readiness, Standing } from "@ingot/proto/console";
import type { ReactNode } from "react";
import { Age } from "./time.tsx";

type Tone = "good" | "busy" | "waiting" | "bad" | "plain";

const tones: Partial<Record<Standing, Tone>> = {
  [Standing.FINE]: "good",
  [Standing.WORKING]: "busy",
  [Standing.WAITING]: "waiting",
  [Standing.STUCK]: "bad",
};

export const toneOf = (diagnosis: Diagnosis | undefined): Tone =>
  tones[diagnosis?.standing ?? Standing.UNSPECIFIED] ?? "plain";

export const isStuck = ({ glance }: { glance?: Diagnosis | undefined }): boolean => glance?.standing === Standing.STUCK;

/** Each tone has a shape of its own too, so none depends on colour. */
export function Mark({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <span className={`mark ${tone}`}>{children}</span>;
}

export function headlineOf({ standing, step }: Diagnosis): string {
  if (standing === Standing.STUCK) return `Stuck at ${step}`;
  if (standing === Standing.WAITING) return `Waiting at ${step}`;
  return standing === Standing.WORKING ? `Under way: ${step}` : "Nothing is wrong";
}

export function Glance({ glance }: { glance: Diagnosis | undefined }): ReactNode {
  return (
    <Mark tone={toneOf(glance)}>
      {isStuck({ glance }) && <b>Stuck: </b>}
      {glance?.cause}
    </Mark>
  );
}

const underWay = /ing$|^$/;

export function Ready({ readiness }: { readiness: Readiness | undefined }): ReactNode {
  const { ready = false, reason = "", message = "" } = readiness ?? {};
  if (ready) return <Mark tone="good">Ready</Mark>;
  return (
    <>
      <Mark tone={underWay.test(reason) ? "busy" : "bad"}>{reason || "No status yet"}</Mark>
      <p className="muted">{message}</p>
    </>
  );
}

export function Why({ diagnosis }: { diagnosis: Diagnosis | undefined }): ReactNode {
  if (!diagnosis) return null;
  const { cause, remedy, evidence, reason } = diagnosis;
  return (
    <section className={`why ${toneOf(diagnosis)}`} aria-label="Why">
      <div aria-live="polite">
        <h2>
          <Mark tone={toneOf(diagnosis)}>{headlineOf(diagnosis)}</Mark> <code>{reason}</code>
        </h2>
        <p className="cause">{cause}</p>
        {remedy && (
          <p>
            <b>What to do:</b> {remedy}
          </p>
        )}
      </div>
      <ul aria-label="Evidence">
        {evidence.map(({ source, text, time }, index) => (
          <li key={index}>
            <span className="muted">
              {source}
              {time && ", "}
              <Age time={time} suffix=" ago" />
            </span>{" "}
            {text}
          </li>
        ))}
      </ul>
    </section>
  );
}
