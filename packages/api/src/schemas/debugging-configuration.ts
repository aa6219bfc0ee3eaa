import { z } from "zod";
import { serviceNames } from "../names.ts";
import { conditions } from "./common.ts";

/** From the least said to the most. */
export const logLevels = ["LogLevelNotSet", "LogLevelInfo", "LogLevelDebug", "LogLevelVerbose"] as const;

export const debuggingConfigurationSpec = z.object({
  configuration: z
    .array(
      z.object({
        component: z.enum(serviceNames).describe("The service. Every replica of it follows."),
        logLevel: z
          .enum(logLevels)
          .optional()
          .describe("Replaces its --log-level. Verbose adds each API request to Debug. Unset or NotSet asks nothing."),
      }),
    )
    .optional()
    .meta({
      description: "At most one entry per service. Where several objects name a service, the most verbose level wins.",
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["component"],
    }),
});

export const debuggingConfigurationStatus = z.object({
  levels: z.string().optional().describe("The level that wins for each service that this object asks one for."),
  conditions: conditions.describe("Ready is False while another object asks for more than this one."),
  observedGeneration: z.int().optional().describe("The generation that the controller last saw."),
});

export type LogLevel = (typeof logLevels)[number];
