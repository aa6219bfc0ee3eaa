import { diskSelector, wipeMethods } from "@ingot/api";
import { z } from "zod";

/** The part of a policy that says which disks are left alone. */
export const sparing = z.looseObject({ keep: z.array(diskSelector), usb: z.boolean() });

const plannedDisk = z.looseObject({
  deviceName: z.string(),
  fate: z.enum(["Wiped", "Kept", "Skipped"]),
  /** Why it is not wiped. */
  reason: z.string().optional(),
  usb: z.boolean().optional(),
  raidVolume: z.boolean().optional(),
});

/** The policy that an attempt began under, and what that meant for each disk. */
export const wipePlan = sparing.extend({
  method: z.enum(wipeMethods),
  /** Absent for an agent that follows no plan, and so wipes every disk that it can. */
  disks: z.array(plannedDisk).optional(),
});

export type Sparing = Pick<z.infer<typeof sparing>, "keep" | "usb">;
export type PlannedDisk = z.infer<typeof plannedDisk>;
export type WipePlan = z.infer<typeof wipePlan>;
