import { annotations, finalizers, serverClaims, type ServerClaim } from "@ingot/api";
import { choiceOf, isPaused } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { checkSecret } from "./allocate.ts";
import type { ClaimKind, Obstacle } from "./kind.ts";
import { allocated, pending, report } from "./status.ts";

const paused: Obstacle = {
  reason: "Paused",
  message: `The claim takes no server while it has the annotation ${annotations.paused} or ${annotations.clusterApiPaused}.`,
};

export function serverClaimKind(context: Context): ClaimKind<ServerClaim> {
  return {
    kind: serverClaims,
    finalizer: finalizers.claim,
    cache: context.claims,
    async pause(claim) {
      if (isPaused(claim) && !choiceOf(claim)) await report(context, claim, pending(paused));
      return isPaused(claim);
    },
    whyNotReady: (claim) => checkSecret(context, claim, claim.spec.configSecretRef),
    waits: (claim, obstacle) => report(context, claim, pending(obstacle)),
    holds: (claim, machine) => report(context, claim, allocated(machine)),
  };
}
