import { type Server, type ServerBinding, serverBindings, type ServerClaim, serverClaims } from "@ingot/api";
import { serverClasses } from "@ingot/api";
import { type Client, keyOf, messageOf, secretBytes, secrets, timestamp } from "@ingot/kube";
import { decideConfig } from "@ingot/lifecycle";
import { renderConfig } from "@ingot/machine-config";
import type { Caller } from "./gate.ts";
import { machineOf } from "./machine.ts";
import { Refusal } from "./refusal.ts";

export interface ServedConfig {
  config: Uint8Array;
  patches: number;
}

async function claimOf(kube: Client, binding: ServerBinding, signal: AbortSignal): Promise<ServerClaim> {
  const { kind, namespace, name, uid } = binding.spec.metalMachineRef;
  if (kind !== serverClaims.kind || !namespace || !name) {
    throw new Refusal(
      "OwnerUnsupported",
      `ServerBinding ${binding.metadata.name} is not owned by a ServerClaim, and only a claim has a config to serve.`,
    );
  }
  const claim = await kube.get(serverClaims, { namespace, name }, { signal });
  if (claim && claim.metadata.uid === uid && !claim.metadata.deletionTimestamp) return claim;
  throw new Refusal("TokenStale", "The claim that this token was issued for is deleted. Claim the server again.");
}

async function assemble(
  kube: Client,
  { server, binding, claim }: { server: Server; binding: ServerBinding; claim: ServerClaim },
  signal: AbortSignal,
): Promise<ServedConfig | Refusal> {
  const { name, key } = claim.spec.configSecretRef;
  const ref = { namespace: claim.metadata.namespace, name };
  const label = `Secret ${keyOf(ref)}`;
  const className = binding.spec.serverClassRef?.name;
  const [secret, serverClass] = await Promise.all([
    kube.get(secrets, ref, { signal }),
    className ? kube.get(serverClasses, className, { signal }) : undefined,
  ]);

  const bytes = secretBytes(secret, key);
  if (!secret)
    return new Refusal("SecretMissing", `${label} does not exist. Create it, with the config in key "${key}".`);
  if (!bytes) {
    return new Refusal(
      "SecretMissing",
      `${label} has no key "${key}". Add it, or change the claim's configSecretRef.key.`,
    );
  }
  if (className && !serverClass) {
    const message = `ServerClass ${className} does not exist, and the config is not served without its patches.`;
    return new Refusal("ClassMissing", `${message} Create it again.`);
  }

  const sources = [...(serverClass ? [serverClass] : []), server].map(({ kind, metadata, spec }) => ({
    label: `${kind} ${metadata.name}`,
    configPatches: spec.configPatches,
    strategicPatches: spec.strategicPatches,
  }));
  const rendering = renderConfig({ label, bytes }, sources);
  return rendering.ok ? rendering : new Refusal(rendering.reason, rendering.message);
}

/** Notes the outcome on the binding, if it is news. A machine that keeps asking causes no more writes. */
async function report(
  kube: Client,
  binding: ServerBinding,
  outcome: ServedConfig | Refusal,
  signal: AbortSignal,
): Promise<void> {
  const servedAt = binding.status?.config?.servedAt;
  const config =
    outcome instanceof Refusal
      ? { ...(servedAt && { servedAt }), error: { reason: outcome.reason, message: outcome.message } }
      : { servedAt: servedAt ?? timestamp() };
  try {
    await kube.updateStatus(serverBindings, binding, { config }, { signal });
  } catch (error) {
    // The machine's install matters more than the note about it.
    kube.log.warn({ server: binding.metadata.name, cause: messageOf(error) }, "Cannot note the config's fate");
  }
}

/** The caller's config, if it is due one. Everything is read uncached. */
export async function configFor(kube: Client, caller: Caller, signal: AbortSignal): Promise<ServedConfig> {
  const machine = await machineOf(kube, caller, signal);
  const access = decideConfig(machine, caller);
  if (access.kind !== "open") throw new Refusal(access.kind === "stale" ? "TokenStale" : "Closed", access.message);
  const { server, binding } = machine;
  if (!binding) throw new Error(`The config of Server ${caller.server} is open, but it has no binding.`);

  const claim = await claimOf(kube, binding, signal);
  const outcome = await assemble(kube, { server, binding, claim }, signal);
  await report(kube, binding, outcome, signal);
  if (outcome instanceof Refusal) throw outcome;
  return outcome;
}
