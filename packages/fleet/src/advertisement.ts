import { z } from "zod";

/** boot-service's leader writes it on the Lease that it holds, which takes no right that it lacks. */
export const advertisementAt = { lease: "ingot-boot-service", annotation: "ingot.dev/advertised" } as const;

/** What boot-service tells machines, and what it has for them. Addresses are host:port. None of it is secret. */
export const advertisement = z.object({
  /** Its HTTP listener, for boot loaders and for the agent. */
  boot: z.string(),
  endpoint: z.string(),
  /** Absent if it answers no IPv4. */
  tftp: z.string().optional(),
  agentApi: z.string(),
  agentApiPins: z.array(z.string()),
  metadata: z.string(),
  siderolink: z.boolean(),
  /** The boot program of each platform that can be booted, and why each other cannot. */
  offered: z.record(z.string(), z.string()),
  withheld: z.record(z.string(), z.string()),
  /** Their names under /env. */
  agents: z.array(z.string()),
});

export type Advertisement = z.infer<typeof advertisement>;
