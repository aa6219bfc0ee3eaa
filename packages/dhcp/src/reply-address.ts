import { BROADCAST_ADDRESS, type DhcpMessage, DhcpOption, NO_ADDRESS, subOption } from "./message.ts";
import type { ProxyPort } from "./proxy.ts";

const SERVER_PORT = 67;
const CLIENT_PORT = 68;
/** RFC 8357: the relay listens on the port that it sent from. */
const RELAY_SOURCE_PORT = 19;

interface Endpoint {
  address: string;
  port: number;
}

/** Where the reply to a request goes, given who sent it and which of our ports it reached. */
export function replyAddress(
  request: DhcpMessage,
  source: Endpoint,
  listener: { role: ProxyPort; port: number },
): Endpoint {
  const direct = source.address !== NO_ADDRESS;
  // A client asks port 4011 itself, even if it copies giaddr from the offer that a relay brought.
  if (request.giaddr === NO_ADDRESS || (listener.role === "pxe" && direct)) {
    return direct ? { address: source.address, port: source.port } : { address: BROADCAST_ADDRESS, port: CLIENT_PORT };
  }
  const relayChosePort =
    subOption(request.options.get(DhcpOption.relayAgent), RELAY_SOURCE_PORT) !== undefined ||
    // Away from port 67 there is no convention to go by, only the port that the relay used.
    (listener.port !== SERVER_PORT && source.address === request.giaddr);
  // Not the listener's port, which behind a Service or NAT is not the one that the relay knows.
  return { address: request.giaddr, port: relayChosePort ? source.port : SERVER_PORT };
}

/**
 * Where a server's reply goes. A client that broadcast is not reached at its source address unless the reply leaves it
 * that address. One that sent by unicast may be beyond a router, where no broadcast goes, so even its NAK is unicast.
 */
export function leaseReplyAddress(reply: DhcpMessage, source: Endpoint & { device?: string }, port: number): Endpoint {
  const isHeldToLink = source.device !== undefined && reply.giaddr === NO_ADDRESS && reply.ciaddr === NO_ADDRESS;
  return replyAddress(reply, isHeldToLink ? { ...source, address: NO_ADDRESS } : source, { role: "dhcp", port });
}
