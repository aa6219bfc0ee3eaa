import { serverClasses, type Condition, type ServerClass } from "@ingot/api";
import { setConditions, type Controller } from "@ingot/kube";
import type { Context } from "../context.ts";
import { classFault } from "./fault.ts";

/** Changes are gathered for a second, and longer in a large class, since each write carries every name. */
const gatherMs = (members: number): number => Math.max(1000, members);

function troubleOf(
  serverClass: ServerClass,
  failures: ReadonlyMap<string, string>,
): Omit<Condition, "lastTransitionTime"> | undefined {
  const invalid = classFault(serverClass);
  if (invalid) {
    const message = `The class has no members until ${invalid.field} is corrected: ${invalid.fault}.`;
    return { type: "Ready", status: "False", reason: invalid.reason, message };
  }
  // The first by name, so that a new leader writes the same.
  const [first] = [...failures.keys()].sort();
  if (first === undefined) return undefined;
  const others = failures.size > 1 ? ` and ${failures.size - 1} more` : "";
  const message = `The expression fails for Server ${first}${others}, which the class leaves out: ${failures.get(first) ?? ""}.`;
  return { type: "Evaluated", status: "False", severity: "Warning", reason: "ExpressionFailed", message };
}

export function classController({ kube, classes, members, controller }: Context): Controller {
  async function reconcile(name: string): Promise<void> {
    const serverClass = classes.get(name);
    if (!serverClass) return;
    const listed = (inUse: boolean): string[] =>
      [...members.members(name)].flatMap(([server, used]) => (used === inUse ? server : [])).sort();

    const trouble = troubleOf(serverClass, members.failures(name));
    await kube.updateStatus(serverClasses, serverClass, {
      serversAvailable: listed(false),
      serversInUse: listed(true),
      conditions:
        trouble && setConditions(serverClass.status?.conditions, [trouble]).filter(({ type }) => type === trouble.type),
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
