import { z } from "zod";
import { flag } from "./common.ts";

export const releasePolicy = z.object({
  delayMinutes: z
    .int()
    .min(0)
    .max(525_600)
    .optional()
    .describe("How long a released server keeps running before it is wiped. A year at most."),
  requireApproval: flag("A released server keeps running until an operator asks for its wipe."),
});

export type ReleasePolicy = z.infer<typeof releasePolicy>;
