import { serverBindings, serverClaims, type ServerBinding, type ServerClaim } from "@ingot/api";
import type { Controller } from "@ingot/kube";
import { allocationOf, choiceOf, isOccupied, isPaused, ownerOf, recordsOf } from "@ingot/lifecycle";
import type { Context } from "./context.ts";

function isWantedBy(claim: ServerClaim | undefined, binding: ServerBinding): boolean {
  if (!claim) return false;
  const choice = choiceOf(claim);
  return choice ? choice.allocation === allocationOf(binding) : claim.metadata.uid === binding.spec.metalMachineRef.uid;
}

/** Keeps each binding's status, and removes those that a claim left behind. That is no release, and wipes nothing. */
export function bindingController({ kube, fleet, claims, locks, controller }: Context): Controller {
  async function isAbandoned(binding: ServerBinding): Promise<boolean> {
    const { kind, namespace, name } = binding.spec.metalMachineRef;
    const machine = fleet.machine(binding.metadata.name);
    if (kind !== serverClaims.kind || !namespace || !name || !machine || isPaused(machine.server)) return false;
    // Until the Server's records say that it is in use, the binding is all that does.
    if (isOccupied(machine) && !recordsOf(machine.server).holder) return false;
    const owner = ownerOf(binding);
    return !isWantedBy(claims.get(owner), binding) && !isWantedBy(await kube.get(serverClaims, owner), binding);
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
  claims.onChange((now, before) => {
    const server = before && choiceOf(before)?.server;
    if (server && server !== (now && choiceOf(now)?.server)) bindings.enqueue(server);
  });
  return bindings;
}
