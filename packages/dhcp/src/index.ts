export {
  architecturesOf,
  type BootClient,
  bootClientOf,
  type Platform,
  vendorClassArchitectures,
} from "./boot-client.ts";
export { addressBytes, decodeDhcp, DhcpError, encodeDhcp } from "./codec.ts";
export { type DhcpMessage, dhcpMessage, DhcpOption, MessageType, messageTypeOf, textOption } from "./message.ts";
export { type BootOffer, decideProxyReply, type ProxyPort } from "./proxy.ts";
export { replyAddress } from "./reply-address.ts";
export { listenUdp } from "./udp/listen.ts";
export type { Peer, UdpListener } from "./udp/listener.ts";
