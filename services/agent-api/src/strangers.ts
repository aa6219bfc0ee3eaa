import type { Interceptor, UnaryRequest } from "@connectrpc/connect";
import type { Identity } from "@ingot/lifecycle";
import { TokenError, verifyToken } from "@ingot/pki/tokens";
import { legacy } from "@ingot/proto/sidero";
import type { Context } from "./context.ts";
import { invalid } from "./requests.ts";
import { bearerOf } from "./session.ts";
import { WaitingLine } from "./waiting-line.ts";

/** More than a request can have whose lists all keep to their own limits. */
const maxItems = 8192;
/** What a waiting call holds besides its message, counted in items. */
const weightOfCall = 100;
/** The wait leaves a call time for the turn that follows. */
const lineLimits = { atOnce: 16, weight: 500_000, longestWaitMs: 18_000 };

/** The entries of all the lists in a message. An empty one is two bytes on the wire, and hundreds in memory. */
function itemsIn(value: unknown): number {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return 0;
  let items = Array.isArray(value) ? value.length : 0;
  if (items > maxItems) return items;
  for (const part of Object.values(value)) items += itemsIn(part);
  return items;
}

function stockIdentity(message: object): Identity {
  const { uuid, hardware } = message as Partial<Pick<legacy.CreateServerRequest, "hardware"> & { uuid: string }>;
  return { uuid: uuid ?? hardware?.system?.uuid ?? "", macs: [] };
}

function isStranger({ fleet, keys }: Context, { service, method, header, message }: UnaryRequest): boolean {
  const isUnaccepted = (identity: Identity): boolean => {
    const match = fleet.identify(identity);
    return match.kind !== "known" || !match.server.spec.accepted;
  };
  if (service === legacy.Agent) return isUnaccepted(stockIdentity(message));
  const [{ ring }, token = ""] = [keys.current(), bearerOf(header)];
  try {
    if (method.localName !== "register") {
      return !fleet.servers.get(verifyToken(ring, token, "session").server)?.spec.accepted;
    }
    const { uuid, mac } = verifyToken(ring, token, "boot");
    return isUnaccepted({ uuid, macs: mac ? [mac] : [] });
  } catch (error) {
    // Its handler refuses it at once.
    if (error instanceof TokenError) return false;
    throw error;
  }
}

/**
 * Anyone can make machines up, and each of their calls asks the API server, whose client has one queue. They wait in a
 * line of their own, so that an accepted machine's call finds only a few of them ahead of it there.
 */
export function strangersWait(context: Context): Interceptor {
  const line = new WaitingLine(lineLimits);
  return (next) => (request) => {
    if (request.stream) return next(request);
    const items = itemsIn(request.message);
    if (items > maxItems) throw invalid(`The request's lists have over ${maxItems} entries in all.`);
    if (!isStranger(context, request)) return next(request);
    return line.run(weightOfCall + items, request.signal, () => next(request));
  };
}
