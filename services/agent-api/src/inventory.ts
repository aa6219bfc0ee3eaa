import { Code, ConnectError } from "@connectrpc/connect";
import type { Hardware, Server } from "@ingot/api";
import { writeRecords } from "@ingot/fleet";
import { sameJson } from "@ingot/kube";
import {
  hardwareLabelChanges,
  macsOf,
  matchMachine,
  recordInspection,
  withRemembered,
  type Machine,
  type RecordChange,
} from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "./context.ts";
import { findingOf, hardwareOf, identityOf, sightingOf, type Sighting } from "./hardware.ts";
import type { Inventory } from "./requests.ts";
import { findingFor } from "./seen-disks.ts";
import { withMachine, type Session } from "./session.ts";

type Interfaces = NonNullable<NonNullable<Hardware["network"]>["interfaces"]>;

const maxInterfaces = 128;

interface Changes {
  spec?: Partial<Server["spec"]>;
  labels?: Record<string, string | null>;
}

/** What it takes for the Server to have this hardware, and the labels that go with it. Empty if nothing. */
export function hardwareChanges({ unaccepted }: Context, server: Server, hardware: Hardware): Changes {
  unaccepted.checkGrowth(server, hardware);
  const labels = hardwareLabelChanges(server, hardware);
  return { ...(!sameJson(hardware, server.spec.hardware) && { spec: { hardware } }), ...(labels && { labels }) };
}

/** What a sighting changes in the Server, if anything. */
export function specChanges(
  context: Context,
  server: Server,
  { hardware, hostname, endorsementKey }: Sighting,
): Changes {
  const changes = hardwareChanges(context, server, withRemembered(hardware, server.spec.hardware));
  const { accepted, identity } = server.spec;
  const firsts = {
    // People rename their Servers' hosts, so only the first name is ours to give.
    ...(!server.spec.hostname && hostname && { hostname }),
    // Whoever accepts the Server vouches for the key that it has then, and for no other.
    ...(!accepted && !identity?.endorsementKey && endorsementKey && { identity: { ...identity, endorsementKey } }),
  };
  return Object.keys(firsts).length > 0 ? { ...changes, spec: { ...changes.spec, ...firsts } } : changes;
}

/** Stores what a current agent saw, in one write or none. */
export async function storeInventory(
  context: Context,
  machine: Machine,
  inventory: Inventory,
  also: RecordChange = {},
): Promise<void> {
  const sighting = sightingOf(inventory);
  const { server } = machine;
  await writeRecords(
    context.kube,
    server,
    { ...recordInspection(machine, findingFor(server, inventory)), ...also },
    specChanges(context, server, sighting),
  );
}

export async function storeInterfaces(context: Context, server: Server, interfaces: Interfaces): Promise<void> {
  const { hardware } = server.spec;
  if (sameJson(interfaces, hardware?.network?.interfaces ?? [])) return;
  const network = { interfaceCount: interfaces.length, interfaces };
  await writeRecords(context.kube, server, {}, hardwareChanges(context, server, { ...hardware, network }));
}

/**
 * For an allocated machine that booted the agent from a NIC that its Server does not list. Once that is added, the
 * next boot is recognised. Nothing is removed, since this agent cannot show that it belongs to the allocation.
 */
export async function addInterfaces(context: Context, server: Server, inventory: Inventory): Promise<void> {
  const known = macsOf(server);
  const added = (hardwareOf(inventory).network?.interfaces ?? []).filter(({ mac = "" }) => !known.includes(mac));
  const all = [...(server.spec.hardware?.network?.interfaces ?? []), ...added];
  if (all.length <= maxInterfaces) await storeInterfaces(context, server, all);
}

export function requireOwnInventory(server: Server, inventory: Inventory): void {
  if (matchMachine(identityOf(inventory), [server]).kind === "known") return;
  const message = `This inventory is not that of Server ${server.metadata.name}: the UUID or all MACs differ.`;
  throw new ConnectError(message, Code.PermissionDenied);
}

export async function refreshInventory(context: Context, session: Session, inventory: Inventory): Promise<void> {
  await withMachine(context, session, async (machine) => {
    requireOwnInventory(machine.server, inventory);
    await storeInventory(context, machine, inventory);
  });
  const detail = `Found ${findingOf(inventory) ?? "blank disks"}.`;
  context.timeline.publish({ server: session.server, step: Step.INSPECTED, detail });
}

export async function reportAddresses(
  context: Context,
  session: Session,
  reported: { mac: string; addresses: string[] }[],
): Promise<void> {
  await withMachine(context, session, async ({ server }) => {
    const interfaces = (server.spec.hardware?.network?.interfaces ?? []).map((each) => {
      const { addresses = each.addresses ?? [] } = reported.find(({ mac }) => mac === each.mac) ?? {};
      return { ...each, addresses: addresses.length > 0 ? addresses : undefined };
    });
    await storeInterfaces(context, server, interfaces);
  });
}
