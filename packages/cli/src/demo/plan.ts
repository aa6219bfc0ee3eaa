import type { Server, ServerClaim } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { isPaused } from "@ingot/lifecycle";

/** On the Servers that the demo has accepted and the claims that it made. The value is the machine's name. */
export const demoLabel = "ingot.dev/demo-machine";

export type Goal = "Discovered" | "Provisioned" | "Available";

/** What is known of one simulated machine. */
export interface Standing {
  server: Server | undefined;
  /** The demo's own claim for it. */
  claim: ServerClaim | undefined;
  /** The namespace/name that this claim has, or would have. */
  claimKey: string;
  /** It has had a Server in this run, so a missing one was deleted by the user. */
  registered: boolean;
  /** Likewise for its claim. */
  claimed: boolean;
}

export type Move =
  | { kind: "accept"; server: Server }
  | { kind: "claim"; server: Server }
  | { kind: "release"; claim: ServerClaim }
  | { kind: "wait" }
  | { kind: "done" }
  /** The user has taken over. */
  | { kind: "leave" }
  /** It cannot reach the goal without a person. */
  | { kind: "stuck" };

function needsPerson({ status }: Server): boolean {
  // An agent that finds blank disks settles this one doubt by itself.
  const passing = findCondition(status?.conditions, "Ready")?.reason === "PoweredOnUnasked";
  return status?.phase === "Quarantined" || (status?.phase === "Held" && !passing);
}

function isTakenOver(server: Server, claimKey: string): boolean {
  const owner = server.status?.owner;
  return !server.spec.accepted || isPaused(server) || (owner !== undefined && owner !== claimKey);
}

function towardsDiscovered({ server, registered }: Standing): Move {
  if (!server) return { kind: registered ? "leave" : "wait" };
  if (server.spec.accepted) return { kind: "leave" };
  return { kind: server.status?.phase ? "done" : "wait" };
}

function towardsProvisioned({ server, claim, claimKey, registered, claimed }: Standing): Move {
  if (!server) return { kind: registered ? "leave" : "wait" };
  const { phase } = server.status ?? {};
  // The label outlives the run, so a Server that the user has un-accepted is never accepted again.
  if (!server.metadata.labels?.[demoLabel]) return phase ? { kind: "accept", server } : { kind: "wait" };
  if (isTakenOver(server, claimKey)) return { kind: "leave" };
  if (needsPerson(server)) return { kind: "stuck" };

  if (claim?.metadata.deletionTimestamp) return { kind: claimed ? "leave" : "wait" };
  if (claim?.status?.phase === "Provisioned" && phase === "Provisioned") return { kind: "done" };
  if (phase === "Available" && server.spec.cordoned) return { kind: "leave" };
  if (claim) return { kind: "wait" };
  if (claimed || phase === "Provisioned") return { kind: "leave" };
  return phase === "Available" ? { kind: "claim", server } : { kind: "wait" };
}

function towardsAvailable({ server, claim, claimKey }: Standing): Move {
  if (claim && !claim.metadata.deletionTimestamp) return { kind: "release", claim };
  if (!server || isTakenOver(server, claimKey) || needsPerson(server)) return { kind: "stuck" };
  return { kind: !claim && server.status?.phase === "Available" ? "done" : "wait" };
}

/** What the demo, playing the operator, does next for one of its machines. */
export function nextMove(goal: Goal, standing: Standing): Move {
  if (goal === "Discovered") return towardsDiscovered(standing);
  return goal === "Provisioned" ? towardsProvisioned(standing) : towardsAvailable(standing);
}
