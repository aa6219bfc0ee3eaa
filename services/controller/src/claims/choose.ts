import { annotations, finalizers, serverClaims, type ServerClaim } from "@ingot/api";
import { choiceAnnotation, type Choice } from "@ingot/lifecycle";
import type { Context } from "../context.ts";

/** Writes the claim's choice of server, or that it has none. Only a claim with a server needs its finalizer. */
export function recordChoice(
  { kube }: Context,
  claim: ServerClaim,
  choice: Choice | undefined,
  { fresh }: { fresh: boolean },
): Promise<ServerClaim> {
  const others = claim.metadata.finalizers?.filter((name) => name !== finalizers.claim) ?? [];
  return kube.swap(serverClaims, claim, {
    annotations: {
      [choiceAnnotation]: choice ? JSON.stringify(choice) : null,
      // A mark that is older than the choice is about some other machine.
      ...(fresh && { [annotations.installed]: null }),
    },
    finalizers: choice ? [...others, finalizers.claim] : others,
  });
}
