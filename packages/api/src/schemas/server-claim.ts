import { z } from "zod";
import { addresses, conditions, objectName, rules, text } from "./common.ts";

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
      .describe("The machine's config, in a Secret of the claim's own namespace."),
  })
  .meta(
    rules(
      ["has(self.serverClassRef) != has(self.serverRef)", "set exactly one of serverClassRef and serverRef"],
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
  conditions: conditions.describe("Allocated, ConfigServed, and Ready, which is True once the machine is installed."),
  observedGeneration: z.int().optional().describe("The generation that the controller last saw."),
});
