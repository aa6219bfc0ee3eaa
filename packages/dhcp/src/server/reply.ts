import { architecturesOf, type BootClient } from "../boot-client.ts";
import { type BootFile, type BootOffer, chooseBootFile } from "../boot-file.ts";
import { addressBytes, encodeDhcp } from "../codec.ts";
import {
  type DhcpMessage,
  DhcpOption,
  echoOf,
  MessageType,
  NO_ADDRESS,
  type ReplyOption,
  replyTo,
} from "../message.ts";

const BROADCAST_FLAG = 0x8000;
/** Every client takes an IP packet of this size, and option 57 may allow more. */
const MIN_PACKET_BYTES = 576;
const IP_AND_UDP_BYTES = 28;
/** What gives way, in this order, in a reply that is too long for its client. */
const DISPENSABLE = [DhcpOption.domain, DhcpOption.hostname, DhcpOption.timeServers, DhcpOption.clientIdentifier];

export interface NetworkSettings {
  netmask: string;
  router?: string;
  dns?: readonly string[];
  ntp?: readonly string[];
  domain?: string;
  mtu?: number;
  hostname?: string;
}

interface Terms {
  type: "offer" | "ack";
  serverId: string;
  /** Absent in the answer to an INFORM. */
  lease?: { address: string; seconds: number };
  network: NetworkSettings;
  boot: BootOffer;
}

/** An OFFER or ACK. For a client that boots from the network it names the file too, and `client` says what that is. */
export function leaseReply(request: DhcpMessage, terms: Terms): { reply: DhcpMessage; client?: BootClient } {
  const { type, serverId, lease, network, boot } = terms;
  const chosen = chooseBootFile(request, architecturesOf(request), boot);
  const file = typeof chosen === "string" ? undefined : chosen;
  const header = {
    ciaddr: type === "ack" ? request.ciaddr : NO_ADDRESS,
    yiaddr: lease?.address ?? NO_ADDRESS,
    ...(file && { siaddr: boot.serverAddress, file: file.file }),
  };
  const reply = replyTo(request, header, [
    [DhcpOption.messageType, Buffer.of(MessageType[type])],
    [DhcpOption.serverIdentifier, addressBytes(serverId)],
    ...(lease ? timeOptions(lease.seconds) : []),
    ...networkOptions(network),
    echoOf(request, DhcpOption.clientIdentifier),
    ...(file ? bootOptions(request, file, boot.serverAddress) : []),
  ]);
  const room = maxBytesFor(request);
  for (const code of DISPENSABLE) {
    if (encodeDhcp(reply).length <= room) break;
    reply.options.delete(code);
  }
  return { reply, client: file?.client };
}

export function nakReply(request: DhcpMessage, serverId: string, why: string): DhcpMessage {
  // The client's address is no good, so a relay must not send to it.
  const flags = request.giaddr === NO_ADDRESS ? request.flags : request.flags | BROADCAST_FLAG;
  return replyTo(request, { flags }, [
    [DhcpOption.messageType, Buffer.of(MessageType.nak)],
    [DhcpOption.serverIdentifier, addressBytes(serverId)],
    [DhcpOption.message, Buffer.from(why)],
    echoOf(request, DhcpOption.clientIdentifier),
  ]);
}

function timeOptions(seconds: number): ReplyOption[] {
  return [
    [DhcpOption.leaseTime, unsigned(seconds, 4)],
    [DhcpOption.renewalTime, unsigned(seconds / 2, 4)],
    [DhcpOption.rebindingTime, unsigned((seconds * 7) / 8, 4)],
  ];
}

function networkOptions({ netmask, router, dns, ntp, domain, mtu, hostname }: NetworkSettings): ReplyOption[] {
  const list = (addresses: readonly string[] = []): Buffer | undefined =>
    addresses.length > 0 ? Buffer.concat(addresses.map(addressBytes)) : undefined;
  return [
    // RFC 2132 wants the mask before the router.
    [DhcpOption.netmask, addressBytes(netmask)],
    [DhcpOption.router, router ? addressBytes(router) : undefined],
    [DhcpOption.nameServers, list(dns)],
    [DhcpOption.hostname, hostname ? Buffer.from(hostname) : undefined],
    [DhcpOption.domain, domain ? Buffer.from(domain) : undefined],
    [DhcpOption.mtu, mtu ? unsigned(mtu, 2) : undefined],
    [DhcpOption.timeServers, list(ntp)],
  ];
}

function bootOptions(request: DhcpMessage, { client, file }: BootFile, server: string): ReplyOption[] {
  return [
    // HTTP boot needs its class echoed. "PXEClient" would send PXE firmware to port 4011, which some cannot ask.
    [DhcpOption.vendorClass, client.loader === "http" ? Buffer.from("HTTPClient") : undefined],
    echoOf(request, DhcpOption.clientUuid),
    [DhcpOption.tftpServerName, client.loader === "pxe" ? Buffer.from(server) : undefined],
    [DhcpOption.bootFileName, Buffer.from(file)],
  ];
}

function maxBytesFor({ options }: DhcpMessage): number {
  const stated = options.get(DhcpOption.maxMessageSize);
  const packet = Math.max(MIN_PACKET_BYTES, stated?.length === 2 ? stated.readUInt16BE() : 0);
  // A relay takes its own option off again.
  return packet - IP_AND_UDP_BYTES + (options.get(DhcpOption.relayAgent)?.length ?? 0);
}

function unsigned(value: number, bytes: number): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(Math.floor(value), 0, bytes);
  return buffer;
}
