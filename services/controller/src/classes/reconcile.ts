import { serverClasses } from "@ingot/api";
import { setConditions, type Controller } from "@ingot/kube";
import { selectorFault } from "@ingot/lifecycle";
import type { Context } from "../context.ts";

/** Changes are gathered for a second, and longer in a large class, since each write carries every name. */
const gatherMs = (members: number): number => Math.max(1000, members);

export function classController({ kube, classes, members, controller }: Context): Controller {
  async function reconcile(name: string): Promise<void> {
    const serverClass = classes.get(name);
    if (!serverClass) return;
    const listed = (inUse: boolean): string[] =>
      [...members.members(name)].flatMap(([server, used]) => (used === inUse ? server : [])).sort();

    const fault = selectorFault(serverClass);
    const message = `The class has no members until spec.selector is corrected: ${fault ?? ""}.`;
    await kube.updateStatus(serverClasses, serverClass, {
      serversAvailable: listed(false),
      serversInUse: listed(true),
      conditions: fault
        ? setConditions(serverClass.status?.conditions, [
            { type: "Ready", status: "False", reason: "InvalidSelector", message },
          ])
        : undefined,
    });
  }

  const lists = controller({ name: "classes", reconcile });
  const soon = (name: string): void => lists.enqueue(name, gatherMs(members.members(name).size));
  members.onListChange(soon);
  classes.onChange((now, before) => {
    if (!now) return;
    if (now.metadata.generation === before?.metadata.generation) soon(now.metadata.name);
    else lists.enqueue(now.metadata.name);
  });
  return lists;
}
