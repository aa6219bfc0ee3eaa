import { z } from "zod";
import { definitions, type Definition } from "./definitions.ts";
import { servers } from "./kinds.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface Crd {
  apiVersion: string;
  kind: string;
  metadata: { name: string; labels?: Record<string, string> };
  spec: Record<string, unknown>;
}

/** The kind's schema as the API server takes it, still with the marks that only the reference pages need. */
export function jsonSchemaOf({ description, spec, status }: Definition): JsonSchema {
  const schema = z
    .object({
      apiVersion: z.string().optional(),
      kind: z.string().optional(),
      metadata: z.object({}).optional(),
      spec,
      status: status.optional(),
    })
    .describe(description);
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

function crdOf(definition: Definition): Crd {
  const { group, version, kind, plural, namespaced } = definition.kind;
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: {
      name: `${plural}.${group}`,
      ...(group === servers.group && { labels: { "clusterctl.cluster.x-k8s.io/move": "" } }),
    },
    spec: {
      group,
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), categories: ["ingot"] },
      scope: namespaced ? "Namespaced" : "Cluster",
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [
            ...definition.columns,
            { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
          ],
          schema: { openAPIV3Schema: withoutMarks(jsonSchemaOf(definition)) },
        },
      ],
    },
  };
}

export const crds: Crd[] = definitions.map(crdOf);
