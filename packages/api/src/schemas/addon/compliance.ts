import { z } from "zod";
import { conditions, int32, objectName, objectReference, rules, sharedAs, text } from "../common.ts";
import { clusterKinds } from "../node.ts";
import { clusterSelector, clusterStanding, listedClusters, namespaceName, sourceFields } from "./parts.ts";

// A reference that could never match would leave its cluster without the policy, so more is required than Sveltos does.
const clusterRef = objectReference.extend({
  kind: z.enum([...clusterKinds, "SveltosCluster"]).describe("SveltosCluster means the ManagedCluster of that name."),
  namespace: namespaceName.describe("Its namespace."),
  name: objectName.describe("Its name."),
});

const policyRefs = z
  .array(
    z.object({ ...sourceFields, namespace: namespaceName.describe("Its namespace.") }).meta(sharedAs("PolicySource")),
  )
  .max(64)
  .optional();

const hasSome = (field: string): string => `(has(self.${field}) && size(self.${field}) > 0)`;
const lists = ["luaValidationRefs", "openAPIValidationRefs", "celValidationRefs"];

export const complianceSpec = z
  .object({
    clusterSelector: clusterSelector.describe(
      "Labels of clusters in any namespace, such as env=prod. Empty selects none.",
    ),
    clusterRefs: z.array(clusterRef).max(1000).optional().describe("More clusters."),
    luaValidationRefs: policyRefs.describe("Sources in which each file or value is Lua, which sees the whole bundle."),
    openAPIValidationRefs: policyRefs.describe(
      "Sources in which each is an OpenAPI document, for one object at a time.",
    ),
    celValidationRefs: policyRefs.describe("Sources in which each has CEL rules."),
    mode: z.enum(["Enforce", "Audit"]).default("Enforce").describe("Audit reports, and never blocks."),
  })
  .meta(rules([lists.map(hasSome).join(" || "), `name a policy in ${lists.join(", ")}`]));

export const complianceStatus = z.object({
  selectedClusters: int32("How many clusters it applies to."),
  matchingClusters: z.array(objectReference).optional().describe(`Up to ${listedClusters} of them.`),
  policies: int32("How many files and values it has read."),
  failureMessage: text("Why a policy cannot be used. It is never a violation."),
  violatingAddons: int32("How many ClusterAddons violate it."),
  violations: z.array(clusterStanding).optional().describe(`Up to ${listedClusters} of them, each with one violation.`),
  conditions: conditions.describe(
    "Ready says whether every policy can be used, and Compliant whether none is violated.",
  ),
  observedGeneration: z.int().optional().describe("The generation that addon-service last saw."),
});
