import { z } from "zod";
import { text } from "./common.ts";

const asset = {
  url: text("Where boot-service fetches the file, by http or https."),
  sha512: z
    .string()
    .regex(/^([0-9a-fA-F]{128})?$/)
    .optional()
    .describe("The file's SHA-512 as 128 hex digits. A file that differs is never served. Unset skips the check."),
};

export const environmentSpec = z.object({
  kernel: z
    .object({ ...asset, args: z.array(z.string()).optional().describe("The kernel command line.") })
    .optional()
    .describe("The kernel."),
  initrd: z.object(asset).optional().describe("The initial RAM disk, if the kernel needs one."),
});

export const environmentStatus = z.object({
  conditions: z
    .array(
      z.object({
        type: z.string().describe("Always Ready."),
        status: z.string().describe("True once the file is fetched and checked."),
        url: text("The URL that the condition is about."),
        sha512: text("The checksum that the file was held to."),
        reason: text("A stable word for why the file is not ready."),
        message: text("The cause and the remedy, for people."),
      }),
    )
    .optional()
    .describe("One condition per file."),
});
