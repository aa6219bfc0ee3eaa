import { architecturesOf, type BootClient, vendorClassArchitectures } from "./boot-client.ts";
import { type BootOffer, chooseBootFile, type NoBootFile } from "./boot-file.ts";
import { addressBytes } from "./codec.ts";
import { type DhcpMessage, DhcpOption, echoOf, MessageType, messageTypeOf } from "./message.ts";
import { NO_ADDRESS, replyTo, subOption } from "./message.ts";

/** A proxy listens on two ports: "dhcp" is 67 and "pxe" is 4011. */
export type ProxyPort = "dhcp" | "pxe";

type IgnoreReason = "not-a-request" | "other-message-type" | NoBootFile;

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

const replyTypes = { dhcp: Buffer.of(MessageType.offer), pxe: Buffer.of(MessageType.ack) };
const [httpClient, pxeClient] = [Buffer.from("HTTPClient"), Buffer.from("PXEClient")];

/** Decides what a proxy DHCP server says to one message. It never assigns an address. */
export function decideProxyReply(request: DhcpMessage, port: ProxyPort, offer: BootOffer): ProxyDecision {
  if (request.op !== "request") return ignore("not-a-request");
  if (!answeredTypes[port].includes(messageTypeOf(request))) return ignore("other-message-type");

  let architectures = architecturesOf(request);
  // Whoever asks port 4011 wants to boot, and some ROMs do not repeat option 93 there.
  if (architectures.length === 0 && port === "pxe") architectures = vendorClassArchitectures(request);
  const boot = chooseBootFile(request, architectures, offer);
  if (typeof boot === "string") return ignore(boot);
  const { client, file } = boot;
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
  // Old ROMs and U-Boot read siaddr and file, and no options.
  return replyTo(request, { ciaddr: port === "pxe" ? request.ciaddr : NO_ADDRESS, siaddr: server, file }, [
    [DhcpOption.messageType, replyTypes[port]],
    [DhcpOption.serverIdentifier, addressBytes(server)],
    [DhcpOption.vendorClass, client.loader === "http" ? httpClient : pxeClient],
    echoOf(request, DhcpOption.clientUuid),
    echoOf(request, DhcpOption.clientIdentifier),
    [DhcpOption.vendorSpecific, pxeOptions(request, port, client)],
    [DhcpOption.tftpServerName, client.loader === "pxe" ? Buffer.from(server) : undefined],
    [DhcpOption.bootFileName, Buffer.from(file)],
  ]);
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
