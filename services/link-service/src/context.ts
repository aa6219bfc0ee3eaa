import type { Timeline } from "@ingot/events";
import type { FlagValues, Service } from "@ingot/service";
import type { flags } from "./flags.ts";
import type { Meters } from "./metrics.ts";
import type { Nodes } from "./nodes.ts";
import type { Secrets } from "./secrets.ts";

export type LinkService = Service<FlagValues<typeof flags>>;

/** What the parts share. */
export interface Context extends LinkService {
  nodes: Nodes;
  secrets: Secrets;
  timeline: Timeline;
  meters: Meters;
}
