import { z } from "zod";
import { objectName, rules, sharedAs, text } from "../common.ts";

const key = String.raw`[\w./-]+`;
const term = String.raw` *(! *${key}|${key}( *(==?|!=) *[\w.-]*| +(in|notin) *\([\w., -]*\))?) *`;

export const clusterSelector = z
  .string()
  .max(1024)
  .meta(
    rules([
      `self == '' || self.matches(r'^${term}(,${term})*$')`,
      "must be a label selector, such as env=prod,region in (east,west)",
    ]),
  )
  .optional();

export const namespaceName = z
  .string()
  .max(63)
  .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/);

export const artifactKinds = ["GitRepository", "OCIRepository", "Bucket", "HelmChart"] as const;
const sourceKinds = ["ConfigMap", "Secret", ...artifactKinds] as const;

export const sourceFields = {
  kind: z.enum(sourceKinds).describe("ConfigMap, Secret, or one of Flux's sources."),
  name: objectName.describe("Its name."),
  path: z
    .string()
    .max(1024)
    .meta(rules(["!self.matches(r'(^|/)\\.\\.(/|$)')", "must stay inside the source: it cannot have .."]))
    .optional()
    .describe("A folder or file in it. Unset is all of it."),
};

/** How many clusters the status of an Addon or AddonCompliance names. */
export const listedClusters = 20;

export const clusterStanding = z
  .object({
    kind: z.string().describe("The cluster's kind."),
    namespace: z.string().describe("Its namespace."),
    name: z.string().describe("Its name."),
    clusterAddon: z.string().describe("NAMESPACE/NAME of the ClusterAddon that has the whole story."),
    reason: z.string().describe("A stable word for programs."),
    message: text("The cause and the remedy, for people."),
  })
  .meta(sharedAs("ClusterStanding"));

export type SourceKind = (typeof sourceKinds)[number];
export type ClusterStanding = z.infer<typeof clusterStanding>;
