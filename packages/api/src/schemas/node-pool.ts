import { z } from "zod";
import { attestationPolicy } from "./attestation.ts";
import { conditions, int32, reference, secretKeyRef, text } from "./common.ts";
import { guestSettings } from "./guest.ts";
import { imageRef, rootDevice } from "./image.ts";
import { nodeSettings } from "./node.ts";

export const nodePoolSpec = z.object({
  replicas: z.int32().min(0).max(5000).meta({ description: "How many nodes. Fewer wipes servers.", format: "int32" }),
  serverClassRef: reference("ServerClass").describe("Where new nodes get their servers."),
  imageRef: imageRef.describe("The Image to install. Another, or another checksum, replaces the nodes one at a time."),
  ...nodeSettings,
  attestation: attestationPolicy.optional().describe("What machines must prove, besides what their classes ask."),
  rootDevice,
  subnetRef: reference("Subnet").optional().describe("Gives each new node an address of this Subnet's staticPools."),
  configSecretRef: secretKeyRef.optional().describe("A config for cloud-init or Ignition, in the same namespace."),
  ...guestSettings,
});

export const nodePoolStatus = z.object({
  replicas: int32("Its claims that are not being deleted."),
  readyReplicas: int32("Those whose Node is ready."),
  updatedReplicas: int32("Those that have the pool's Image and their cluster's CA, or are due to get them."),
  selector: text("The label selector of its claims and Nodes."),
  conditions: conditions.describe("Ready is True when it has just the nodes asked for, all ready and up to date."),
  observedGeneration: z.int().optional().describe("The generation that the controller last saw."),
});
