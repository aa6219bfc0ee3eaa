import { type CapiMachine, capiMachines, capiOwnerOf, capiVersions, type KubeObject } from "@ingot/api";
import { type MetalMachine, metalMachines, type ServerBinding, type ServerClaim, serverClaims } from "@ingot/api";
import { type Client, keyOf } from "@ingot/kube";
import { Refusal } from "./refusal.ts";

/** Where a config is kept. The Secret is always in its owner's own namespace. */
export interface ConfigSource {
  ref: { namespace: string; name: string };
  key: string;
  /** What to do if the Secret lacks the key. */
  remedy: string;
}

/** What a claim or MetalMachine says about its system. */
export interface Owner extends Pick<ServerClaim["spec"], "sshAuthorizedKeys" | "network"> {
  hostname: string;
  source: ConfigSource | undefined;
  isNode?: boolean;
}

/** Sidero's bindings name no UID. */
function isLiving<T extends KubeObject>(owner: T | undefined, uid: string | undefined): owner is T {
  return owner !== undefined && !owner.metadata.deletionTimestamp && (uid === undefined || owner.metadata.uid === uid);
}

async function machineOwning(
  kube: Client,
  metalMachine: MetalMachine,
  signal: AbortSignal,
): Promise<CapiMachine | undefined> {
  const owner = capiOwnerOf(metalMachine, "Machine");
  if (!owner) return undefined;
  // A reference outlives the version that it names, when Cluster API is upgraded.
  const named = /^[^/]+\/(v[a-z\d]+)$/.exec(owner.apiVersion)?.slice(1) ?? [];
  for (const version of new Set([...named, ...capiVersions])) {
    const ref = { namespace: metalMachine.metadata.namespace, name: owner.name };
    const machine = await kube.get(capiMachines(version), ref, { signal });
    if (machine) return machine;
  }
  return undefined;
}

/** Throws if the binding's owner is gone. Returns the Refusal for anything that its owner can mend. */
export async function ownerOf(kube: Client, binding: ServerBinding, signal: AbortSignal): Promise<Owner | Refusal> {
  const { kind = "", namespace, name, uid } = binding.spec.metalMachineRef;
  // Sidero leaves the kind empty at times.
  if (![serverClaims.kind, metalMachines.kind, ""].includes(kind) || !namespace || !name) {
    throw new Refusal(
      "OwnerUnsupported",
      `ServerBinding ${binding.metadata.name} is owned by neither a ServerClaim nor a MetalMachine, so it has no config.`,
    );
  }
  const ref = { namespace, name };

  if (kind === serverClaims.kind) {
    const claim = await kube.get(serverClaims, ref, { signal });
    if (!isLiving(claim, uid ?? "")) {
      throw new Refusal("TokenStale", "The claim that held this server is deleted. Claim the server again.");
    }
    const { configSecretRef: secret, hostname = name, sshAuthorizedKeys, network } = claim.spec;
    const remedy = "Add it, or change the claim's configSecretRef.key.";
    const source = secret && { ref: { namespace, name: secret.name }, key: secret.key, remedy };
    return { hostname, sshAuthorizedKeys, network, source, isNode: claim.spec.node !== undefined };
  }

  const metalMachine = await kube.get(metalMachines, ref, { signal });
  if (!isLiving(metalMachine, uid || undefined)) {
    throw new Refusal("TokenStale", "The MetalMachine that held this server is deleted. Give the server to another.");
  }
  const machine = await machineOwning(kube, metalMachine, signal);
  if (!machine) {
    return new Refusal(
      "OwnerMissing",
      `MetalMachine ${keyOf(ref)} has no owning Machine, which would name its config. Check that Cluster API is running.`,
    );
  }
  const secretName = machine.spec.bootstrap?.dataSecretName;
  if (!secretName) {
    return new Refusal(
      "BootstrapPending",
      `Machine ${keyOf(machine.metadata)} has no spec.bootstrap.dataSecretName yet. Check its bootstrap provider.`,
    );
  }
  const source = {
    ref: { namespace, name: secretName },
    key: "value",
    remedy: "Check the Machine's bootstrap provider.",
  };
  const { sshAuthorizedKeys, network } = metalMachine.spec;
  return { hostname: name, sshAuthorizedKeys, network, source };
}
