import type { Server } from "@ingot/api";
import { decideProxyReply, decodeDhcp, type DhcpMessage, DhcpOption, encodeDhcp } from "@ingot/dhcp";
import { type BootClient, leaseReplyAddress, MessageType, messageTypeOf } from "@ingot/dhcp";
import { type Peer, type ProxyPort, replyAddress } from "@ingot/dhcp";
import type { Fleet } from "@ingot/fleet";
import { Step } from "@ingot/proto";
import type { Part } from "@ingot/service";
import type { Context } from "../context.ts";
import { dhcpServer } from "../dhcp/server.ts";
import { serversByMac } from "../uefi/by-mac.ts";
import { bootClientOfRequest, bootOffers, type OfferFor, ownAddress } from "./boot-offer.ts";
import { listenerPart } from "./listener-part.ts";
import { type ProxyLimit, proxyLimit } from "./proxy-limit.ts";
import { Roster } from "./roster.ts";

const anyAddress = "0.0.0.0";
/** About 14,000 discovers: a hall that is switched on at once. */
const backlogBytes = 8 << 20;

interface Shared {
  address: string;
  offerFor: OfferFor;
  roster: Roster;
  mayAnswer: ProxyLimit;
}

interface Offered {
  uuid: string;
  server: string | undefined;
  why: string | undefined;
}

/** The listeners on ports 67 and 4011. What no Subnet's DHCP server takes is answered as a proxy. */
export async function dhcpListeners(context: Context): Promise<Part[]> {
  const { settings, log } = context;
  if (settings.disableDhcpProxy) {
    context.networks.subnets.onChange((now, before) => {
      if (!now?.spec.dhcp || before?.spec.dhcp) return;
      log.warn({ subnet: now.metadata.name }, "This Subnet leases nothing. Turn off --disable-dhcp-proxy.");
    });
    return [];
  }
  if (settings.bindAddress !== anyAddress && !settings.bindAddress.startsWith("127.")) {
    log.warn("With --bind-address set, DHCP broadcasts are not heard: only machines behind a relay are answered.");
  }
  const address = await ownAddress(context);
  context.leases.ledger.keepBack(address);
  const offerFor = bootOffers(context, address);
  const roster = new Roster();
  context.fleet.servers.onChange((now, before) => roster.follow(now, before));
  const shared = { address, offerFor, roster, mayAnswer: proxyLimit(context.gate) };
  return [dhcpListener(context, "pxe", shared), dhcpListener(context, "dhcp", shared)];
}

function dhcpListener(context: Context, role: ProxyPort, { address, offerFor, roster, mayAnswer }: Shared): Part {
  const { settings, log, metrics } = context;
  const port = role === "dhcp" ? settings.dhcpPort : settings.pxePort;
  const drop = (reason: string): void => metrics.drops.inc({ protocol: role, reason });
  const serve = role === "dhcp" ? dhcpServer(context, address) : undefined;

  function onDatagram(data: Buffer, from: Peer): void {
    let request: DhcpMessage;
    try {
      request = decodeDhcp(data);
    } catch {
      drop("malformed");
      return;
    }
    const mac = request.chaddr;
    const uuid = uuidOf(request);
    const barrier = context.gate.barrier({ uuid, mac });
    if (barrier) {
      ignore(mac, barrier);
      return;
    }
    const clientAddress = addressOf(request, from);
    if (clientAddress) context.addressBook.note(clientAddress, mac);

    const { name: server, server: likeliest } = roster.find(uuid, mac) ?? identify(context.fleet, uuid, mac);
    const asker = bootClientOfRequest(request);
    if (asker?.loader === "ipxe") context.tries.ipxeHeard(mac);
    const bootAs = (as: "proxy" | "server"): ReturnType<OfferFor> => offerFor(likeliest, request, asker, as);
    let leased: ReturnType<OfferFor> | undefined;
    const send = (reply: DhcpMessage, client?: BootClient): void => {
      sendReply(reply, from, leaseReplyAddress(reply, from, port));
      // The ACK repeats the offer.
      if (client && messageTypeOf(reply) === MessageType.offer)
        noteOffer(reply, client, { uuid, server, why: leased?.why });
    };
    if (serve?.({ request, from, server, boot: () => (leased ??= bootAs("server")), send })) return;

    const boot = bootAs("proxy");
    const decision = decideProxyReply(request, role, boot);
    if (decision.kind === "ignore") ignore(mac, decision.reason);
    else if (mayAnswer({ server, mac, source: from.address })) {
      sendReply(decision.reply, from, replyAddress(request, from, { role, port }));
      noteOffer(decision.reply, decision.client, { uuid, server, why: boot.why });
    } else drop("rate-limited");
  }

  function sendReply(reply: DhcpMessage, { local, device }: Peer, to: Pick<Peer, "address" | "port">): void {
    listener.send(encodeDhcp(reply), { address: to.address, port: to.port, local, device });
  }

  function ignore(mac: string, reason: string): void {
    log.debug({ mac, port, reason }, "Ignored a DHCP message");
    drop(reason);
  }

  function noteOffer({ chaddr: mac, file }: DhcpMessage, client: BootClient, { uuid, server, why }: Offered): void {
    metrics.dhcpReplies.inc({ port: role, platform: client.platform, loader: client.loader });
    log.debug({ mac, port, platform: client.platform, loader: client.loader, file }, "Offered a boot file");
    const isWatched = context.offers.open({ mac, uuid, stage: client.loader === "ipxe" ? "script" : "program" });
    if (!isWatched) metrics.offers.inc({ outcome: "unconfirmed" });
    const step = role === "dhcp" ? Step.DHCP_OFFERED : Step.PXE_ACKNOWLEDGED;
    context.publish({ step, mac, server, detail: `${file} for ${client.platform}${why ? `: ${why}` : ""}` });
  }

  const onChange = (interfaces: string[]): void => log.info({ interfaces }, "Answering DHCP broadcasts");
  const broadcasts = role === "dhcp" ? { interfaces: settings.dhcpInterfaces, onChange } : undefined;
  const listener = listenerPart(context, { protocol: role, port, broadcasts, backlogBytes, onDatagram });
  return listener;
}

/** `name` is set only if the Server is certain. Without it, `server` is a guess that may choose a loader. */
function identify(fleet: Fleet, uuid: string, mac: string): { name?: string; server?: Server } {
  const match = fleet.identify({ uuid, macs: [mac] });
  if (match.kind === "known") return { name: match.server.metadata.name, server: match.server };
  const [server, ...rivals] = serversByMac(fleet, { uuid, mac });
  return rivals.length === 0 ? { server } : {};
}

/** The address that a booting machine has, or is asking a DHCP server for. */
function addressOf({ op, options, giaddr }: DhcpMessage, from: Peer): string | undefined {
  if (op !== "request" || !options.has(DhcpOption.clientArchitecture)) return undefined;
  const requested = options.get(DhcpOption.requestedAddress);
  if (requested?.length === 4) return requested.join(".");
  return from.address !== anyAddress && giaddr === anyAddress ? from.address : undefined;
}

function uuidOf({ options }: DhcpMessage): string {
  const hex = options.get(DhcpOption.clientUuid)?.toString("hex", 1) ?? "";
  if (hex.length < 20) return hex;
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}
