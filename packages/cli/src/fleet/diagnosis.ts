import type { Client } from "@ingot/kube";
import { macsOf } from "@ingot/lifecycle";
import type { Diagnosis, Sources, Standing } from "@ingot/operations";
import type { Nats } from "../nats.ts";
import { printable } from "../terminal.ts";
import { ageOf } from "./table.ts";

export function sourcesOf(kube: Client, nats: Nats): Sources {
  return {
    get: (kind, ref) => kube.get(kind, ref),
    list: (kind) => kube.list(kind),
    timeline: async (server) => (await nats.timeline()).read({ server: server.metadata.name, macs: macsOf(server) }),
  };
}

const verdicts: Record<Standing, string> = {
  fine: "is not stuck",
  working: "is not stuck, but still at work",
  waiting: "is waiting for a person",
  stuck: "is stuck",
};

/** Every line is printable by itself, so that no machine can forge one. */
export function formatDiagnosis(subject: string, diagnosis: Diagnosis): string {
  const { standing, step, reason, cause, remedy, evidence } = diagnosis;
  const field = (title: string, lines: string[]): string[] =>
    lines.map((line, index) => `  ${(index === 0 ? `${title}:` : "").padEnd(10)}${line}`);
  const facts = evidence.map(({ source, text, time }) => `- ${source}${time ? `, ${ageOf(time)} ago` : ""}: ${text}`);
  return [
    `${subject} ${verdicts[standing]}.`,
    ...field("Step", [step]),
    ...field(standing === "stuck" || standing === "waiting" ? "Cause" : "State", [`${cause} (${reason})`]),
    ...field("Evidence", facts),
    ...field("Remedy", remedy ? [remedy] : []),
  ]
    .map(printable)
    .join("\n");
}
