import { nodeServerLabel, type Server, type ServerBinding, serverBindings, serverClasses } from "@ingot/api";
import { type Link, linkApiUrl } from "@ingot/fleet";
import { type Client, keyOf, messageOf, type Secret, secretBytes, secrets, timestamp } from "@ingot/kube";
import { allocationOf, decideConfig, isDueToInstall, observeOnlyNotice } from "@ingot/lifecycle";
import { type BootInterface, renderConfig } from "@ingot/machine-config";
import { type Caller, tokenMissing } from "./gate.ts";
import { machineOf } from "./machine.ts";
import { bootInterfaceOf, parseNic } from "./network.ts";
import { type ConfigSource, type Owner, ownerOf } from "./owner.ts";
import { Refusal } from "./refusal.ts";

export interface ConfigOptions {
  /** --config-auth=none */
  open: boolean;
  observeOnly?: boolean;
  /** Set with --siderolink. */
  link: (() => Link) | undefined;
}

export interface ServedConfig {
  config: Uint8Array;
  patches: number;
}

/** All that any form of a config is made from. */
export interface Gathered {
  server: Server;
  binding: ServerBinding;
  owner: Owner;
  network: BootInterface | undefined;
  bootedMac: string | undefined;
  /** With its patches. Undefined if the owner names no Secret. */
  config: Uint8Array | undefined;
}

type Render = (gathered: Gathered) => Uint8Array;

function bytesIn(
  secret: Secret | undefined,
  { ref, key, remedy }: ConfigSource,
): { label: string; bytes: Uint8Array } | Refusal {
  const label = `Secret ${keyOf(ref)}`;
  const bytes = secretBytes(secret, key);
  if (!secret)
    return new Refusal("SecretMissing", `${label} does not exist. Create it, with the config in key "${key}".`);
  return bytes ? { label, bytes } : new Refusal("SecretMissing", `${label} has no key "${key}". ${remedy}`);
}

async function assemble(
  kube: Client,
  { server, binding, link, nic }: { server: Server; binding: ServerBinding; link: Link | undefined; nic?: string },
  render: Render,
  signal: AbortSignal,
): Promise<ServedConfig | Refusal> {
  const owner = await ownerOf(kube, binding, signal);
  if (owner instanceof Refusal) return owner;
  const { source } = owner;
  const className = binding.spec.serverClassRef?.name;
  const [secret, serverClass, network] = await Promise.all([
    source && kube.get(secrets, source.ref, { signal }),
    className ? kube.getShared(serverClasses, className) : undefined,
    bootInterfaceOf(kube, server, nic, signal),
  ]);

  const given = source && bytesIn(secret, source);
  if (given instanceof Refusal) return given;
  if (className && !serverClass) {
    const message = `ServerClass ${className} does not exist, and the config is not served without its patches.`;
    return new Refusal("ClassMissing", `${message} Create it again.`);
  }

  const sources = [...(serverClass ? [serverClass] : []), server].map(({ kind, metadata, spec }) => ({
    label: `${kind} ${metadata.name}`,
    configPatches: spec.configPatches,
    strategicPatches: spec.strategicPatches,
  }));
  const { name } = server.metadata;
  const patched =
    given &&
    renderConfig(given, sources, {
      nodeLabel: `${nodeServerLabel}=${name}`,
      link: link && { apiUrl: linkApiUrl(link, name, allocationOf(binding)), events: link.events, logs: link.logs },
      network,
    });
  if (patched && !patched.ok) return new Refusal(patched.reason, patched.message);
  try {
    const gathered = { server, binding, owner, network, bootedMac: parseNic(nic).mac, config: patched?.config };
    return { config: render(gathered), patches: patched?.patches ?? 0 };
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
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

const refusalFor = { stale: "TokenStale", closed: "Closed", unbound: "NotBound" } as const;

/** The caller's config, if it is due one. Everything is read uncached. */
export async function configFor(
  kube: Client,
  caller: Caller,
  { open, observeOnly, link }: ConfigOptions,
  render: Render,
  signal: AbortSignal,
): Promise<ServedConfig> {
  if (caller.credential.kind === "report")
    throw new Refusal("TokenInvalid", "The token was issued for another purpose.");
  const machine = await machineOf(kube, caller, signal);
  const access = decideConfig(machine, caller.credential, { now: new Date(), open });
  if (access.kind === "needs-token") throw tokenMissing();
  if (access.kind !== "open") throw new Refusal(refusalFor[access.kind], access.message);
  if (observeOnly && isDueToInstall(machine)) throw new Refusal("ObserveOnly", `${observeOnlyNotice} Try again later.`);
  const { server, binding } = machine;
  if (!binding) throw new Error(`The config of Server ${caller.server} is open, but it has no binding.`);

  const outcome = await assemble(kube, { server, binding, link: link?.(), nic: caller.nic }, render, signal);
  await report(kube, binding, outcome, signal);
  if (outcome instanceof Refusal) throw outcome;
  return outcome;
}
