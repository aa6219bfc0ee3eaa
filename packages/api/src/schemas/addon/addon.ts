import { z } from "zod";
import { conditions, dataKey, int32, objectName, reference, rules, sharedAs } from "../common.ts";
import { clusterKinds } from "../node.ts";
import { clusterSelector, clusterStanding, listedClusters, namespaceName, sourceFields } from "./parts.ts";

const source = z.object(sourceFields).meta(sharedAs("Source"));

const clusterRef = z.object({
  kind: z.enum(clusterKinds).describe("Cluster is Cluster API's."),
  name: objectName.describe("Its name."),
  namespace: namespaceName.optional().describe("Unset is the Addon's. Only one in Ingot's namespace can name another."),
});

const dependency = z.object({
  name: objectName.describe("The Addon's name."),
  namespace: namespaceName.optional().describe("Unset is this Addon's."),
});

const valuesSource = z.object({
  kind: z.enum(["ConfigMap", "Secret"]).describe("The kind."),
  name: objectName.describe("Its name, in the same namespace."),
  key: dataKey.default("values.yaml").describe("The key that holds the values, as YAML."),
});

export const addonSpec = z
  .object({
    clusterSelector: clusterSelector.describe(
      "Labels of clusters in its namespace, such as env=prod. In Ingot's namespace it selects among all. Empty selects none.",
    ),
    clusterRefs: z.array(clusterRef).max(1000).optional().describe("More clusters."),
    manifests: z.array(source).min(1).max(32).optional().describe("Sources of plain YAML or JSON, in its namespace."),
    kustomize: source.optional().describe("A source with a kustomization, in its namespace."),
    helm: z
      .object({ ...sourceFields, releaseName: namespaceName.max(53).optional().describe("Unset is the Addon's name.") })
      .optional()
      .describe("A source with a chart, in its namespace."),
    targetNamespace: namespaceName.default("default").describe("For objects that name none, and for the chart."),
    createNamespace: z.boolean().default(true).describe("Adds targetNamespace to the bundle, if that lacks it."),
    valuesFrom: z.array(valuesSource).max(16).optional().describe("Values. Later ones beat earlier ones."),
    values: z.object({}).optional().meta({
      // With its dollar sign and braces, clusterctl would take a variable for one of its own.
      description:
        "The chart's values, and the variables values.KEY of the rest. They beat valuesFrom, and can use the variable cluster.name.",
      "x-kubernetes-preserve-unknown-fields": true,
    }),
    dependsOn: z.array(dependency).max(32).optional().describe("Addons that must first be Ready on the same cluster."),
    complianceRefs: z
      .array(reference("AddonCompliance"))
      .max(32)
      .optional()
      .describe("It waits until these exist and select the cluster, in whatever order the objects were created."),
    prune: z.boolean().default(true).describe("Deletes objects that have left the bundle. False leaves them be."),
    deletionPolicy: z
      .enum(["Delete", "Orphan"])
      .default("Delete")
      .describe("What happens to its objects when it is deleted, or no longer selects their cluster."),
  })
  .meta(rules(["has(self.manifests) || has(self.kustomize) || has(self.helm)", "give manifests, kustomize or helm"]));

export const addonStatus = z.object({
  selectedClusters: int32("How many clusters it is on, or is due on."),
  readyClusters: int32("Those on which it is applied and healthy."),
  clusters: z
    .array(clusterStanding)
    .optional()
    .describe(`Up to ${listedClusters} of them, those that are not ready first. Each has a ClusterAddon.`),
  conditions: conditions.describe("Ready is True when it selects a cluster, and is ready on every one."),
  observedGeneration: z.int().optional().describe("The generation that addon-service last saw."),
});
