import { z } from "zod";
import { metalMachines } from "./cluster-api.ts";
import { definitions, type Definition } from "./definitions.ts";
import { servers } from "./kinds.ts";
import { moveLabel } from "./names.ts";
import { rules } from "./schemas/common.ts";
import { carriedField } from "./versions/carried.ts";
import type { OlderVersion } from "./versions/older-version.ts";
import type { ClientConfig } from "./webhooks.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

interface CrdVersion extends Record<string, unknown> {
  name: string;
  served: boolean;
  storage: boolean;
}

export interface Crd {
  apiVersion: string;
  kind: string;
  metadata: { name: string; labels?: Record<string, string> };
  spec: Record<string, unknown> & { versions: CrdVersion[] };
}

/** The kind's schema as the API server takes it, still with the marks that only the reference pages need. */
export function jsonSchemaOf(definition: Definition, older?: OlderVersion): JsonSchema {
  const { spec, status } = older ?? definition;
  const { maxNameLength, namePattern } = definition;
  const name = namePattern ? z.string().regex(namePattern) : z.string();
  const carried = z.string().optional().describe("The newer fields, if they are too large for an annotation.");
  const schema = z
    .object({
      apiVersion: z.string().optional(),
      kind: z.string().optional(),
      metadata: z.object(maxNameLength ? { name: name.max(maxNameLength).optional() } : {}).optional(),
      spec,
      status: status.optional(),
      ...(older && { [carriedField]: carried }),
    })
    .meta({ description: definition.description, ...(definition.rules && rules(...definition.rules)) });
  return z.toJSONSchema(schema, {
    target: "openapi-3.0",
    io: "input",
    override: ({ jsonSchema }) => {
      // zod spells out the range of the integer type, which the format already says.
      if (jsonSchema.minimum === -(2 ** 31) || jsonSchema.minimum === Number.MIN_SAFE_INTEGER) {
        delete jsonSchema.minimum;
        delete jsonSchema.maximum;
      }
      if (jsonSchema.properties && Object.keys(jsonSchema.properties).length === 0) delete jsonSchema.properties;
    },
  });
}

function withoutMarks(schema: JsonSchema): unknown {
  return JSON.parse(JSON.stringify(schema, (key, value: unknown) => (key === "x-ingot-shared" ? undefined : value)));
}

const providerLabels = {
  // clusterctl adds this to what it installs, and `clusterctl move` overlooks a kind without it.
  "clusterctl.cluster.x-k8s.io": "",
  "cluster.x-k8s.io/provider": "sidero",
  // For each of its contracts, Cluster API reads here which version of a provider's kinds to use.
  ...Object.fromEntries(
    ["v1alpha3", "v1alpha4", "v1beta1", "v1beta2"].map((name) => [`cluster.x-k8s.io/${name}`, metalMachines.version]),
  ),
};
const labelsByGroup = new Map([
  [servers.group, { ...providerLabels, ...moveLabel }],
  [metalMachines.group, providerLabels],
]);

/** Whether the schema has the field of the spec or status that a column starts from. */
function shows(schema: JsonSchema, jsonPath: string): boolean {
  const [, part = "", field = ""] = /^\.(spec|status)\.(\w+)/.exec(jsonPath) ?? [];
  const parent = schema.properties?.[part];
  return typeof parent !== "object" || field in (parent.properties ?? {});
}

const scaleBy = (specReplicasPath: string): object => ({
  specReplicasPath,
  statusReplicasPath: ".status.replicas",
  labelSelectorPath: ".status.selector",
});

function versionOf(definition: Definition, older: OlderVersion | undefined, served: boolean): CrdVersion {
  const schema = jsonSchemaOf(definition, older);
  const columns = older?.columns === false ? [] : definition.columns.filter(({ jsonPath }) => shows(schema, jsonPath));
  const age = { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" };
  return {
    name: older?.name ?? definition.kind.version,
    served,
    storage: !older,
    ...(definition.statusSubresource !== false && {
      subresources: { status: {}, ...(definition.scales && { scale: scaleBy(definition.scales) }) },
    }),
    ...(columns.length > 0 && { additionalPrinterColumns: [...columns, age] }),
    schema: { openAPIV3Schema: withoutMarks(schema) },
  };
}

function crdOf(definition: Definition, clientConfig: ClientConfig | undefined): Crd {
  const { older, shortNames, categories = [] } = definition;
  const { group, kind, plural, namespaced } = definition.kind;
  const labels = labelsByGroup.get(group) ?? definition.labels;
  const webhook = { conversionReviewVersions: ["v1", "v1beta1"], clientConfig };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}`, ...(labels && { labels }) },
    spec: {
      group,
      names: {
        kind,
        listKind: `${kind}List`,
        plural,
        singular: kind.toLowerCase(),
        ...(shortNames && { shortNames }),
        categories: ["ingot", ...categories],
      },
      scope: namespaced ? "Namespaced" : "Cluster",
      ...(older && clientConfig && { conversion: { strategy: "Webhook", webhook } }),
      versions: [
        ...(older ? [versionOf(definition, older, clientConfig !== undefined)] : []),
        versionOf(definition, undefined, true),
      ],
    },
  };
}

/**
 * Every CRD, with the older versions served through the conversion webhook at `clientConfig`: `controllerService(NAMESPACE)`,
 * or `{url: "https://127.0.0.1:PORT/convert"}`. The controller keeps `caBundle` current, so nothing else may:
 * a CRD that is taken over must lose its annotation cert-manager.io/inject-ca-from.
 */
export function crdsWith(clientConfig: ClientConfig): Crd[] {
  return definitions.map((definition) => crdOf(definition, clientConfig));
}

/** Every CRD, for a new cluster that has no controller to convert: only the stored versions are served. */
export const crds: Crd[] = definitions.map((definition) => crdOf(definition, undefined));
