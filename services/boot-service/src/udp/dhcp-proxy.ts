import { decideProxyReply, decodeDhcp, type DhcpMessage, DhcpOption, encodeDhcp } from "@ingot/dhcp";
import { type Peer, type ProxyPort, replyAddress } from "@ingot/dhcp";
import { Step } from "@ingot/proto";
import type { Part } from "@ingot/service";
import type { Context } from "../context.ts";
import { RateLimit } from "../rate-limit.ts";
import { bootOffers, type OfferFor } from "./boot-offer.ts";
import { listenerPart } from "./listener-part.ts";

const anyAddress = "0.0.0.0";

/** The listeners on ports 67 and 4011. */
export async function dhcpProxy(context: Context): Promise<Part[]> {
  const { settings, log } = context;
  if (settings.disableDhcpProxy) return [];
  if (settings.bindAddress !== anyAddress && !settings.bindAddress.startsWith("127.")) {
    log.warn("With --bind-address set, DHCP broadcasts are not heard: only machines behind a relay are answered.");
  }
  const offerFor = await bootOffers(context);
  const limit = new RateLimit({ perKey: 100, total: 10_000 });
  return [proxyListener(context, "pxe", offerFor, limit), proxyListener(context, "dhcp", offerFor, limit)];
}

function proxyListener(context: Context, role: ProxyPort, offerFor: OfferFor, limit: RateLimit): Part {
  const { settings, log, metrics } = context;
  const port = role === "dhcp" ? settings.dhcpPort : settings.pxePort;
  const drop = (reason: string): void => metrics.drops.inc({ protocol: role, reason });

  function onDatagram(data: Buffer, from: Peer): void {
    let request: DhcpMessage;
    try {
      request = decodeDhcp(data);
    } catch {
      drop("malformed");
      return;
    }
    const mac = request.chaddr;
    const address = addressOf(request, from);
    if (address) context.addressBook.note(address, mac);

    const uuid = uuidOf(request);
    const match = context.fleet.identify({ uuid, macs: [mac] });
    const server = match.kind === "known" ? match.server : undefined;
    const offer = offerFor(server, request);
    const decision = decideProxyReply(request, role, offer);
    if (decision.kind === "ignore") {
      log.debug({ mac, port, reason: decision.reason }, "Ignored a DHCP message");
      drop(decision.reason);
      return;
    }
    if (!limit.allows(`${from.address} ${mac}`)) {
      drop("rate-limited");
      return;
    }
    const { reply, client } = decision;
    listener.send(encodeDhcp(reply), { ...from, ...replyAddress(request, from, { role, port }) });

    metrics.dhcpReplies.inc({ port: role, ...client });
    log.debug({ mac, port, ...client, file: reply.file }, "Offered a boot file");
    const isWatched = context.offers.open({ mac, uuid, stage: client.loader === "ipxe" ? "script" : "program" });
    if (!isWatched) metrics.offers.inc({ outcome: "unconfirmed" });
    context.publish({
      step: role === "dhcp" ? Step.DHCP_OFFERED : Step.PXE_ACKNOWLEDGED,
      mac,
      server: server?.metadata.name,
      detail: `${reply.file} for ${client.platform}${offer.why ? `: ${offer.why}` : ""}`,
    });
  }

  const onChange = (interfaces: string[]): void => log.info({ interfaces }, "Answering DHCP broadcasts");
  const broadcasts = role === "dhcp" ? { interfaces: settings.dhcpInterfaces, onChange } : undefined;
  const listener = listenerPart(context, { protocol: role, port, broadcasts, onDatagram });
  return listener;
}

/** The address that a booting machine has, or is asking the other DHCP server for. */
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
