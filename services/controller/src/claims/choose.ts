import { annotations } from "@ingot/api";
import { choiceAnnotation, type Choice, type Claimant } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import type { ClaimKind } from "./kind.ts";

/** Writes the claim's choice of server, or that it has none. Only a claim with a server needs its finalizer. */
export function recordChoice<T extends Claimant>(
  { kube }: Context,
  { kind, finalizer }: ClaimKind<T>,
  claim: T,
  choice: Choice | undefined,
  { fresh }: { fresh: boolean },
): Promise<T> {
  const others = claim.metadata.finalizers?.filter((name) => name !== finalizer) ?? [];
  return kube.swap(kind, claim, {
    annotations: {
      [choiceAnnotation]: choice ? JSON.stringify(choice) : null,
      // A mark that is older than the choice is about some other machine.
      ...(fresh && { [annotations.installed]: null }),
    },
    finalizers: choice ? [...others, finalizer] : others,
  });
}
