import { annotations, finalizers, serverClaims, type ServerClaim } from "@ingot/api";
import { awaitsDrain, choiceOf, isPaused, recordsOf, reimageCodeOf } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { checkConfig } from "./config.ts";
import { answerReimage, imageCurrent } from "./images.ts";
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
    whyNotReady: (claim) => checkConfig(context, claim),
    holdsBack: awaitsDrain,
    waits: (claim, obstacle) => report(context, claim, pending(obstacle)),
    holds(claim, machine) {
      const { server } = machine;
      if (annotations.reimage in (claim.metadata.annotations ?? {}))
        return answerReimage(context, claim, server.metadata.name);
      const progress = allocated(machine);
      const current = imageCurrent(context, claim, machine);
      return report(context, claim, {
        ...progress,
        conditions: [...progress.conditions, ...(current ? [current] : [])],
        image: recordsOf(server).holder?.install?.image,
        reimageCode: current && reimageCodeOf(machine, claim.metadata.uid),
      });
    },
  };
}
