import { decideProxyReply, decodeDhcp, type DhcpMessage, DhcpOption, encodeDhcp } from "@ingot/dhcp";
import { type BootClient, leaseReplyAddress, MessageType, messageTypeOf } from "@ingot/dhcp";
import { type Peer, type ProxyPort, replyAddress } from "@ingot/dhcp";
import { Step } from "@ingot/proto";
import type { Part } from "@ingot/service";
import type { Context } from "../context.ts";
import { dhcpServer } from "../dhcp/server.ts";
import { RateLimit } from "../rate-limit.ts";
import { serversByMac } from "../uefi/by-mac.ts";
import { bootOffers, type OfferFor, ownAddress } from "./boot-offer.ts";
import { listenerPart } from "./listener-part.ts";

const anyAddress = "0.0.0.0";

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
  const limit = new RateLimit({ perKey: 100, total: 10_000 });
  return [dhcpListener(context, "pxe", offerFor, limit), dhcpListener(context, "dhcp", offerFor, limit)];
}

function dhcpListener(context: Context, role: ProxyPort, offerFor: OfferFor, limit: RateLimit): Part {
  const { settings, log, metrics } = context;
  const port = role === "dhcp" ? settings.dhcpPort : settings.pxePort;
  const drop = (reason: string): void => metrics.drops.inc({ protocol: role, reason });
  const serve = role === "dhcp" ? dhcpServer(context) : undefined;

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
    const address = addressOf(request, from);
    if (address) context.addressBook.note(address, mac);

    const match = context.fleet.identify({ uuid, macs: [mac] });
    const server = match.kind === "known" ? match.server.metadata.name : undefined;
    const [likeliest, ...rivals] = match.kind === "known" ? [match.server] : serversByMac(context.fleet, { uuid, mac });
    const bootAs = (as: "proxy" | "server"): ReturnType<OfferFor> =>
      offerFor(rivals.length === 0 ? likeliest : undefined, request, as);
    const leased = bootAs("server");
    const send = (reply: DhcpMessage, client?: BootClient): void => {
      listener.send(encodeDhcp(reply), { ...from, ...leaseReplyAddress(reply, from, port) });
      // The ACK repeats the offer.
      if (client && messageTypeOf(reply) === MessageType.offer)
        noteOffer(reply, client, { uuid, server, why: leased.why });
    };
    if (serve?.({ request, from, server, boot: leased, send })) return;

    const boot = bootAs("proxy");
    const decision = decideProxyReply(request, role, boot);
    if (decision.kind === "ignore") ignore(mac, decision.reason);
    else if (limit.allows(`${from.address} ${mac}`)) {
      listener.send(encodeDhcp(decision.reply), { ...from, ...replyAddress(request, from, { role, port }) });
      noteOffer(decision.reply, decision.client, { uuid, server, why: boot.why });
    } else drop("rate-limited");
  }

  function ignore(mac: string, reason: string): void {
    log.debug({ mac, port, reason }, "Ignored a DHCP message");
    drop(reason);
  }

  function noteOffer({ chaddr: mac, file }: DhcpMessage, client: BootClient, { uuid, server, why }: Offered): void {
    metrics.dhcpReplies.inc({ port: role, ...client });
    log.debug({ mac, port, ...client, file }, "Offered a boot file");
    const isWatched = context.offers.open({ mac, uuid, stage: client.loader === "ipxe" ? "script" : "program" });
    if (!isWatched) metrics.offers.inc({ outcome: "unconfirmed" });
    const step = role === "dhcp" ? Step.DHCP_OFFERED : Step.PXE_ACKNOWLEDGED;
    context.publish({ step, mac, server, detail: `${file} for ${client.platform}${why ? `: ${why}` : ""}` });
  }

  const onChange = (interfaces: string[]): void => log.info({ interfaces }, "Answering DHCP broadcasts");
  const broadcasts = role === "dhcp" ? { interfaces: settings.dhcpInterfaces, onChange } : undefined;
  const listener = listenerPart(context, { protocol: role, port, broadcasts, onDatagram });
  return listener;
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
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
