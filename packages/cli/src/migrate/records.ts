import { metalMachines, serverBindings, servers, type Server, type ServerBinding } from "@ingot/api";
import { readMachine, writeRecords } from "@ingot/fleet";
import { type Client, retryingConflicts } from "@ingot/kube";
import { choiceAnnotation, choiceOf, ownedAnnotation, ownerOf, type Machine } from "@ingot/lifecycle";
import { listIfServed } from "../cluster.ts";
import { fateOf } from "./fate.ts";

export function machinesOf(all: readonly Server[], bindings: readonly ServerBinding[]): Machine[] {
  const byName = new Map(bindings.map((binding) => [binding.metadata.name, binding]));
  return all.map((server) => ({ server, binding: byName.get(server.metadata.name) }));
}

export async function listMachines(kube: Client): Promise<Machine[]> {
  return machinesOf(await kube.list(servers), await listIfServed(kube, serverBindings));
}

/** Decides again on a fresh read, since Ingot may be running. The Server comes first: its record guards the data. */
export function adoptServer(kube: Client, name: string): Promise<void> {
  return retryingConflicts(async () => {
    const machine = await readMachine(kube, name);
    if (!machine) return;
    const { namespace, name: ownerName } = machine.binding?.spec.metalMachineRef ?? {};
    const owner =
      machine.binding && namespace && ownerName ? await kube.get(metalMachines, ownerOf(machine.binding)) : undefined;
    const { records, choice } = fateOf(machine, owner, new Date());
    await writeRecords(kube, machine.server, records);
    if (owner && choice && choiceOf(owner)?.allocation !== choice.allocation) {
      const annotations = { [choiceAnnotation]: JSON.stringify(choice), [ownedAnnotation]: owner.metadata.uid };
      await kube.swap(metalMachines, owner, { annotations });
    }
  });
}
