import { serverBindings } from "@ingot/api";
import { circumstances, readMachine } from "@ingot/fleet";
import {
  assess,
  choiceOf,
  claimKey,
  holdsDataOf,
  isOccupied,
  recordRelease,
  recordsOf,
  whyNotReleased,
} from "@ingot/lifecycle";
import type { Choice, Claimant, Machine } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { moment, type Context } from "../context.ts";
import { commit } from "../servers/commit.ts";
import { freshPolicy } from "../servers/policy.ts";
import { isBindingOf } from "./binding.ts";
import type { ClaimKind } from "./kind.ts";

/** Whether the server's reconciler is about to record the holder of a binding that came with a running system. */
function isBeingRecorded(machine: Machine): boolean {
  const { server } = machine;
  if (server.metadata.deletionTimestamp || recordsOf(server).holder || !isOccupied(machine)) return false;
  return ["occupied", "unaccepted"].includes(assess(machine).state);
}

/** False if that has to wait. */
async function settleData<T extends Claimant>(
  context: Context,
  claims: ClaimKind<T>,
  claim: T,
  choice: Choice,
  machine: Machine,
): Promise<boolean> {
  const why =
    whyNotReleased(claim, await circumstances(context.kube, claims.kind, claim)) ??
    (await claims.whyNotReleased?.(claim));
  if (why) {
    const message = `${claim.kind} ${claimKey(claim)} was deleted, but ${why}, so the server keeps running and is not wiped.`;
    context.recorder.warning(machine.server, "Server Allocation", message);
    return true;
  }
  if (claims.holdsBack?.(claim)) return false;
  context.timeline.publish({ ...choice, step: Step.RELEASED, detail: claimKey(claim) });
  const serverClass = choice.named ? undefined : claim.spec.serverClassRef?.name;
  const released = { claim: claim.metadata.uid, serverClass };
  await commit(context, machine.server, recordRelease(machine, released, await freshPolicy(context), moment()));
  return true;
}

/**
 * Lets go of a deleted claim's server. The cause to wipe is recorded before the binding goes, and the claim goes
 * last, so a crash at any point leaves either the rest to do or the data untouched.
 */
export async function release<T extends Claimant>(context: Context, claims: ClaimKind<T>, cached: T): Promise<void> {
  const { kube, locks } = context;
  const claim = await kube.get(claims.kind, cached);
  if (!claim?.metadata.deletionTimestamp) return;

  const choice = choiceOf(claim);
  if (choice) {
    const settled = await locks.run(choice.server, async () => {
      const machine = await readMachine(kube, choice.server);
      // Until that record is made, the binding is all that says that the server is in use.
      if (machine?.binding && isBindingOf(claim, choice, machine.binding) && isBeingRecorded(machine)) return false;
      const { wipe, released } = machine ? recordsOf(machine.server) : {};
      if (machine && holdsDataOf(machine, claim) && !wipe && released?.claim !== claim.metadata.uid) {
        if (!(await settleData(context, claims, claim, choice, machine))) return false;
      }
      const binding = machine ? machine.binding : await kube.get(serverBindings, choice.server);
      if (binding && isBindingOf(claim, choice, binding)) await kube.delete(serverBindings, binding);
      return true;
    });
    if (!settled) return;
  }
  await kube.removeFinalizer(claims.kind, claim, claims.finalizer);
}
