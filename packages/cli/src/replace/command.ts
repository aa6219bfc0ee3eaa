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
const inherited = [
  "wipePolicy",
  "rootDevice",
  "nodeTaints",
  "environmentRef",
  "configPatches",
  "strategicPatches",
  "pxeBootAlways",
] as const;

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

function inheritance(old: Server, next: Server, force = false): Partial<Server["spec"]> {
  if (!force && !sharesDisk(old, next)) {
    throw new Error(
      `No disk of Server ${old.metadata.name} is in Server ${next.metadata.name}, by its serial number. ` +
        "Check the names. If the data has moved in some other way, add --force.",
    );
  }
  const unset = inherited.filter((field) => next.spec[field] === undefined);
  return { ...Object.fromEntries(unset.map((field) => [field, old.spec[field]])), boot: bootOf(old, next) };
}

/** One write accepts the new Server and records its holder, so it is never accepted without one. */
async function takeOver(kube: Client, old: Machine, holder: Holder, name: string, force?: boolean): Promise<Server> {
  const next = await read(kube, name);
  const why = whyNotReplaceable(old, next, holder);
  if (why) throw new Error(why);
  if (recordsOf(next.server).holder) return next.server;
  const spec = { ...inheritance(old.server, next.server, force), accepted: true };
  return writeRecords(kube, next.server, recordReplacement(old, next.server, holder), { spec });
}

/** With no allocation to hand on, the new Server still needs to know which disks to keep, and for whom. */
async function passOnSettings(kube: Client, old: Server, name: string, force?: boolean): Promise<Server> {
  const { server } = await read(kube, name);
  const { holder, kept = recordsOf(old).kept } = recordsOf(server);
  if (holder) throw new Error(`Server ${name} holds the data of ${holder.owner}. Give the old Server first.`);
  return writeRecords(kube, server, kept ? { kept } : {}, { spec: inheritance(old, server, force) });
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

/** The new board may have the old one's addresses, so no command goes to its BMC and it boots with none. */
async function retire(kube: Client, name: string, allocation: string | undefined): Promise<void> {
  const { server, binding } = await read(kube, name);
  if (binding && allocationOf(binding) === allocation) await kube.delete(serverBindings, binding);
  const boot = server.spec.boot && { ...server.spec.boot, address: undefined, router: undefined, dns: undefined };
  await writeRecords(kube, server, recordReplaced, { spec: { accepted: false, boot } });
}

/** Each step leaves both machines' data guarded, and a second run does what the first did not. */
export function replace(oldName: string, name: string, { force, ...options }: ReplaceOptions): Promise<void> {
  return withCluster(options, async (kube) => {
    const old = await read(kube, oldName);
    const oldHolder = recordsOf(old.server).holder;
    if (!oldHolder && recordsOf((await read(kube, name)).server).holder?.replaces === oldName) {
      console.log(`Server ${name} has replaced ${oldName} already.`);
      return;
    }

    const next = await retryingConflicts(() =>
      oldHolder ? takeOver(kube, old, oldHolder, name, force) : passOnSettings(kube, old.server, name, force),
    );
    const { holder } = recordsOf(next);
    try {
      await copyLabels(kube, old.server, next);
      if (holder) await retryingConflicts(() => redirectOwner(kube, holder, name));
      await retryingConflicts(() => retire(kube, oldName, holder?.allocation));
    } catch (cause) {
      const state = `Server ${name} keeps its data, but the hand-over is not complete. Run the command again.`;
      throw new Error(`${messageOf(cause)}\n${state}`, { cause });
    }
    console.log(
      holder
        ? `Server ${name} now holds the data of ${holder.owner}. Nothing was wiped.`
        : `Server ${oldName} was not in use, so ${name} has only its settings. Accept it, and ask for its wipe.`,
    );
    if (!hasPowerControl(next)) console.log("It has no BMC login yet: set its spec.bmc, so that Ingot can switch it.");
    console.log(`Server ${oldName} is no longer accepted. To remove it: kubectl delete server ${oldName}`);
  });
}
