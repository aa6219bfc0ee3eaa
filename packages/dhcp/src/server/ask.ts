import { addressIn, type DhcpMessage, DhcpOption, MessageType, messageTypeOf } from "../message.ts";
import { NO_ADDRESS, subOption } from "../message.ts";

const ETHERNET = 1;
/** RFC 3527: the client's network, from a relay whose own address is on another. */
const LINK_SELECTION = 5;
/** RFC 5107: the relay stands in for the server, so that renewals pass through it too. */
const SERVER_OVERRIDE = 11;

/** What a client wants. A REQUEST is one of four things, by the state that RFC 2131's table 4 gives its sender. */
export interface Ask {
  kind: "discover" | "select" | "reboot" | "renew" | "rebind" | "release" | "decline" | "inform";
  /** The address that it has or wants. 0.0.0.0 in a DISCOVER that has no wish. */
  address: string;
  /** An address on the client's network. Undefined if that is the network that the message came in from. */
  network: string | undefined;
  /** The name that this server has towards the client. */
  serverId: string;
  isForAnotherServer: boolean;
}

/** Undefined for what a DHCP server does not answer: replies, BOOTP, links other than Ethernet, and incomplete messages. */
export function askOf(request: DhcpMessage, serverAddress: string, wasBroadcast: boolean): Ask | undefined {
  if (request.op !== "request" || request.htype !== ETHERNET) return undefined;
  const { ciaddr, giaddr, options } = request;
  const isRelayed = giaddr !== NO_ADDRESS;
  const relayed = (code: number): string | undefined =>
    isRelayed ? addressIn(subOption(options.get(DhcpOption.relayAgent), code)) : undefined;
  const serverId = relayed(SERVER_OVERRIDE) ?? serverAddress;
  const named = addressIn(options.get(DhcpOption.serverIdentifier));
  const requested = addressIn(options.get(DhcpOption.requestedAddress)) ?? NO_ADDRESS;
  const link = isRelayed ? (relayed(LINK_SELECTION) ?? giaddr) : undefined;

  const ask = (kind: Ask["kind"], address: string, network = link): Ask | undefined =>
    address === NO_ADDRESS && kind !== "discover"
      ? undefined
      : { kind, address, network, serverId, isForAnotherServer: named !== undefined && named !== serverId };

  switch (messageTypeOf(request)) {
    case MessageType.discover:
      return ask("discover", requested);
    case MessageType.request:
      // Some clients repeat options 50 and 54 in a renewal, so ciaddr is what tells.
      if (ciaddr === NO_ADDRESS) return ask(named === undefined ? "reboot" : "select", requested);
      return isRelayed || wasBroadcast ? ask("rebind", ciaddr) : ask("renew", ciaddr, ciaddr);
    case MessageType.decline:
      return ask("decline", requested, requested);
    case MessageType.release:
      return ask("release", ciaddr, ciaddr);
    case MessageType.inform:
      return ask("inform", ciaddr, ciaddr);
    default:
      return undefined;
  }
}
