import { z } from "zod";
import { attestationPolicy } from "./attestation.ts";
import { addresses, conditions, reference, rules, secretKeyRef, text } from "./common.ts";
import { guestSettings, hostname } from "./guest.ts";
import { imageRef, oneSystemRule, rootDevice } from "./image.ts";
import { nodeSettings, nodeStatus } from "./node.ts";

const unchanged = (field: string): [string, string] => [
  `has(self.${field}) == has(oldSelf.${field}) && (!has(self.${field}) || self.${field} == oldSelf.${field})`,
  `${field} cannot change. Make another claim; deleting this one wipes its server`,
];

export const serverClaimSpec = z
  .object({
    serverClassRef: reference("ServerClass").optional().describe("Takes any free server of this class."),
    serverRef: reference("Server").optional().describe("Takes this server, once it is accepted, clean and free."),
    environmentRef: reference("Environment")
      .optional()
      .describe("What the machine boots. Unset takes the Server's, then the class's, then the one named default."),
    imageRef: imageRef
      .optional()
      .describe("The Image to install, in the place of an Environment. Once it is written, a change takes a reimage."),
    rootDevice,
    hostname,
    ...guestSettings,
    subnetRef: reference("Subnet").optional().describe("Gives the machine an address of this Subnet's staticPools."),
    configSecretRef: secretKeyRef
      .optional()
      .describe("The machine's config, in a Secret of the claim's own namespace."),
    attestation: attestationPolicy.optional().describe("What the machine must prove, besides what its classes ask."),
    node: z
      .object(nodeSettings)
      .optional()
      .describe("Joins the machine to a cluster. Deleting the claim then drains it first."),
  })
  .meta(
    rules(
      ["has(self.serverClassRef) != has(self.serverRef)", "set exactly one of serverClassRef and serverRef"],
      [
        "has(self.configSecretRef) || has(self.imageRef) || has(self.sshAuthorizedKeys)",
        "set configSecretRef. Only a claim with imageRef or sshAuthorizedKeys can do without",
      ],
      oneSystemRule,
      unchanged("serverClassRef"),
      unchanged("serverRef"),
      unchanged("subnetRef"),
      ["!has(self.node) || has(self.imageRef)", "node needs imageRef, since a node's keys are written with its Image"],
      ["has(self.node) == has(oldSelf.node)", "node cannot be added or removed. Make another claim"],
      [
        "!has(self.node) || (has(self.hostname) ? self.hostname : '') == (has(oldSelf.hostname) ? oldSelf.hostname : '')",
        "hostname is the Node's name, and cannot change",
      ],
    ),
  );

export const claimPhases = ["Pending", "Provisioning", "Provisioned"] as const;

export const serverClaimStatus = z.object({
  phase: z.enum(claimPhases).optional().describe("How far the claim has got."),
  serverName: text("The Server that was handed to the claim."),
  addresses: addresses.describe("The server's addresses."),
  image: text("The Image that is installed, or being installed."),
  reimageCode: text("The value of the annotation ingot.dev/reimage that asks for a new install. Good for once."),
  node: nodeStatus.optional().describe("Its Node, if it has spec.node."),
  conditions: conditions.describe(
    "Allocated, ConfigServed, ImageCurrent, and Ready, which is True once the machine is installed.",
  ),
  observedGeneration: z.int().optional().describe("The generation that the controller last saw."),
});
