import { z } from "zod";
import { addresses, conditions, objectName, rules, text } from "./common.ts";
import { guestSettings, hostname } from "./guest.ts";
import { imageRef, oneSystemRule, rootDevice } from "./image.ts";

const reference = (kind: string): z.ZodObject<{ name: z.ZodString }> =>
  z.object({ name: objectName.describe(`The ${kind}'s name.`) });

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
    configSecretRef: z
      .object({
        name: objectName.describe("The Secret's name."),
        key: z
          .string()
          .max(253)
          .regex(/^[-._a-zA-Z0-9]+$/)
          .default("value")
          .describe("The key that holds the config."),
      })
      .optional()
      .describe("The machine's config, in a Secret of the claim's own namespace."),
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
    ),
  );

export const claimPhases = ["Pending", "Provisioning", "Provisioned"] as const;

export const serverClaimStatus = z.object({
  phase: z.enum(claimPhases).optional().describe("How far the claim has got."),
  serverName: text("The Server that was handed to the claim."),
  addresses: addresses.describe("The server's addresses."),
  image: text("The Image that is installed, or being installed."),
  reimageCode: text("The value of the annotation ingot.dev/reimage that asks for a new install. Good for once."),
  conditions: conditions.describe(
    "Allocated, ConfigServed, ImageCurrent, and Ready, which is True once the machine is installed.",
  ),
  observedGeneration: z.int().optional().describe("The generation that the controller last saw."),
});
