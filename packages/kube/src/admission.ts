import type { ClientConfig, Kind, KubeObject } from "@ingot/api";
import { sameJson, type Operation } from "./patches.ts";
import type { Reviewer } from "./webhook-server.ts";

export interface WebhookConfiguration extends KubeObject {
  webhooks?: { name: string; clientConfig: ClientConfig }[];
}

const registration = { group: "admissionregistration.k8s.io", version: "v1", namespaced: false };

export const validatingWebhookConfigurations: Kind<WebhookConfiguration> = {
  ...registration,
  kind: "ValidatingWebhookConfiguration",
  plural: "validatingwebhookconfigurations",
};

export const mutatingWebhookConfigurations: Kind<WebhookConfiguration> = {
  ...registration,
  kind: "MutatingWebhookConfiguration",
  plural: "mutatingwebhookconfigurations",
};

type Reviewed = KubeObject & { spec?: unknown };

interface AdmissionRequest {
  uid?: unknown;
  name?: string;
  kind?: { group?: string; version?: string; kind?: string } | null;
  object?: Reviewed | null;
  oldObject?: Reviewed | null;
}

export interface Fault {
  /** Such as "spec.kernel.url". */
  field: string;
  /** The cause and the remedy, in sentences. */
  message: string;
}

export interface Rule {
  kind: Kind<KubeObject>;
  faultsOf: (object: KubeObject) => Fault[];
  about: (object: KubeObject) => unknown;
}

/** More would bury the first, and a refusal would grow with its object. */
const maxFaults = 100;

/**
 * `faultsOf` gets an object that has passed its schema. An update is judged only if it changes what the rule is
 * `about`, by default the spec: an object from before a rule must still be able to take a label or lose a finalizer.
 */
export function rule<T extends Reviewed>(
  kind: Kind<T>,
  faultsOf: (object: T) => Fault[],
  about: (object: T) => unknown = ({ spec }) => spec,
): Rule {
  return { kind, faultsOf: (object) => faultsOf(object as T), about: (object) => about(object as T) };
}

/** In the form of the API server's own refusals, so that kubectl lists the fields. */
function verdictOn({ kind, name }: AdmissionRequest, all: Fault[]): object {
  if (all.length === 0) return { allowed: true };
  const faults = all.slice(0, maxFaults);
  const causes = faults.map((fault) => ({ reason: "FieldValueInvalid", ...fault }));
  const message = faults.map((fault) => `${fault.field}: ${fault.message}`).join(" ");
  const details = { group: kind?.group, kind: kind?.kind, name, causes };
  return { allowed: false, status: { code: 422, reason: "Invalid", message, details } };
}

function reviewer(respond: (request: AdmissionRequest, object: Reviewed, old?: Reviewed) => object): Reviewer {
  const type = { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview" };
  return (review) => {
    const { apiVersion, request } = (review ?? {}) as { apiVersion?: unknown; request?: AdmissionRequest | null };
    if (apiVersion !== type.apiVersion || typeof request?.uid !== "string") return undefined;
    const { object, oldObject } = request;
    const response = object ? respond(request, object, oldObject ?? undefined) : { allowed: true };
    return { ...type, response: { uid: request.uid, ...response } };
  };
}

/** Answers AdmissionReview v1. It allows deletions, and kinds without a rule. */
export function validation(rules: readonly Rule[]): Reviewer {
  // Parsed again, so that a rule sees a very large integer as the services will.
  const plain = (object: Reviewed): Reviewed => JSON.parse(JSON.stringify({ spec: {}, ...object })) as Reviewed;
  return reviewer((request, object, old) => {
    const [sent, now, before] = [request.kind, plain(object), old && plain(old)];
    const faults = rules
      .filter(({ kind }) => kind.group === sent?.group && kind.version === sent.version && kind.kind === sent.kind)
      .filter(({ about }) => !before || !sameJson(about(now), about(before)))
      .flatMap(({ faultsOf }) => faultsOf(now));
    return verdictOn(request, faults);
  });
}

/** Replaces whole top-level fields, whose names need no escaping. */
function differences(before: object, after: object): Operation[] {
  const [old, now] = [
    new Map<string, unknown>(Object.entries(before)),
    new Map<string, unknown>(Object.entries(after)),
  ];
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((key) => !sameJson(old.get(key), now.get(key)))
    .map((key) =>
      now.has(key) ? { op: "add", path: `/${key}`, value: now.get(key) } : { op: "remove", path: `/${key}` },
    );
}

/** Answers AdmissionReview v1 with what `change` makes of the object, which has not yet met its schema. */
export function mutation(change: (object: object, old?: object) => { object: object } | Fault): Reviewer {
  return reviewer((request, object, old) => {
    const outcome = change(object, old);
    if (!("object" in outcome)) return verdictOn(request, [outcome]);
    const operations = differences(object, outcome.object);
    if (operations.length === 0) return { allowed: true };
    return { allowed: true, patchType: "JSONPatch", patch: Buffer.from(JSON.stringify(operations)).toString("base64") };
  });
}
