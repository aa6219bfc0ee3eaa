import { z } from "zod";
import { conditions, flag, int32, objectName, reference, rules, text } from "../common.ts";
import { clusterKinds } from "../node.ts";
import { namespaceName } from "./parts.ts";

/** With their messages, more might not fit into one object. */
export const listedViolations = 1000;

export const clusterAddonSpec = z
  .object({
    addonRef: reference("Addon").describe("The Addon, in the same namespace."),
    clusterRef: z
      .object({
        kind: z.enum(clusterKinds).describe("Cluster is Cluster API's."),
        namespace: namespaceName.describe("Its namespace."),
        name: objectName.describe("Its name."),
      })
      .describe("The cluster."),
  })
  .meta(rules(["self == oldSelf", "The spec cannot change. Edit the Addon"]));

const violation = z.object({
  compliance: z.string().describe("The AddonCompliance's name."),
  policy: z.string().describe("The source and file that the policy came from."),
  object: text("Such as Deployment kube-system/dns. Unset if the policy spoke of the whole bundle."),
  message: z.string().describe("What is wrong."),
  broken: flag("The policy is missing or gave no answer, which counts against the bundle."),
  audit: flag("The AddonCompliance only audits, so this blocks nothing."),
  installed: flag("It is in the installed bundle, and not in the one that is waiting."),
});

export const clusterAddonStatus = z.object({
  revision: text("Names the bundle that was last applied in full."),
  objects: int32("How many objects that bundle has."),
  recordUID: text("The UID of the Secret on the cluster that records what is installed."),
  violationCount: int32("How many violations there are."),
  violations: z.array(violation).optional().describe(`The violations, up to ${listedViolations}.`),
  violated: z.array(z.string()).optional().describe("The AddonCompliances that have any."),
  conditions: conditions.describe(
    "Ready is True when the Addon's bundle is applied and healthy. Compliant says whether every policy passes.",
  ),
  addonGeneration: z.int().optional().describe("The Addon's generation that this status describes."),
  observedGeneration: z.int().optional().describe("The generation that addon-service last saw."),
});

export type PolicyViolation = z.infer<typeof violation>;
