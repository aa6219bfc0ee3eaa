import { hostname } from "node:os";
import { Shards, wholeShare, type Share } from "@ingot/kube";
import { formatHostPort, type FlagValues, type Service } from "@ingot/service";
import type { flags } from "./flags.ts";

/** The Servers whose BMCs this replica drives. */
export function shareOf({ kube, flags: settings }: Service<FlagValues<typeof flags>>): Share {
  const { enableLeaderElection, namespace, healthAddr } = settings;
  if (!enableLeaderElection) return wholeShare();
  // This process listens there before it joins, which proves that an earlier one in the same seat has ended.
  const seat = healthAddr.port === 0 ? undefined : `${hostname()} ${formatHostPort(healthAddr)}`;
  return new Shards(kube, { namespace, group: "ingot-power-service", seat });
}
