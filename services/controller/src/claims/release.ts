import { finalizers, serverBindings, serverClaims, type ServerClaim } from "@ingot/api";
import { readMachine } from "@ingot/fleet";
import { customResourceDefinitions, namespaces, type Client } from "@ingot/kube";
import { choiceOf, claimKey, holdsDataOf, orderWipe, recordsOf, whyNotReleased } from "@ingot/lifecycle";
import type { Choice, Deletion, Machine } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { moment, type Context } from "../context.ts";
import { commit } from "../servers/commit.ts";
import { isBindingOf } from "./binding.ts";

async function circumstances(kube: Client, { metadata }: ServerClaim): Promise<Deletion> {
  const [namespace, crd] = await Promise.all([
    kube.get(namespaces, metadata.namespace ?? ""),
    kube.get(customResourceDefinitions, `${serverClaims.plural}.${serverClaims.group}`),
  ]);
  return {
    namespaceDeleted: !namespace || !!namespace.metadata.deletionTimestamp,
    crdDeleted: !crd || !!crd.metadata.deletionTimestamp,
  };
}

async function settleData(context: Context, claim: ServerClaim, choice: Choice, machine: Machine): Promise<void> {
  const why = whyNotReleased(claim, await circumstances(context.kube, claim));
  if (why) {
    const message = `Claim ${claimKey(claim)} was deleted, but ${why}, so the server keeps running and is not wiped.`;
    context.recorder.warning(machine.server, "Server Allocation", message);
    return;
  }
  context.timeline.publish({ ...choice, step: Step.RELEASED, detail: claimKey(claim) });
  await commit(context, machine.server, orderWipe(machine, "Released", context.policy, moment()));
}

/**
 * Lets go of a deleted claim's server. The cause to wipe is recorded before the binding goes, and the claim goes
 * last, so a crash at any point leaves either the rest to do or the data untouched.
 */
export async function release(context: Context, cached: ServerClaim): Promise<void> {
  const { kube, locks } = context;
  const claim = await kube.get(serverClaims, cached);
  if (!claim?.metadata.deletionTimestamp) return;

  const choice = choiceOf(claim);
  if (choice) {
    await locks.run(choice.server, async () => {
      const machine = await readMachine(kube, choice.server);
      if (machine && holdsDataOf(machine, claim) && !recordsOf(machine.server).wipe) {
        await settleData(context, claim, choice, machine);
      }
      const binding = machine ? machine.binding : await kube.get(serverBindings, choice.server);
      if (binding && isBindingOf(claim, choice, binding)) await kube.delete(serverBindings, binding);
    });
  }
  await kube.removeFinalizer(serverClaims, claim, finalizers.claim);
}
