import { metalMachines, serverBindings, serverClaims, type Kind, type ServerBinding } from "@ingot/api";
import type { Controller } from "@ingot/kube";
import { allocationOf, choiceOf, isOccupied, isPaused, ownerKindOf, ownerOf, recordsOf } from "@ingot/lifecycle";
import type { Claimant } from "@ingot/lifecycle";
import type { Context } from "./context.ts";

function isWantedBy(claim: Claimant | undefined, binding: ServerBinding): boolean {
  if (!claim) return false;
  const choice = choiceOf(claim);
  if (!choice) return claim.metadata.uid === binding.spec.metalMachineRef.uid;
  return choice.allocation === allocationOf(binding) && choice.server === binding.metadata.name;
}

/** Keeps each binding's status, and removes those that a claim left behind. That is no release, and wipes nothing. */
export function bindingController(context: Context): Controller {
  const { kube, fleet, locks, controller } = context;
  async function isAbandoned(binding: ServerBinding): Promise<boolean> {
    const { namespace, name } = binding.spec.metalMachineRef;
    const machine = fleet.machine(binding.metadata.name);
    if (!namespace || !name || !machine || isPaused(machine.server)) return false;
    // Until the Server's records say that it is in use, the binding is all that does.
    if (isOccupied(machine) && !recordsOf(machine.server).holder) return false;
    const isClaims = ownerKindOf(binding) === serverClaims.kind;
    // Nothing could bring back a binding that Sidero made, as long as its MetalMachine has not been seen.
    if (!isClaims && binding.spec.allocation === undefined) return false;
    const [kind, claims]: [Kind<Claimant>, { get(key: string): Claimant | undefined }] = isClaims
      ? [serverClaims, context.claims]
      : [metalMachines, context.metalMachines];
    const owner = ownerOf(binding);
    return !isWantedBy(claims.get(owner), binding) && !isWantedBy(await kube.get(kind, owner), binding);
  }

  async function reconcile(name: string): Promise<void> {
    const binding = fleet.bindings.get(name);
    if (!binding) return;
    if (await isAbandoned(binding)) await kube.delete(serverBindings, binding);
    else await kube.updateStatus(serverBindings, binding, { ready: fleet.servers.get(name) !== undefined });
  }

  const bindings = controller({ name: "bindings", reconcile: (name) => locks.run(name, () => reconcile(name)) });
  fleet.onChange((name) => {
    if (fleet.bindings.get(name)) bindings.enqueue(name);
  });
  const onClaim = (now: Claimant | undefined, before: Claimant | undefined): void => {
    const server = before && choiceOf(before)?.server;
    if (server && server !== (now && choiceOf(now)?.server)) bindings.enqueue(server);
    // clusterctl replaces a claim's annotations, and its choice with them, just before it deletes the claim.
    if (now || !before) return;
    for (const { metadata } of fleet.bindings.byIndex("ownerUid", before.metadata.uid)) bindings.enqueue(metadata.name);
  };
  context.claims.onChange(onClaim);
  context.metalMachines.onChange(onClaim);
  return bindings;
}
