import { metalMachineTemplates } from "./cluster-api.ts";
import { definitions } from "./definitions.ts";
import { environments, serverClasses, servers, subnets } from "./kinds.ts";
import type { Kind, KubeObject } from "./object.ts";

/** How the API server reaches a webhook. The controller fills in `caBundle` wherever this leads to it. */
export interface ClientConfig {
  service?: { name: string; namespace: string; path?: string; port?: number };
  url?: string;
  caBundle?: string;
}

export const webhookPaths = {
  convert: "/convert",
  validate: "/validate",
  validateSubnet: "/validate-subnet",
  keep: "/keep",
} as const;

/** The name of the validating and of the mutating webhook configuration. */
export const webhookConfigurationName = "ingot";

/** The Secret, in Ingot's namespace, that has the webhooks' certificate, and whom Ingot issues that to. */
export const webhookTls = { secretName: "ingot-webhook-tls", commonName: "ingot-webhook" } as const;

/** A path of the controller, through the Service that the chart gives it. */
export function controllerService(namespace: string, path: string = webhookPaths.convert): ClientConfig {
  return { service: { name: "ingot-controller", namespace, path, port: 443 } };
}

export interface AdmissionObject {
  apiVersion: string;
  kind: string;
  metadata: { name: string };
  webhooks?: object[];
  spec?: object;
}

const apiVersion = "admissionregistration.k8s.io/v1";

/** Never a status and never a deletion. */
function writesOf({ group, version, plural }: Kind<KubeObject>, operations = ["CREATE", "UPDATE"]): object {
  return { apiGroups: [group], apiVersions: [version], resources: [plural], operations };
}

/** In CEL: the write sets or changes this field of the spec. */
function changes(field: string): string {
  const [now, before] = [`object.spec.${field}`, `oldObject.spec.${field}`];
  return `(has(${now}) && (oldObject == null || !has(${before}) || ${now} != ${before}))`;
}

/** The webhook configurations. `at` says how the API server reaches a path of the controller. */
export function webhookConfigurations(at: (path: string) => ClientConfig): AdmissionObject[] {
  const metadata = { name: webhookConfigurationName };
  const shared = { admissionReviewVersions: ["v1"], sideEffects: "None", timeoutSeconds: 5 };
  // The services also report these mistakes in status, so the controller's absence need not block anybody.
  const validating = { ...shared, failurePolicy: "Ignore", clientConfig: at(webhookPaths.validate) };
  const specChanges = { name: "spec-changes", expression: "oldObject == null || object.spec != oldObject.spec" };
  const validations = [
    {
      name: "validate.ingot.dev",
      ...validating,
      rules: [writesOf(serverClasses), writesOf(environments)],
      matchConditions: [specChanges],
    },
    {
      name: "patches.ingot.dev",
      ...validating,
      rules: [writesOf(servers)],
      // The services write Servers all the time, and never these fields.
      matchConditions: [
        { name: "patches-change", expression: `${changes("configPatches")} || ${changes("strategicPatches")}` },
      ],
    },
    {
      // This one may fail open too: every service judges the stored Subnets by the same rules, and uses no faulty one.
      name: "subnets.ingot.dev",
      ...validating,
      clientConfig: at(webhookPaths.validateSubnet),
      rules: [writesOf(subnets)],
      matchConditions: [specChanges],
    },
  ];
  const keeping = {
    name: "keep.ingot.dev",
    ...shared,
    // Only writes through an older version, which cannot be stored without the controller in any case.
    failurePolicy: "Fail",
    matchPolicy: "Exact",
    clientConfig: at(webhookPaths.keep),
    rules: definitions.flatMap(({ kind, older }) => (older ? [writesOf({ ...kind, version: older.name })] : [])),
  };
  return [
    { apiVersion, kind: "ValidatingWebhookConfiguration", metadata, webhooks: validations },
    { apiVersion, kind: "MutatingWebhookConfiguration", metadata, webhooks: [keeping] },
  ];
}

const immutableTemplates = { name: "ingot-immutable-templates" };
const sameSpec = "has(object.spec) ? has(oldObject.spec) && object.spec == oldObject.spec : !has(oldObject.spec)";
/** Cluster API's topology controller tries an update in this way, to learn whether it needs a new template. */
const topologyDryRun =
  "has(request.dryRun) && request.dryRun && has(object.metadata.annotations) && " +
  "'topology.cluster.x-k8s.io/dry-run' in object.metadata.annotations";

/** What the API server enforces by itself, but a CRD cannot say: its rules see neither annotations nor the request. */
export const admissionPolicies: AdmissionObject[] = [
  {
    apiVersion,
    kind: "ValidatingAdmissionPolicy",
    metadata: immutableTemplates,
    spec: {
      failurePolicy: "Fail",
      matchConstraints: { resourceRules: [writesOf(metalMachineTemplates, ["UPDATE"])] },
      validations: [
        {
          expression: `(${sameSpec}) || (${topologyDryRun})`,
          reason: "Invalid",
          message: "spec: A MetalMachineTemplate's spec is immutable. Create another template, and refer to that.",
        },
      ],
    },
  },
  {
    apiVersion,
    kind: "ValidatingAdmissionPolicyBinding",
    metadata: immutableTemplates,
    spec: { policyName: immutableTemplates.name, validationActions: ["Deny"] },
  },
];
