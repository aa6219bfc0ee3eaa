import { annotations } from "@ingot/api";
import { choiceAnnotation, ownedAnnotation, type Choice, type Claimant } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import type { ClaimKind } from "./kind.ts";

/** Writes the claim's choice of server, or that it has none. Only a claim with a server needs its finalizer. */
export function recordChoice<T extends Claimant>(
  { kube, fleet }: Context,
  { kind, finalizer }: ClaimKind<T>,
  claim: T,
  choice: Choice | undefined,
  { fresh }: { fresh: boolean },
): Promise<T> {
  const others = claim.metadata.finalizers?.filter((name) => name !== finalizer) ?? [];
  // A binding that names another UID shows a copy that has no record of its own to say so.
  const original = choice && !fresh ? fleet.bindings.get(choice.server)?.spec.metalMachineRef.uid : undefined;
  const isCopy = original !== undefined && original !== claim.metadata.uid;
  return kube.swap(kind, claim, {
    annotations: {
      [choiceAnnotation]: choice ? JSON.stringify(choice) : null,
      // A mark that is older than the choice is about some other machine.
      ...(fresh && { [annotations.installed]: null, [ownedAnnotation]: null }),
      ...(isCopy && { [ownedAnnotation]: original }),
    },
    finalizers: choice ? [...others, finalizer] : others,
  });
}
