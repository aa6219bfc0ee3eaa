import { z } from "zod";
import { failure, flag, rules, sharedAs, text, timestamp } from "./common.ts";
import { hardware } from "./hardware.ts";

/** Those that have a driver. The field takes any word, because Sidero's does. */
export const bmcInterfaces: readonly string[] = ["", "lanplus", "lan", "redfish"];

const credentialSource = z
  .object({
    secretKeyRef: z
      .object({
        namespace: z.string().describe("The Secret's namespace."),
        name: z.string().describe("The Secret's name."),
        key: z.string().describe("The key that holds the value."),
      })
      .optional()
      .describe("A key of a Secret."),
  })
  .meta(sharedAs("CredentialSource"));

const tls = z
  .object({
    caFrom: credentialSource.optional().describe("Where to read the CA certificates, as PEM."),
    fingerprint: z
      .string()
      .max(95)
      .regex(/^[0-9a-fA-F]{2}(:?[0-9a-fA-F]{2}){31}$/)
      .optional()
      .describe("The SHA-256 of the BMC's own certificate, in hex, with or without colons."),
    insecureSkipVerify: flag("Takes any certificate, so whoever can pose as the BMC gets its password."),
  })
  .meta(
    rules([
      "[has(self.caFrom), has(self.fingerprint), has(self.insecureSkipVerify) && self.insecureSkipVerify].filter(x, x).size() <= 1",
      "set only one of caFrom, fingerprint and insecureSkipVerify",
    ]),
  );

export const bmc = z
  .object({
    endpoint: z
      .string()
      .describe("The BMC's host name or address. For Redfish, also a URL, which may name one System."),
    port: z
      .int32()
      .min(0)
      .max(65_535)
      .optional()
      .meta({ description: "Unset or 0 is 623, or 443 for Redfish.", format: "int32" }),
    interface: text("The protocol: lanplus, which is IPMI 2.0 and the default; lan, which is IPMI 1.5; or redfish."),
    cipherSuite: z.literal([3, 17]).optional().meta({
      type: "integer",
      description: "Pins the IPMI cipher suite. Unset tries 17, then 3.",
    }),
    tls: tls.optional().describe("How a Redfish BMC's certificate is verified. Unset trusts the public CAs."),
    user: text("The login. It beats userFrom."),
    pass: text("The password, readable by everyone who can read Servers. It beats passFrom."),
    userFrom: credentialSource.optional().describe("Where to read the login."),
    passFrom: credentialSource.optional().describe("Where to read the password."),
  })
  .meta(
    rules([
      "!has(self.tls) || (has(self.interface) && self.interface == 'redfish')",
      "tls is for Redfish: set interface to redfish, or remove it",
    ]),
  );

export const outOfBand = z.object({
  time: timestamp.describe("When the BMC was asked."),
  hardware: hardware.optional().describe("What it knew of the machine. A part that it did not list is left out."),
  error: failure.optional().describe("Why this was not copied to a spec.hardware that is empty."),
});
