import { metalMachines, serverBindings, serverClasses } from "@ingot/api";
import type { Server, ServerBinding } from "@ingot/api";
import type { Fleet } from "@ingot/fleet";
import type { Client } from "@ingot/kube";
import { allocationOf, claimKey, ownerKindOf, ownerOf, runsOn, type Choice, type Claimant } from "@ingot/lifecycle";
import { attestationOf, environmentRefOf } from "./kind.ts";

/** The fields of a binding that follow its claim. */
export function claimFields(claim: Claimant): ServerBinding["spec"] {
  const { apiVersion, kind, metadata } = claim;
  const { namespace, name, uid } = metadata;
  const policy = attestationOf(claim);
  return {
    metalMachineRef: { apiVersion, kind, namespace, name, uid },
    environmentRef: environmentRefOf(claim),
    attestation: policy && [policy],
  };
}

/** A MetalMachine's labels say which cluster its server belongs to. */
export function claimLabels({ kind, metadata }: Claimant): Record<string, string> | undefined {
  return kind === metalMachines.kind ? metadata.labels : undefined;
}

/** Takes the lock: it fails with AlreadyExists if someone else has it. */
export async function createBinding(
  kube: Client,
  claim: Claimant,
  server: Server,
  choice: Choice,
  given: Pick<ServerBinding["spec"], "network" | "install"> = {},
): Promise<void> {
  const className = choice.named ? undefined : claim.spec.serverClassRef?.name;
  await kube.create(serverBindings, {
    metadata: { name: server.metadata.name, labels: claimLabels(claim) },
    spec: {
      ...claimFields(claim),
      serverClassRef: className ? { kind: serverClasses.kind, name: className } : undefined,
      allocation: choice.allocation,
      serverUID: server.metadata.uid,
      ...given,
    },
  });
}

const names = (binding: ServerBinding, claim: Claimant): boolean =>
  ownerKindOf(binding) === claim.kind && ownerOf(binding) === claimKey(claim);

export function isBindingOf(claim: Claimant, choice: Choice, binding: ServerBinding): boolean {
  return names(binding, claim) && allocationOf(binding) === choice.allocation;
}

/** The choice of a claim that has none written on it: Sidero made it, or "kubectl replace" dropped the annotation. */
export function choiceByBinding({ bindings }: Fleet, claim: Claimant): Choice | undefined {
  const [own] = bindings.byIndex("ownerUid", claim.metadata.uid);
  // In a restored backup of Sidero's objects the UIDs are new, but the two still name each other.
  const named = bindings.get(runsOn(claim) ?? "");
  const binding = own ?? (named && named.spec.allocation === undefined && names(named, claim) ? named : undefined);
  return binding && { server: binding.metadata.name, allocation: allocationOf(binding) };
}
