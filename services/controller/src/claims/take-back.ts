import { readMachine } from "@ingot/fleet";
import { choiceToTakeBack, claimKey, type Claimant } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { releasedBy } from "../servers/lookups.ts";
import { createBinding } from "./binding.ts";
import { recordChoice } from "./choose.ts";
import type { ClaimKind } from "./kind.ts";

/** Gives a claim the server that a deleted one of its name released, if that has not been wiped yet. */
export async function takeBack<T extends Claimant>(context: Context, claims: ClaimKind<T>, claim: T): Promise<boolean> {
  const { kube, fleet, locks } = context;
  for (const { metadata } of releasedBy(fleet, claimKey(claim))) {
    const isTaken = await locks.run(metadata.name, async () => {
      const machine = await readMachine(kube, metadata.name);
      const choice = machine && choiceToTakeBack(machine, claim);
      if (!choice) return false;
      await createBinding(
        kube,
        await recordChoice(context, claims, claim, choice, { fresh: true }),
        machine.server,
        choice,
      );
      return true;
    });
    if (isTaken) return true;
  }
  return false;
}
