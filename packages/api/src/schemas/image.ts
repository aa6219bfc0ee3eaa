import { z } from "zod";
import { conditions, objectName, rules } from "./common.ts";
import { diskSelector } from "./wipe.ts";

const checksum = z
  .string()
  .max(135)
  .meta(
    rules([
      "self.matches('^(sha256:[0-9a-fA-F]{64}|sha512:[0-9a-fA-F]{128})$')",
      "must be sha256: and 64 hex digits, or sha512: and 128",
    ]),
  );

const format = z.enum(["raw", "gzip", "xz", "zstd", "qcow2"]);

export const imageSpec = z.object({
  url: z
    .string()
    .max(4096)
    .meta(rules(["self.matches('^https?://[^/ ]+')", "must be an http or https URL"]))
    .describe("Where boot-service fetches the file."),
  checksum: checksum.describe("Of the file as it is published: sha256:HEX or sha512:HEX."),
  format: format.describe("raw is a whole disk. gzip, xz and zstd are a raw image, compressed."),
});

export const imageStatus = z.object({
  sizeBytes: z.int().optional().meta({ description: "The size of the file.", format: "int64" }),
  download: z
    .object({
      receivedBytes: z.int().meta({ description: "How much has arrived.", format: "int64" }),
      totalBytes: z.int().optional().meta({ description: "The size that the server announced.", format: "int64" }),
    })
    .optional()
    .describe("How far the elected boot-service has got, while it fetches the file. It is written every 3 s."),
  conditions: conditions.describe("Ready is True once the file is fetched and checked."),
  observedGeneration: z.int().optional().describe("The generation that boot-service last saw."),
});

export const imageRef = z.object({ name: objectName.describe("The Image's name.") });

export const rootDevice = diskSelector
  .optional()
  .describe(
    "The disk that an Image is written to. Exactly one must match. A claim's beats the Server's, which beats the class's.",
  );

export const oneSystemRule: [rule: string, message: string] = [
  "!has(self.imageRef) || !has(self.environmentRef) || !has(self.environmentRef.name) || self.environmentRef.name == ''",
  "set imageRef or environmentRef, not both",
];

/** An Image as it was at one moment, and where it goes. */
export const imageChoice = z.object({
  image: z.string().describe("The Image's name."),
  checksum: z.string().describe("Its checksum."),
  format: format.describe("Its format."),
  rootDevice: diskSelector.optional().describe("The disk that it goes to."),
});

export type ImageChoice = z.infer<typeof imageChoice>;
