import { Code, ConnectError } from "@connectrpc/connect";
import { readMachine } from "@ingot/fleet";
import { retryingConflicts } from "@ingot/kube";
import { parseUuid, type Machine } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { requireFreshCache } from "../register.ts";
import { invalid } from "../requests.ts";

const unknown = (): ConnectError =>
  new ConnectError("No Server has this UUID. Call CreateServer first.", Code.NotFound);

/** Acts on an uncached read, again if the write lost a race. */
export function withNamedMachine<T>(
  { kube, turns }: Context,
  name: string,
  act: (machine: Machine) => Promise<T>,
): Promise<T> {
  const attempt = async (): Promise<T> => {
    const machine = await readMachine(kube, name);
    if (!machine) throw unknown();
    return act(machine);
  };
  return turns.forServer(name, () => retryingConflicts(attempt));
}

/** The same for the one Server that has this UUID. */
export function withMachineOf<T>(context: Context, text: string, act: (machine: Machine) => Promise<T>): Promise<T> {
  const uuid = parseUuid(text);
  if (!uuid) throw invalid("uuid: is not a UUID.");
  requireFreshCache(context);
  const match = context.fleet.identify({ uuid, macs: [] });
  if (match.kind === "ambiguous") {
    const message = `${match.servers.length} Servers have this UUID, and the stock agent cannot say which it is. Boot Ingot's agent.`;
    throw new ConnectError(message, Code.FailedPrecondition);
  }
  // Another replica may have made the Server a moment ago, and would have named it after the UUID.
  return withNamedMachine(context, match.kind === "known" ? match.server.metadata.name : uuid, act);
}
