import { randomUUID } from "node:crypto";
import { metalMachines, serverClaims, servers, type Server } from "@ingot/api";
import { readMachine, writeRecords } from "@ingot/fleet";
import { keyOf, messageOf, type Client, type Ref, retryingConflicts } from "@ingot/kube";
import { annotationsFor, choiceOf, recordAdoption, recordsOf, whyNotAdoptable } from "@ingot/lifecycle";
import { whyNotFor, type Identity, type Machine } from "@ingot/lifecycle";
import { withCluster, type ClusterOptions } from "../cluster.ts";
import { describeOwner, isStillOwned, readOwner, recordChoice, type Owner } from "./owner.ts";
import { hardwareOf, nameOf, powerSpecOf, type Description } from "./server.ts";

export interface AdoptOptions extends ClusterOptions, Description {
  claim?: Ref;
  metalMachine?: Ref;
  configSecret?: string;
  tokenless?: boolean;
}

function identityOf({ uuid, mac = [] }: AdoptOptions): Identity | undefined {
  return uuid ? { uuid, macs: mac } : undefined;
}

async function checkServer(kube: Client, machine: Machine, owner: Owner): Promise<void> {
  const { holder } = recordsOf(machine.server);
  let why = whyNotAdoptable(machine) ?? whyNotFor(machine, owner.ref.namespace);
  if (
    !why &&
    holder &&
    holder.owner !== keyOf(owner.ref) &&
    (await isStillOwned(kube, holder.owner, holder.allocation))
  ) {
    why = `It holds the data of ${holder.owner}, which still exists.`;
  }
  if (why) throw new Error(`Server ${machine.server.metadata.name} cannot be adopted. ${why}`);
}

/** Accepts the Server and records its holder in one write, so it is never accepted without one. */
async function recordHolder(kube: Client, name: string, owner: Owner, options: AdoptOptions): Promise<Server> {
  const machine = await readMachine(kube, name);
  if (machine) await checkServer(kube, machine, owner);
  const spec = { accepted: true, ...(await powerSpecOf(kube, options)) };

  const key = keyOf(owner.ref);
  const holder = machine && recordsOf(machine.server).holder;
  // The machine's SideroLink token names the allocation, so one that is still known is kept.
  const known = (owner.existing && choiceOf(owner.existing)) ?? (holder?.owner === key ? holder : undefined);
  const allocation = known?.allocation ?? randomUUID();
  const tokenless = options.tokenless ?? (holder?.allocation === allocation && holder.tokenless === true);
  const uid = machine?.server.metadata.uid ?? "";
  const records = recordAdoption(
    { uid, owner: key, kind: owner.kind.kind, allocation, installed: true, tokenless },
    new Date(),
  );
  if (machine) return writeRecords(kube, machine.server, records, { spec });

  const identity = identityOf(options);
  if (!identity)
    throw new Error(`There is no Server ${name}. To make one, give --uuid and --mac in place of its name.`);
  const written = Object.entries(annotationsFor(records)).filter(
    (entry): entry is [string, string] => entry[1] !== null,
  );
  return kube.create(servers, {
    metadata: { name, annotations: Object.fromEntries(written) },
    spec: { ...spec, hardware: hardwareOf(identity) },
  });
}

export function adopt(named: string | undefined, ref: Ref, options: AdoptOptions): Promise<void> {
  return withCluster(options, async (kube) => {
    const identity = identityOf(options);
    const name = identity ? await nameOf(kube, identity) : (named ?? "");
    const kind = options.claim ? serverClaims : metalMachines;
    const owner = await readOwner(kube, kind, ref, name);
    // The Server first: an owner that named a server without a holder would be given another.
    const server = await retryingConflicts(() => recordHolder(kube, name, owner, options));
    const choice = { server: name, allocation: recordsOf(server).holder?.allocation ?? "" };
    try {
      await retryingConflicts(async () =>
        recordChoice(kube, await readOwner(kube, kind, ref, name), choice, options.configSecret ?? ref.name),
      );
    } catch (cause) {
      const state = `Server ${name} is held with its data, but has no owner yet. Run the command again.`;
      throw new Error(`${messageOf(cause)}\n${state}`, { cause });
    }
    console.log(`Server ${name} now belongs to ${describeOwner(owner)}. Deleting that wipes the machine.`);
    if (server.spec.pxeBootAlways) console.log("It has spec.pxeBootAlways, so its next start boots its Environment.");
  });
}
