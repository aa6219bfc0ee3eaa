export {
  architecturesOf,
  type BootClient,
  bootClientOf,
  type Platform,
  vendorClassArchitectures,
} from "./boot-client.ts";
export type { BootOffer } from "./boot-file.ts";
export { addressBytes, decodeDhcp, DhcpError, encodeDhcp } from "./codec.ts";
export { type DhcpMessage, dhcpMessage, DhcpOption, MessageType, messageTypeOf, textOption } from "./message.ts";
export { decideProxyReply, type ProxyPort } from "./proxy.ts";
export { leaseReplyAddress, replyAddress } from "./reply-address.ts";
export { type Ask, askOf } from "./server/ask.ts";
export { type Choice, decideLease, type Scope, type Standing } from "./server/decide.ts";
export { leaseReply, nakReply, type NetworkSettings } from "./server/reply.ts";
export { listenUdp } from "./udp/listen.ts";
export type { Peer, UdpListener } from "./udp/listener.ts";
