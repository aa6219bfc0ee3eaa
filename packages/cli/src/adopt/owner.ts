import { finalizers, metalMachines, serverClaims, type Kind } from "@ingot/api";
import { hasFinalizer, keyOf, namespaces, type Client, type Ref } from "@ingot/kube";
import { choiceAnnotation, choiceOf, runsOn, type Choice, type Claimant } from "@ingot/lifecycle";

/** Who is to get the machine. `existing` is undefined for a claim that is yet to be made. */
export interface Owner {
  kind: Kind<Claimant>;
  ref: Ref;
  existing: Claimant | undefined;
}

export const describeOwner = ({ kind, ref }: Owner): string => `${kind.kind} ${keyOf(ref)}`;

/** Reads the owner, and fails unless it is free to take this server. */
export async function readOwner(kube: Client, kind: Kind<Claimant>, ref: Ref, server: string): Promise<Owner> {
  const existing = await kube.get(kind, ref);
  const owner = { kind, ref, existing };
  const refuse = (why: string): never => {
    throw new Error(`${describeOwner(owner)} ${why}`);
  };
  if (!existing) {
    if (kind !== serverClaims)
      refuse("does not exist. Cluster API makes it; list them with: kubectl get metalmachines -A");
    if (!(await kube.get(namespaces, ref.namespace ?? ""))) refuse("has no namespace to be in. Create that first.");
    return owner;
  }
  if (existing.metadata.deletionTimestamp) refuse("is being deleted, which would wipe the machine. Name another.");
  const other = [choiceOf(existing)?.server, existing.spec.serverRef?.name, runsOn(existing)].find(
    (name) => name && name !== server,
  );
  if (other) refuse(`has or asks for Server ${other}. Name another.`);
  return owner;
}

/** Whether a claim or MetalMachine of this name still counts on the allocation. */
export async function isStillOwned(kube: Client, key: string, allocation: string): Promise<boolean> {
  if (!/^[^/]+\/[^/]+$/.test(key)) return false;
  const found = await Promise.all([kube.get(serverClaims, key), kube.get(metalMachines, key)]);
  return found.some((each) => each && choiceOf(each)?.allocation === allocation);
}

/** Has the owner name the allocation. The controller then binds the two, as it does after a restore. */
export async function recordChoice(kube: Client, owner: Owner, choice: Choice, configSecret: string): Promise<void> {
  const { kind, ref, existing } = owner;
  const finalizer = kind === serverClaims ? finalizers.claim : finalizers.metalMachine;
  const chosen = { [choiceAnnotation]: JSON.stringify(choice) };
  if (!existing) {
    await kube.create(serverClaims, {
      metadata: { ...ref, annotations: chosen, finalizers: [finalizer] },
      spec: { serverRef: { name: choice.server }, configSecretRef: { name: configSecret, key: "value" } },
    });
  } else if (choiceOf(existing)?.allocation !== choice.allocation) {
    await kube.swap(kind, existing, {
      annotations: chosen,
      finalizers: [...(existing.metadata.finalizers ?? []), ...(hasFinalizer(existing, finalizer) ? [] : [finalizer])],
    });
  }
}
