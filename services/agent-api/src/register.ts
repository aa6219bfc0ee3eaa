import { Code, ConnectError } from "@connectrpc/connect";
import { finalizers, servers, type Server } from "@ingot/api";
import { readMachine } from "@ingot/fleet";
import { isAlreadyExists } from "@ingot/kube";
import { annotationsFor, isCurrentSession, matchMachine, namesFor, parseMac } from "@ingot/lifecycle";
import { recordInspection, uuidKey, type Identity } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "./context.ts";
import { findingOf, hardwareOf, identityOf } from "./hardware.ts";
import { addInterfaces, storeInventory } from "./inventory.ts";
import type { Inventory } from "./requests.ts";
import { retryingConflicts, sessionToken, type BootToken } from "./session.ts";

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
async function create(context: Context, inventory: Inventory, hasTwins: boolean): Promise<Server | undefined> {
  const { kube, fleet, flags } = context;
  const names = namesFor(identityOf(inventory));
  const name = (hasTwins ? names.slice(-1) : names).find((each) => !fleet.servers.get(each));
  if (name === undefined) {
    const message = `Server ${names.at(-1) ?? ""} has this machine's name but other hardware. Delete it, or correct its spec.hardware.`;
    throw new ConnectError(message, Code.Aborted);
  }

  // A finding of data needs no UID. Given from the start, it spares the controller a second status write.
  const found = findingOf(inventory);
  const warning = found === undefined ? undefined : annotationsFor({ inspection: { server: "", found } });
  let server: Server;
  try {
    server = await kube.create(servers, {
      metadata: { name, finalizers: [finalizers.server], annotations: warning as Record<string, string> | undefined },
      spec: {
        accepted: flags.autoAcceptServers && !hasTwins,
        hostname: inventory.hostname || undefined,
        hardware: hardwareOf(inventory),
      },
    });
  } catch (error) {
    if (!isAlreadyExists(error)) throw error;
    await kube.get(servers, name);
    return undefined;
  }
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
  if (isCurrentSession(machine, token.allocation)) await storeInventory(context, machine, inventory);
  else await addInterfaces(context, machine.server, inventory);
  return machine.server;
}

async function findOrCreate(context: Context, token: BootToken, inventory: Inventory): Promise<Server> {
  for (let lookup = 0; lookup < lookups; lookup++) {
    const match = context.fleet.identify(identityOf(inventory));
    if (match.kind === "ambiguous") {
      const names = match.servers.map(({ metadata }) => metadata.name).join(" and ");
      throw new ConnectError(`This machine matches Servers ${names}. Delete the one that it is not.`, Code.Aborted);
    }
    const server =
      match.kind === "new"
        ? await create(context, inventory, match.twins.length > 0)
        : await retryingConflicts(() => update(context, match.server.metadata.name, token, inventory));
    if (server) return server;
  }
  throw new ConnectError("The Servers with this UUID kept changing. Try again.", Code.Aborted);
}

export async function register(
  context: Context,
  token: BootToken,
  inventory: Inventory,
): Promise<{ serverName: string; sessionToken: string }> {
  checkBearer(token, identityOf(inventory));
  // A cache that has missed a twin would let this machine be accepted automatically.
  if (context.fleet.stale) throw new ConnectError("agent-api is cut off from Kubernetes. Try again.", Code.Unavailable);

  const server = await findOrCreate(context, token, inventory);
  const serverName = server.metadata.name;
  const detail = `Found ${findingOf(inventory) ?? "blank disks"}.`;
  context.timeline.publish({ server: serverName, mac: token.mac, step: Step.REGISTERED, detail });
  context.log.info({ server: serverName, mac: token.mac }, "An agent registered");
  return { serverName, sessionToken: sessionToken(context, server, token.allocation) };
}
