import { Code, ConnectError } from "@connectrpc/connect";
import { needsAttestation, parseUuid, type Machine } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { withFreshMachine } from "../fresh-machine.ts";
import { requireFreshCache } from "../register.ts";
import { invalid } from "../requests.ts";

const unknown = (): ConnectError =>
  new ConnectError("No Server has this UUID. Call CreateServer first.", Code.NotFound);

/** Acts on an uncached read of a Server that must exist. */
export function withNamedMachine<T>(context: Context, name: string, act: (machine: Machine) => Promise<T>): Promise<T> {
  return withFreshMachine(context, name, (machine) => {
    if (!machine) throw unknown();
    if (needsAttestation(machine)) {
      throw new ConnectError(
        "This machine must be attested, which the stock agent cannot do. Boot Ingot's agent.",
        Code.FailedPrecondition,
      );
    }
    return act(machine);
  });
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
