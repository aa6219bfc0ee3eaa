import type { ClusterClients } from "@ingot/clusters";
import type { Timeline } from "@ingot/events";
import type { BootKeys, Fleet, WatchedSecret } from "@ingot/fleet";
import type { FlagValues, Service } from "@ingot/service";
import type { Counter } from "prom-client";
import type { flags } from "./flags.ts";
import type { Unaccepted } from "./unaccepted.ts";
import type { Turns } from "./turns.ts";

/** What the handlers share. */
export interface Context extends Pick<Service<FlagValues<typeof flags>>, "flags" | "kube" | "log" | "metrics"> {
  fleet: Fleet;
  unaccepted: Unaccepted;
  keys: WatchedSecret<BootKeys>;
  timeline: Timeline;
  turns: Turns;
  clusters: ClusterClients;
  refusals: Counter<"reason">;
  wipedDisks: Counter<"outcome" | "method">;
  /** Counts automatic acceptances. */
  accepted: Counter<"rule">;
}
