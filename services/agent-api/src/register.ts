import { Code, ConnectError } from "@connectrpc/connect";
import { finalizers, servers, type Server } from "@ingot/api";
import { readMachine } from "@ingot/fleet";
import { isAlreadyExists, retryingConflicts } from "@ingot/kube";
import {
  annotationsFor,
  isCurrentSession,
  macsOf,
  matchMachine,
  namesFor,
  needsAttestation,
  parseMac,
} from "@ingot/lifecycle";
import { hardwareLabels, recordInspection, uuidKey, type Identity } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { showDenial } from "./attestation/denied.ts";
import { announceAcceptance, firstAcceptor } from "./auto-accept.ts";
import type { Context } from "./context.ts";
import { identityOf, sightingOf, type Sighting } from "./hardware.ts";
import { addInterfaces, storeInventory } from "./inventory.ts";
import type { Inventory } from "./requests.ts";
import { sessionToken, speaksFor, type BootToken } from "./session.ts";

/** Each lookup that the API server contradicts corrects the cache, so few are needed. */
const lookups = 5;

function checkBearer(token: BootToken, { uuid, macs }: Identity): void {
  const [tokenUuid, tokenMac] = [uuidKey(token.uuid), parseMac(token.mac)];
  if ((tokenUuid && tokenUuid !== uuidKey(uuid)) || (tokenMac && !macs.includes(tokenMac))) {
    const message = "The boot token was issued to a machine with another UUID or MAC. Boot again for a new one.";
    throw new ConnectError(message, Code.PermissionDenied);
  }
}

/** Undefined if the name turned out to be taken. */
async function create(context: Context, sighting: Sighting, twins: Server[]): Promise<Server | undefined> {
  const { kube, fleet } = context;
  const { identity, hostname, hardware, found, endorsementKey } = sighting;
  const hasTwins = twins.length > 0;
  const names = namesFor(identity);
  const name = (hasTwins ? names.slice(-1) : names).find((each) => !fleet.servers.get(each));
  if (name === undefined) {
    const message = `Server ${names.at(-1) ?? ""} has this machine's name but other hardware. Delete it, or correct its spec.hardware.`;
    throw new ConnectError(message, Code.Aborted);
  }

  // A finding of data needs no UID. Given from the start, it spares the controller a second status write.
  const warning = found === undefined ? undefined : annotationsFor({ inspection: { server: "", found } });
  const metadata = { name, labels: hardwareLabels(hardware) };
  const verdict = hasTwins ? undefined : firstAcceptor(context, { metadata, spec: { hardware } });
  const acceptedBy = verdict?.acceptedBy;
  let server: Server;
  try {
    using _place = acceptedBy === undefined ? context.unaccepted.reserve(hardware, twins) : undefined;
    server = await kube.create(servers, {
      metadata: {
        ...metadata,
        finalizers: [finalizers.server],
        annotations: warning as Record<string, string> | undefined,
      },
      spec: {
        accepted: acceptedBy !== undefined,
        hostname: hostname || undefined,
        hardware,
        identity: endorsementKey ? { endorsementKey } : undefined,
      },
    });
  } catch (error) {
    if (!isAlreadyExists(error)) throw error;
    await kube.get(servers, name);
    return undefined;
  }
  // Only now, or every machine that is refused at the cap would leave a timeline behind.
  for (const detail of verdict?.failures ?? []) {
    context.timeline.publish({ server: name, step: Step.ACCEPT_RULE_FAILED, detail, warning: true });
  }
  if (acceptedBy !== undefined) announceAcceptance(context, server, acceptedBy);
  // Records name the UID, so they take a second write. It is not conditional: whoever accepts the Server in
  // between has accepted one that this installation discovered.
  const annotations = annotationsFor(recordInspection({ server, binding: undefined }, found));
  return Object.keys(annotations).length > 0 ? kube.patch(servers, server, { metadata: { annotations } }) : server;
}

/** Undefined if the Server turned out not to be this machine's. */
async function update(
  context: Context,
  name: string,
  token: BootToken,
  inventory: Inventory,
): Promise<Server | undefined> {
  const machine = await readMachine(context.kube, name);
  if (!machine || matchMachine(identityOf(inventory), [machine.server]).kind !== "known") return undefined;
  if (speaksFor(machine, token)) await storeInventory(context, machine, inventory);
  else if (!needsAttestation(machine)) await addInterfaces(context, machine.server, inventory);
  return machine.server;
}

/** A cache that has missed a twin would let a machine be accepted automatically, or be taken for another. */
export function requireFreshCache({ fleet }: Context): void {
  if (fleet.stale) throw new ConnectError("agent-api is cut off from Kubernetes. Try again.", Code.Unavailable);
}

/** `confirm` asks the API server about the Server that the cache names, and gives undefined if that was wrong. */
export async function findOrCreate(
  context: Context,
  sighting: Sighting,
  confirm: (name: string) => Promise<Server | undefined>,
): Promise<Server> {
  requireFreshCache(context);
  for (let lookup = 0; lookup < lookups; lookup++) {
    const match = context.fleet.identify(sighting.identity);
    if (match.kind === "ambiguous") {
      const names = match.servers.map(({ metadata }) => metadata.name).join(" and ");
      throw new ConnectError(`This machine matches Servers ${names}. Delete the one that it is not.`, Code.Aborted);
    }
    const server =
      match.kind === "new" ? await create(context, sighting, match.twins) : await confirm(match.server.metadata.name);
    if (server) return server;
  }
  throw new ConnectError("The Servers with this UUID kept changing. Try again.", Code.Aborted);
}

/** From a NIC that its Server does not list, an allocated machine gets no token that it could be attested with. */
async function explainUnknownNic(context: Context, name: string, token: BootToken): Promise<void> {
  const [machine, mac] = [context.fleet.machine(name), parseMac(token.mac)];
  if (!machine || !mac || !needsAttestation(machine) || isCurrentSession(machine, token.allocation)) return;
  if (macsOf(machine.server).includes(mac)) return;
  const message = `The caller booted from ${mac}. If that NIC is this machine's, add it to spec.hardware.network.interfaces.`;
  await showDenial(context, name, { reason: "UnknownNic", message });
}

export async function register(
  context: Context,
  token: BootToken,
  inventory: Inventory,
): Promise<{ serverName: string; sessionToken: string }> {
  const sighting = sightingOf(inventory);
  checkBearer(token, sighting.identity);
  const confirm = (name: string): Promise<Server | undefined> =>
    retryingConflicts(() => update(context, name, token, inventory));
  const server = await context.turns.toRegister(() => findOrCreate(context, sighting, confirm));
  const serverName = server.metadata.name;
  await explainUnknownNic(context, serverName, token);
  const detail = `Found ${sighting.found ?? "blank disks"}.`;
  context.timeline.publish({ server: serverName, mac: token.mac, step: Step.REGISTERED, detail });
  context.log.info({ server: serverName, mac: token.mac }, "An agent registered");
  return { serverName, sessionToken: sessionToken(context, server, token.allocation) };
}
