import {
  architecturesOf,
  type BootClient,
  bootClientOf,
  type Platform,
  vendorClassArchitectures,
} from "./boot-client.ts";
import { addressBytes } from "./codec.ts";
import { type DhcpMessage, dhcpMessage, DhcpOption, MessageType, messageTypeOf, subOption } from "./message.ts";

/** A proxy listens on two ports: "dhcp" is 67 and "pxe" is 4011. */
export type ProxyPort = "dhcp" | "pxe";

export interface BootOffer {
  /** The IPv4 address at which clients reach port 4011 and TFTP. */
  serverAddress: string;
  /** What a running iPXE is told to load. */
  scriptUrl: string;
  /** Each platform's boot program. A platform that is absent gets no answer. */
  programs: Partial<Record<Platform, { tftpName: string; url: string }>>;
}

type IgnoreReason =
  | "not-a-request"
  | "other-message-type"
  | "not-a-boot-client"
  | "bad-client-uuid"
  | "unknown-architecture"
  | "architecture-not-offered";

export type ProxyDecision =
  { kind: "reply"; reply: DhcpMessage; client: BootClient } | { kind: "ignore"; reason: IgnoreReason };

// A REQUEST on port 67 belongs to the server that hands out addresses, even one that shares our address.
const answeredTypes: Record<ProxyPort, (number | undefined)[]> = {
  dhcp: [MessageType.discover],
  pxe: [MessageType.request, MessageType.inform],
};

const PXE_DISCOVERY_CONTROL = 6;
const PXE_BOOT_ITEM = 71;
const LOAD_THE_NAMED_FILE = 8;
const MAX_ECHOED_BYTES = 255;

/** Decides what a proxy DHCP server says to one message. It never assigns an address. */
export function decideProxyReply(request: DhcpMessage, port: ProxyPort, offer: BootOffer): ProxyDecision {
  if (request.op !== "request") return ignore("not-a-request");
  if (!answeredTypes[port].includes(messageTypeOf(request))) return ignore("other-message-type");

  let architectures = architecturesOf(request);
  // Whoever asks port 4011 wants to boot, and some ROMs do not repeat option 93 there.
  if (architectures.length === 0 && port === "pxe") architectures = vendorClassArchitectures(request);
  if (architectures.length === 0) return ignore("not-a-boot-client");

  const uuid = request.options.get(DhcpOption.clientUuid);
  if (uuid && (uuid.length !== 17 || uuid[0] !== 0)) return ignore("bad-client-uuid");

  const client = bootClientOf(request, architectures);
  if (!client) return ignore("unknown-architecture");
  const program = offer.programs[client.platform];
  if (!program) return ignore("architecture-not-offered");

  // Once loaded, iPXE runs DHCP again. Offered the program a second time it would load itself for ever.
  const file = { pxe: program.tftpName, http: program.url, ipxe: offer.scriptUrl }[client.loader];
  return { kind: "reply", client, reply: buildReply(request, port, client, offer.serverAddress, file) };
}

function ignore(reason: IgnoreReason): ProxyDecision {
  return { kind: "ignore", reason };
}

function buildReply(
  request: DhcpMessage,
  port: ProxyPort,
  client: BootClient,
  server: string,
  file: string,
): DhcpMessage {
  const echo = (code: number): [number, Buffer | undefined] => {
    const value = request.options.get(code);
    return [code, value && value.length <= MAX_ECHOED_BYTES ? value : undefined];
  };
  const options: [number, Buffer | undefined][] = [
    [DhcpOption.messageType, Buffer.of(port === "dhcp" ? MessageType.offer : MessageType.ack)],
    [DhcpOption.serverIdentifier, addressBytes(server)],
    [DhcpOption.vendorClass, Buffer.from(client.loader === "http" ? "HTTPClient" : "PXEClient")],
    echo(DhcpOption.clientUuid),
    echo(DhcpOption.clientIdentifier),
    [DhcpOption.vendorSpecific, pxeOptions(request, port, client)],
    [DhcpOption.tftpServerName, client.loader === "pxe" ? Buffer.from(server) : undefined],
    [DhcpOption.bootFileName, Buffer.from(file)],
    // RFC 3046 wants the relay's option last.
    echo(DhcpOption.relayAgent),
  ];
  return dhcpMessage({
    op: "reply",
    htype: request.htype,
    xid: request.xid,
    flags: request.flags,
    ciaddr: port === "pxe" ? request.ciaddr : "0.0.0.0",
    giaddr: request.giaddr,
    chaddr: request.chaddr,
    // Old ROMs and U-Boot read these two and no options.
    siaddr: server,
    file,
    options: new Map(options.filter((option): option is [number, Buffer] => option[1] !== undefined)),
  });
}

function pxeOptions(request: DhcpMessage, port: ProxyPort, client: BootClient): Buffer | undefined {
  // A client that chose a boot item discards an answer that does not name it.
  const item = subOption(request.options.get(DhcpOption.vendorSpecific), PXE_BOOT_ITEM);
  if (port === "pxe" && item?.length === 4) return Buffer.of(PXE_BOOT_ITEM, 4, ...item, DhcpOption.end);
  // A BIOS ROM can skip port 4011. Much UEFI firmware ignores an offer that says so, but all of it asks port 4011
  // when option 43 is absent.
  const isBiosRom = client.platform === "bios" && client.loader === "pxe";
  return isBiosRom ? Buffer.of(PXE_DISCOVERY_CONTROL, 1, LOAD_THE_NAMED_FILE, DhcpOption.end) : undefined;
}
