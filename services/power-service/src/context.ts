import type { Timeline } from "@ingot/events";
import type { Fleet } from "@ingot/fleet";
import type { FlagValues, Service } from "@ingot/service";
import type { Counter } from "prom-client";
import type { flags } from "./flags.ts";

export interface Context extends Service<FlagValues<typeof flags>> {
  fleet: Fleet;
  timeline: Timeline;
  inspections: Counter<"outcome">;
}
