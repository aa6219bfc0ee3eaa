import { metalMachines, serverBindings, serverClaims, servers, type Kind, type Server } from "@ingot/api";
import { readMachine, writeRecords } from "@ingot/fleet";
import { messageOf, retryingConflicts, type Client } from "@ingot/kube";
import { allocationOf, choiceAnnotation, choiceOf, hardwareLabelPrefix, hasPowerControl } from "@ingot/lifecycle";
import { recordReplaced, recordReplacement, recordsOf, sharesDisk, whyNotReplaceable } from "@ingot/lifecycle";
import type { Claimant, Holder, Machine } from "@ingot/lifecycle";
import { withCluster, type ClusterOptions } from "../cluster.ts";

export interface ReplaceOptions extends ClusterOptions {
  force?: boolean;
}

/** What an operator said about the machine's job. The rest of a spec is about the board. */
const inherited = ["wipePolicy", "environmentRef", "configPatches", "strategicPatches", "pxeBootAlways"] as const;

async function read(kube: Client, name: string): Promise<Machine> {
  const machine = await readMachine(kube, name);
  if (machine) return machine;
  throw new Error(`There is no Server ${name}. "kubectl get servers" lists them.`);
}

/** The same network, but through another NIC, and by virtual media only once the new BMC is known. */
function bootOf({ spec: { boot } }: Server, { spec }: Server): Server["spec"]["boot"] {
  if (spec.boot !== undefined || !boot) return spec.boot;
  return { ...boot, mac: undefined, method: spec.bmc?.interface === "redfish" ? boot.method : undefined };
}

/** One write accepts the new Server and records its holder, so it is never accepted without one. */
async function takeOver(kube: Client, old: Machine, holder: Holder, name: string, force = false): Promise<Server> {
  const next = await read(kube, name);
  const why = whyNotReplaceable(old, next, holder);
  if (why) throw new Error(why);
  if (recordsOf(next.server).holder) return next.server;
  if (!force && !sharesDisk(old.server, next.server)) {
    throw new Error(
      `No disk of Server ${old.server.metadata.name} is in Server ${name}, by its serial number. ` +
        "Check the names. If the data has moved in some other way, add --force.",
    );
  }
  const unset = inherited.filter((field) => next.server.spec[field] === undefined);
  const spec = {
    ...Object.fromEntries(unset.map((field) => [field, old.server.spec[field]])),
    boot: bootOf(old.server, next.server),
    accepted: true,
  };
  return writeRecords(kube, next.server, recordReplacement(old, next.server, holder), { spec });
}

async function copyLabels(kube: Client, old: Server, next: Server): Promise<void> {
  const lacking = Object.entries(old.metadata.labels ?? {}).filter(
    ([key]) => !key.startsWith(hardwareLabelPrefix) && next.metadata.labels?.[key] === undefined,
  );
  if (lacking.length > 0) await kube.patch(servers, next, { metadata: { labels: Object.fromEntries(lacking) } });
}

/** The controller then binds the two, as it does after a restore. An owner that is gone leaves the server held. */
async function redirectOwner(kube: Client, holder: Holder, server: string): Promise<void> {
  const kind: Kind<Claimant> = holder.kind === metalMachines.kind ? metalMachines : serverClaims;
  const owner = /^[^/]+\/[^/]+$/.test(holder.owner) ? await kube.get(kind, holder.owner) : undefined;
  const choice = owner && choiceOf(owner);
  if (!owner || choice?.allocation !== holder.allocation || choice.server === server) return;
  const annotations = { [choiceAnnotation]: JSON.stringify({ ...choice, server, replaces: holder.replaces }) };
  await kube.swap(kind, owner, { annotations });
}

/** Unaccepted, so that no command goes to its BMC's address, which the new board may have taken. */
async function retire(kube: Client, name: string, allocation: string): Promise<void> {
  const { server, binding } = await read(kube, name);
  if (binding && allocationOf(binding) === allocation) await kube.delete(serverBindings, binding);
  await writeRecords(kube, server, recordReplaced, { spec: { accepted: false } });
}

/** Each step leaves both machines' data guarded, and a second run does what the first did not. */
export function replace(oldName: string, name: string, options: ReplaceOptions): Promise<void> {
  return withCluster(options, async (kube) => {
    const old = await read(kube, oldName);
    const oldHolder = recordsOf(old.server).holder;
    if (!oldHolder) {
      const isDone = recordsOf((await read(kube, name)).server).holder?.replaces === oldName;
      if (!isDone) throw new Error(`Server ${oldName} holds nobody's data. Delete it, and ask for a wipe of ${name}.`);
      console.log(`Server ${name} has replaced ${oldName} already.`);
      return;
    }

    const next = await retryingConflicts(() => takeOver(kube, old, oldHolder, name, options.force));
    const { holder = oldHolder } = recordsOf(next);
    try {
      await copyLabels(kube, old.server, next);
      await retryingConflicts(() => redirectOwner(kube, holder, name));
      await retryingConflicts(() => retire(kube, oldName, holder.allocation));
    } catch (cause) {
      const state = `Server ${name} is held with its data, but the hand-over is not complete. Run the command again.`;
      throw new Error(`${messageOf(cause)}\n${state}`, { cause });
    }
    console.log(`Server ${name} now holds the data of ${holder.owner}. Nothing was wiped.`);
    if (!hasPowerControl(next)) console.log("It has no BMC login yet: set its spec.bmc, so that Ingot can switch it.");
    console.log(`Server ${oldName} is no longer accepted. To remove it: kubectl delete server ${oldName}`);
  });
}
