import { z } from "zod";
import { flag, rules, sharedAs, text, timestamp } from "./common.ts";

/** From the weakest to the strongest. */
export const wipeMethods = ["quick", "zero", "secure"] as const;

const fact = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).max(256).optional().describe(description);

export const diskSelector = z
  .object({
    serialNumber: fact("Its serial number."),
    wwid: fact("Its world-wide identifier. A leading naa., eui. or 0x may be left out."),
    path: fact("Where it is attached, such as pci-0000:00:17.0-ata-1."),
    productName: fact("Its model."),
    type: z.enum(["SSD", "HDD", "NVMe", "SD"]).optional().describe("Its type."),
    minSizeGiB: z.int().min(1).optional().describe("It is at least this large."),
    maxSizeGiB: z.int().min(1).optional().describe("It is at most this large."),
  })
  .meta({
    minProperties: 1,
    ...rules([
      "!has(self.minSizeGiB) || !has(self.maxSizeGiB) || self.minSizeGiB <= self.maxSizeGiB",
      "minSizeGiB is above maxSizeGiB, so no disk would match",
    ]),
    ...sharedAs("DiskSelector"),
  });

export const wipePolicy = z
  .object({
    method: z
      .enum(wipeMethods)
      .optional()
      .describe("quick clears signatures, zero writes every byte, and secure has the disk erase itself."),
    keep: z.array(diskSelector).max(32).optional().describe("A disk that has every value of one entry is not written."),
    usb: flag("Wipes USB disks too."),
  })
  .meta(sharedAs("WipePolicy"));

export const wipedDisk = z.object({
  deviceName: z.string().describe("The disk's name during the wipe."),
  serialNumber: text("The disk's serial number."),
  outcome: z.enum(["Wiped", "Kept", "Skipped", "Failed"]).describe("What happened to it."),
  method: text(
    "How it was wiped: Quick, Zero, or the drive's own command, such as NVMeSanitize, NVMeFormat or ATASecureErase.",
  ),
  usb: flag("It is attached by USB."),
  time: timestamp.optional().describe("When its wipe ended."),
  verifiedBytes: z.int().optional().describe("How much was read back and found to be zero or erased."),
  reason: text(
    "Why it was kept or skipped, or what failed. Of a wiped disk, what falls short: VolumeOnly, NamespaceOnly or NotReadBack.",
  ),
});

export const wipeCause = z.enum(["Accepted", "Released", "Requested", "FoundBlank"]);

export type DiskSelector = z.infer<typeof diskSelector>;
export type WipePolicy = z.infer<typeof wipePolicy>;
export type WipedDisk = z.infer<typeof wipedDisk>;
export type WipeCause = z.infer<typeof wipeCause>;
