import { z } from "zod";
import { failure, objectName, rules, sharedAs, timestamp } from "./common.ts";

const verifierNames = ["tpm", "machineKey", "bootToken"] as const;

const pcr = z.object({
  index: z.int32().min(0).max(23).meta({ description: "The register, in the SHA-256 bank.", format: "int32" }),
  values: z
    .array(z.string().regex(/^(0x)?[0-9a-fA-F]{64}$/))
    .min(1)
    .max(16)
    .describe("It must hold one of these, each in 64 hex digits."),
});

export const attestationPolicy = z
  .object({
    verifier: z.enum(verifierNames).describe("What the machine must show. bootToken is the same as no policy."),
    vendorCAs: objectName
      .optional()
      .describe("A ConfigMap in Ingot's namespace. One of its PEM certificates must have issued the TPM's."),
    pcrs: z
      .array(pcr)
      .max(24)
      .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["index"] })
      .optional()
      .describe("What the TPM must have measured by the time that the agent runs."),
  })
  .meta({
    ...rules([
      "self.verifier == 'tpm' || (!has(self.vendorCAs) && !has(self.pcrs))",
      "vendorCAs and pcrs need the verifier tpm",
    ]),
    ...sharedAs("AttestationPolicy"),
  });

export const identity = z.object({
  endorsementKey: z
    .string()
    .regex(/^sha256:[0-9a-f]{64}$/)
    .optional()
    .describe("The digest of the TPM's endorsement key. Ingot sets it once, and only before the Server is accepted."),
  machineKey: z
    .string()
    .max(2048)
    .meta(
      rules([
        "self.contains('-----BEGIN PUBLIC KEY-----') && !self.contains('PRIVATE')",
        "must be a public key in PEM, as 'openssl pkey -pubout' prints it",
      ]),
    )
    .optional()
    .describe("The public half of the machine's key, in PEM."),
  callbackAddress: z
    .string()
    .max(45)
    .meta(rules(["isIP(self)", "must be an IP address"]))
    .optional()
    .describe("Where the verifier machineKey calls the agent back. Unset is the addresses in the inventory."),
});

export const lastRefusal = failure.extend({ time: timestamp.describe("When it was first refused for that reason.") });

export type AttestationPolicy = z.infer<typeof attestationPolicy>;
export type VerifierName = (typeof verifierNames)[number];
