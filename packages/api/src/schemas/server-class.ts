import { z } from "zod";
import { attestationPolicy } from "./attestation.ts";
import { bootSettings, conditions } from "./common.ts";
import { hardware } from "./hardware.ts";
import { imageRef, rootDevice } from "./image.ts";
import { releasePolicy } from "./release-policy.ts";
import { wipePolicy } from "./wipe.ts";

export const maxExpressionLength = 2048;

const labels = z.record(z.string(), z.string());

const selector = z
  .object({
    matchLabels: labels.optional().describe("Labels that a member must have."),
    matchExpressions: z
      .array(
        z.object({
          key: z.string().describe("The label."),
          operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]).describe("How it is tested."),
          values: z.array(z.string()).optional().describe("Required for In and NotIn, and empty for the others."),
        }),
      )
      .optional()
      .describe("Tests that a member's labels must all pass."),
  })
  .meta({ "x-kubernetes-map-type": "atomic" });

export const serverClassSpec = z.object({
  selector: selector.optional().describe("A Kubernetes label selector that members must match."),
  qualifiers: z
    .object({
      hardware: z
        .array(hardware)
        .optional()
        .describe("A member matches one entry: every value that the entry gives, with lists compared by position."),
      labelSelectors: z
        .array(labels)
        .optional()
        .describe("A member has at least one of these labels. Pairs are ORed, even within one map."),
      expression: z
        .string()
        .max(maxExpressionLength)
        .optional()
        .describe("A CEL expression that holds for members, such as memory.gib >= 256 && size(nvme) >= 2."),
    })
    .optional()
    .describe("Further tests that members must pass."),
  wipePolicy: wipePolicy.optional().describe("How members are wiped."),
  releasePolicy: releasePolicy.optional().describe("What must happen before a released member is wiped."),
  attestation: attestationPolicy.optional().describe("What members must prove before they get any order or secret."),
  imageRef: imageRef.optional().describe("The Image to install, unless the claim or the Server names something else."),
  rootDevice,
  warmServers: z.int32().min(0).max(100_000).optional().meta({
    description: "How many clean members are kept powered and waiting in the agent.",
    format: "int32",
  }),
  ...bootSettings,
});

export const serverClassStatus = z.object({
  serversAvailable: z.array(z.string()).describe("Members that are not in use, by name. Some may not be clean yet."),
  serversInUse: z.array(z.string()).describe("Members that are in use, by name."),
  conditions: conditions.describe(
    "Present only while the selector or the expression is invalid, or fails for a server.",
  ),
});

export type LabelSelector = z.infer<typeof selector>;
