import { metalMachineTemplates } from "./cluster-api.ts";
import { definitions } from "./definitions.ts";
import { environments, serverClaims, serverClasses, servers, subnets } from "./kinds.ts";
import { dataStoreSecretLabel } from "./names.ts";
import type { Kind, KubeObject } from "./object.ts";
import { dataStores, tenantControlPlanes } from "./tenants.ts";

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
  validateTenant: "/validate-tenant",
  defaultTenant: "/default-tenant",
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
    {
      name: "tenants.ingot.dev",
      ...validating,
      clientConfig: at(webhookPaths.validateTenant),
      rules: [writesOf(tenantControlPlanes)],
      matchConditions: [specChanges],
    },
  ];
  const defaulting = {
    name: "tenant-defaults.ingot.dev",
    // control-plane-service fills in what this has not.
    ...validating,
    clientConfig: at(webhookPaths.defaultTenant),
    rules: [writesOf(tenantControlPlanes)],
    matchConditions: [specChanges],
  };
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
    { apiVersion, kind: "MutatingWebhookConfiguration", metadata, webhooks: [keeping, defaulting] },
  ];
}

const sameSpec = "has(object.spec) ? has(oldObject.spec) && object.spec == oldObject.spec : !has(oldObject.spec)";
/** Cluster API's topology controller tries an update in this way, to learn whether it needs a new template. */
const topologyDryRun =
  "has(request.dryRun) && request.dryRun && has(object.metadata.annotations) && " +
  "'topology.cluster.x-k8s.io/dry-run' in object.metadata.annotations";

const mayRead = (namespace: string, name: string): string =>
  `authorizer.group('').resource('secrets').namespace(${namespace}).name(${name}).check('get').allowed()`;

/** A validation for each, because one expression has the budget to ask the authorizer only twice. */
const bmcSecretRefs = ["userFrom", "passFrom", "tls.?caFrom"].map((from) => `object.spec.bmc.?${from}.?secretKeyRef`);

/**
 * The services can read any Secret, and send it where a Server or a claim says, so the right to write those is the right
 * to every Secret. This takes that from holders of the role ingot-operator, known by a right that means nothing else.
 */
function ownSecretsOnly(name: string, kind: Kind<KubeObject>, field: string, validations: object[]): AdmissionObject[] {
  const isOperator =
    "authorizer.group('people.ingot.dev').resource('own-secrets').namespace(request.?namespace.orValue('')).check('use').allowed()";
  const [now, before] = [`object.?spec.?${field}`, `oldObject.?spec.?${field}`];
  // One expression, so that the authorizer is not asked about the services' many other writes.
  const expression = `${now}.hasValue() && (oldObject == null || ${now} != ${before}) && ${isOperator}`;
  const conditions = [{ name: "operator-changes-it", expression }];
  const forbidding = validations.map((validation) => ({ ...validation, reason: "Forbidden" }));
  return policy(name, { resourceRules: [writesOf(kind)] }, forbidding, conditions);
}

function policy(
  name: string,
  matchConstraints: object,
  validations: object | object[],
  matchConditions?: object[],
): AdmissionObject[] {
  const shared = { apiVersion, metadata: { name } };
  const spec = {
    failurePolicy: "Fail",
    matchConstraints,
    ...(matchConditions && { matchConditions }),
    validations: [validations].flat(),
  };
  return [
    { ...shared, kind: "ValidatingAdmissionPolicy", spec },
    { ...shared, kind: "ValidatingAdmissionPolicyBinding", spec: { policyName: name, validationActions: ["Deny"] } },
  ];
}

/** What the API server enforces by itself, but a CRD cannot say: its rules see neither annotations nor the request. */
export const admissionPolicies: AdmissionObject[] = [
  ...policy(
    "ingot-immutable-templates",
    { resourceRules: [writesOf(metalMachineTemplates, ["UPDATE"])] },
    {
      expression: `(${sameSpec}) || (${topologyDryRun})`,
      reason: "Invalid",
      message: "spec: A MetalMachineTemplate's spec is immutable. Create another template, and refer to that.",
    },
  ),
  ...policy(
    "ingot-data-stores-in-use",
    { resourceRules: [writesOf(dataStores, ["DELETE"])] },
    {
      expression: "size(oldObject.?status.?usedBy.orValue([])) == 0",
      reason: "Forbidden",
      message: "This DataStore is in use. First delete or migrate the tenants in its status.usedBy.",
    },
  ),
  ...policy(
    "ingot-data-store-secrets-in-use",
    {
      resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["secrets"], operations: ["DELETE"] }],
      objectSelector: { matchLabels: { [dataStoreSecretLabel]: "in-use" } },
    },
    {
      expression: "false",
      reason: "Forbidden",
      message: "A DataStore that has tenants needs this Secret. First give the DataStore another, or migrate them.",
    },
  ),
  ...ownSecretsOnly(
    "ingot-own-bmc-logins",
    servers,
    "bmc",
    bmcSecretRefs.map((ref) => ({
      expression: `!${ref}.hasValue() || ${mayRead(`${ref}.value().namespace`, `${ref}.value().name`)}`,
      message:
        "spec.bmc names a Secret that you may not read. Ask for the role ingot-bmc-logins in that Secret's namespace.",
    })),
  ),
  ...ownSecretsOnly("ingot-own-configs", serverClaims, "configSecretRef", [
    {
      expression: mayRead("request.namespace", "object.spec.configSecretRef.name"),
      message:
        "spec.configSecretRef names a Secret that you may not read. Ask for the right to get it, or name another.",
    },
  ]),
];
