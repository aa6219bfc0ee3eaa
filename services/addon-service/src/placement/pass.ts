import type { Addon, ClusterAddon } from "@ingot/api";
import { ApiError, isAlreadyExists, isConflict } from "@ingot/kube";
import type { Cluster } from "../clusters/directory.ts";
import type { Context } from "../context.ts";
import type { Bundle } from "../install/bundle.ts";
import type { InstallRecord } from "../install/record.ts";
import { Obstacle } from "../obstacle.ts";
import { type Finding, findingsOf } from "../policy/findings.ts";
import type { PolicySet } from "../policy/policies.ts";
import { redact } from "../secrecy.ts";
import type { Pair } from "./pair.ts";
import type { Remotes } from "./remotes.ts";

/** One look at one Addon on one cluster. */
export interface Pass {
  context: Context;
  remotes: Remotes;
  pair: Pair;
  addon: Addon;
  cluster: Cluster;
  placement: ClusterAddon;
}

/** As far as a pass came. What it did not reach stays in the status as it is. */
export interface Report {
  /** The first is the one that is told. */
  obstacles: Obstacle[];
  /** Set once there was a bundle to check. */
  findings?: Finding[];
  /** Null if the cluster has none. */
  record?: InstallRecord | null;
}

/** Gives the result, or notes what stood in its way. A lost race is not noted, since the next try will do. */
export async function noting<T>(
  report: Report,
  secrets: readonly string[],
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    const isFailedRequest = error instanceof ApiError && !isConflict(error) && !isAlreadyExists(error);
    if (!isFailedRequest && !(error instanceof Obstacle)) throw error;
    const { reason, retry } =
      error instanceof Obstacle ? error : { reason: error.code === 0 ? "Unreachable" : "RequestFailed", retry: true };
    report.obstacles.push(new Obstacle(reason, redact(error.message, secrets), { retry }));
    return undefined;
  }
}

export async function check({ context, pair }: Pass, sets: readonly PolicySet[], bundle: Bundle): Promise<Finding[]> {
  const hidden = (text: string): string => redact(text, bundle.secrets);
  return (await findingsOf(context.judge, sets, bundle, pair.addon)).map(({ object, message, ...rest }) => ({
    ...rest,
    ...(object !== undefined && { object: hidden(object) }),
    message: hidden(message),
  }));
}
