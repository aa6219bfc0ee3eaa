import type { Kind, KubeObject } from "@ingot/api";
import { sameJson } from "./patches.ts";
import type { Reviewer } from "./webhook-server.ts";

export interface WebhookConfiguration extends KubeObject {
  webhooks?: { name: string; clientConfig: { caBundle?: string } }[];
}

export const validatingWebhookConfigurations: Kind<WebhookConfiguration> = {
  group: "admissionregistration.k8s.io",
  version: "v1",
  kind: "ValidatingWebhookConfiguration",
  plural: "validatingwebhookconfigurations",
  namespaced: false,
};

type Reviewed = KubeObject & { spec?: unknown };

interface AdmissionRequest {
  uid?: unknown;
  kind?: { group?: string; version?: string; kind?: string } | null;
  object?: Reviewed | null;
  oldObject?: Reviewed | null;
}

export interface Rule {
  kind: Kind<KubeObject>;
  faultsOf: (object: KubeObject) => string[];
}

/** `faultsOf` gets an object that has passed its schema, and says in sentences what is wrong with it. */
export function rule<T extends KubeObject>(kind: Kind<T>, faultsOf: (object: T) => string[]): Rule {
  return { kind, faultsOf: (object) => faultsOf(object as T) };
}

function faultsIn({ kind: sent, object, oldObject }: AdmissionRequest, rules: readonly Rule[]): string[] {
  // An object from before a rule must still be able to take a label or lose a finalizer.
  if (!object || (oldObject && sameJson(object.spec, oldObject.spec))) return [];
  const whole: Reviewed = { spec: {}, ...object };
  return rules
    .filter(({ kind }) => kind.group === sent?.group && kind.version === sent.version && kind.kind === sent.kind)
    .flatMap(({ faultsOf }) => faultsOf(whole));
}

/** Answers AdmissionReview v1. It allows kinds without a rule, deletions, and updates that leave the spec as it was. */
export function validation(rules: readonly Rule[]): Reviewer {
  const type = { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview" };
  return (review) => {
    const { apiVersion, request } = (review ?? {}) as { apiVersion?: unknown; request?: AdmissionRequest | null };
    if (apiVersion !== type.apiVersion || typeof request?.uid !== "string") return undefined;
    const faults = faultsIn(request, rules);
    const status = faults.length > 0 ? { code: 400, message: faults.join(" ") } : undefined;
    return { ...type, response: { uid: request.uid, allowed: !status, status } };
  };
}
