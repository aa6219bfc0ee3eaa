import { serverBindings, serverClaims, serverClasses } from "@ingot/api";
import type { Server, ServerBinding, ServerClaim } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { allocationOf, claimKey, ownerOf, type Choice } from "@ingot/lifecycle";

/** The fields of a binding that follow its claim. */
export function claimFields({ apiVersion, metadata, spec }: ServerClaim): ServerBinding["spec"] {
  const { namespace, name, uid } = metadata;
  return {
    metalMachineRef: { apiVersion, kind: serverClaims.kind, namespace, name, uid },
    environmentRef: spec.environmentRef,
  };
}

/** Takes the lock: it fails with AlreadyExists if someone else has it. */
export async function createBinding(kube: Client, claim: ServerClaim, server: Server, choice: Choice): Promise<void> {
  const { serverClassRef } = claim.spec;
  await kube.create(serverBindings, {
    metadata: { name: server.metadata.name },
    spec: {
      ...claimFields(claim),
      serverClassRef: serverClassRef && { kind: serverClasses.kind, name: serverClassRef.name },
      allocation: choice.allocation,
      serverUID: server.metadata.uid,
    },
  });
}

export function isBindingOf(claim: ServerClaim, choice: Choice, binding: ServerBinding): boolean {
  return ownerOf(binding) === claimKey(claim) && allocationOf(binding) === choice.allocation;
}
