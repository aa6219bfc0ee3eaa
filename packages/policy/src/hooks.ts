import type { Finding, Outcome } from "./outcome.ts";
import type { Manifest, Subject } from "./types.ts";

/** A subject without its Helm hooks, and the index that each of its objects has in the whole. */
export interface Lasting {
  subject: Subject;
  indexes: number[];
}

/** Sandboxes know a subject by identity, so every policy must be given the same one. */
const derived = new WeakMap<Subject, Lasting | undefined>();

const isFoundation = ({ apiVersion, kind }: Manifest): boolean =>
  (kind === "Namespace" && !apiVersion.includes("/")) ||
  (kind === "CustomResourceDefinition" && apiVersion.startsWith("apiextensions.k8s.io/"));

/** A CRD or a Namespace that an install or an upgrade brings is kept like any other object. */
function isHook(object: Manifest): boolean {
  const events = object.metadata.annotations?.["helm.sh/hook"] ?? "";
  return /[^\s,]/.test(events) && !(isFoundation(object) && /install|upgrade/i.test(events));
}

/** Undefined if the subject has no hooks. */
export function lastingPartOf(whole: Subject): Lasting | undefined {
  if (!derived.has(whole)) {
    const kept = [...whole.objects.entries()].filter(([, object]) => !isHook(object));
    const subject = { ...whole, objects: kept.map(([, object]) => object) };
    const indexes = kept.map(([index]) => index);
    derived.set(whole, kept.length < whole.objects.length ? { subject, indexes } : undefined);
  }
  return derived.get(whole);
}

/** Adds to the outcome for the whole subject what only its lasting part shows. */
export function joined(whole: Outcome, part: Outcome, { indexes }: Lasting): Outcome {
  const keyOf = ({ object, rule, message }: Finding): string => `${object ?? ""}/${rule}/${message}`;
  const known = new Set(whole.findings.map(keyOf));
  const added = part.findings
    .map((finding) => (finding.object === undefined ? finding : { ...finding, object: indexes[finding.object] }))
    .filter((finding) => !known.has(keyOf(finding)));
  return { findings: [...whole.findings, ...added], fault: whole.fault ?? part.fault };
}
