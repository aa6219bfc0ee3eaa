import type { Timeline } from "@ingot/events";
import type { LinkService } from "./flags.ts";
import type { Meters } from "./metrics.ts";
import type { Nodes } from "./nodes.ts";
import type { Secrets } from "./secrets.ts";

/** What the parts share. */
export interface Context extends LinkService {
  nodes: Nodes;
  secrets: Secrets;
  timeline: Timeline;
  meters: Meters;
}
