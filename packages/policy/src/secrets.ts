import { isMapping } from "./mapping.ts";
import type { Finding, Outcome } from "./outcome.ts";
import type { Manifest, Subject } from "./types.ts";

const mask = "(masked)";
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration";
const withheld = "The message is withheld, because it depends on a Secret's data.";

const isSecret = ({ kind }: Manifest): boolean => kind === "Secret";

export const holdsSecrets = ({ objects }: Subject): boolean => objects.some(isSecret);

function maskedSecret(secret: Manifest): Manifest {
  const copy = structuredClone(secret);
  for (const field of ["data", "stringData"]) {
    const values = copy[field];
    if (values === undefined || values === null) continue;
    copy[field] = isMapping(values) ? Object.fromEntries(Object.keys(values).map((key) => [key, mask])) : mask;
  }
  if (copy.metadata.annotations?.[lastApplied]) copy.metadata.annotations[lastApplied] = mask;
  return copy;
}

export function maskedSubject(subject: Subject): Subject {
  return { ...subject, objects: subject.objects.map((object) => (isSecret(object) ? maskedSecret(object) : object)) };
}

/**
 * The verdict of the real run in the words of the masked one. Searching messages for the data would miss what a policy
 * has reversed, cut or decoded, but a run that never saw the data cannot tell it.
 */
export function withMaskedMessages(real: Outcome, masked: Outcome): Outcome {
  const placeOf = ({ object, rule }: Finding): string => `${object ?? ""}/${rule}`;
  const wordsOf = (finding: Finding): string => `${placeOf(finding)}/${finding.message}`;
  const [realWords, maskedWords] = [new Set(real.findings.map(wordsOf)), new Set(masked.findings.map(wordsOf))];
  const reworded = Map.groupBy(
    masked.findings.filter((finding) => !realWords.has(wordsOf(finding))),
    placeOf,
  );
  const findings = real.findings.map((finding) =>
    maskedWords.has(wordsOf(finding))
      ? finding
      : { ...finding, message: reworded.get(placeOf(finding))?.shift()?.message ?? withheld },
  );
  if (!real.fault) return { findings };
  if (masked.fault && !masked.fault.transient && masked.fault.line === real.fault.line) {
    return { findings, fault: masked.fault };
  }
  // If the second run was cut short, another try may find the words.
  return { findings, fault: masked.fault?.transient ? { message: withheld, transient: true } : { message: withheld } };
}
