import { type Ask, askOf, type BootClient, type BootOffer, decideLease, type DhcpMessage } from "@ingot/dhcp";
import { leaseReply, nakReply, type Peer } from "@ingot/dhcp";
import { netmask, parseMac } from "@ingot/lifecycle";
import { contains, type Layout, toNumber } from "@ingot/subnet";
import type { Context } from "../context.ts";
import { RateLimit } from "../rate-limit.ts";
import { FaultySubnets } from "./faulty.ts";
import type { Lessee } from "./leases.ts";
import { Links, subnetFor } from "./links.ts";
import { leaseReports } from "./reports.ts";
import type { SubnetScope } from "./scope.ts";

/** One message, and what the listener has found out about it. */
export interface Exchange {
  request: DhcpMessage;
  from: Peer;
  /** The machine's Server, by name. */
  server: string | undefined;
  /** What the machine is to load. Most messages are the proxy's, so it is worked out only when it is needed. */
  boot: () => BootOffer;
  /** `client` is set if the reply names a boot file. */
  send: (reply: DhcpMessage, client?: BootClient) => void;
}

const asksToKeep: readonly Ask["kind"][] = ["renew", "rebind", "reboot"];

/** The DHCP server of the Subnets that ask for one. It tells whether it took the message; if not, the proxy may. */
export function dhcpServer(context: Context, ownAddress: string): (exchange: Exchange) => boolean {
  const { networks, leases, gate, settings, log, metrics } = context;
  const links = new Links(settings.dhcpInterfaces);
  const faulty = new FaultySubnets();
  const perSecond = { perKey: 100, total: 10_000 };
  const limits = { familiar: new RateLimit(perSecond), other: new RateLimit(perSecond) };
  const report = leaseReports(context);

  function refuse({ request, send, server }: Exchange, ask: Ask, why: string): void {
    send(nakReply(request, ask.serverId, why));
    report.refused({ mac: request.chaddr, server }, ask.address, why);
  }

  function answer(exchange: Exchange, ask: Ask, lessee: Lessee, lease?: { address: string; seconds: number }): void {
    const { spec, network, reservations } = lessee.layout;
    const { reply, client } = leaseReply(exchange.request, {
      type: ask.kind === "discover" ? "offer" : "ack",
      serverId: ask.serverId,
      lease,
      network: { ...spec, netmask: netmask(network.prefix), hostname: reservations.get(lessee.mac)?.hostname },
      boot: exchange.boot(),
    });
    exchange.send(reply, client);
    report.answered(lessee, ask, lease);
  }

  async function acknowledge(exchange: Exchange, ask: Ask, lessee: Lessee, { held }: SubnetScope): Promise<void> {
    const { address } = ask;
    const grant = await leases.grant(lessee, address);
    if ("seconds" in grant) {
      answer(exchange, ask, lessee, { address, seconds: grant.seconds });
      // A client that has just chosen this address has no other, such as one whose ACK it never got.
      const others = held.filter((holding) => holding.address !== address);
      if (ask.kind === "select") await leases.release(others);
    } else if (grant.lack === "taken") refuse(exchange, ask, "the address is in use");
    else report.ignored(lessee, grant.lack);
  }

  function serve(exchange: Exchange, ask: Ask, lessee: Lessee): boolean {
    const { mac, layout } = lessee;
    const scope = leases.scopeFor(lessee);
    const decision = decideLease(ask, scope);
    const inBackground = (work: Promise<void>): void =>
      void work.catch((error: unknown) => log.error({ mac, err: error }, "Cannot answer a DHCP message"));

    if (ask.kind === "discover") {
      // A client that starts over has given up what it was refused.
      const withdrawn = scope.held.filter(({ address }) => scope.standing(address) === "withdrawn");
      inBackground(leases.release(withdrawn));
      leases.clearWayFor(lessee);
    }
    switch (decision.kind) {
      case "ignore":
        // The site's own server gives this machine its address.
        if (decision.reason === "not-reserved") return false;
        report.ignored(lessee, decision.reason);
        break;
      case "offer":
        answer(exchange, ask, lessee, { address: decision.address, seconds: layout.spec.dhcp?.leaseSeconds ?? 0 });
        break;
      case "inform":
        answer(exchange, ask, lessee);
        break;
      case "ack":
        inBackground(acknowledge(exchange, ask, lessee, scope));
        break;
      case "nak":
        refuse(exchange, ask, decision.why);
        break;
      case "release": {
        const released = scope.held.filter(({ address }) => address === decision.address);
        inBackground(leases.release(released));
        report.answered(lessee, ask);
        break;
      }
      case "decline":
        inBackground(leases.decline(lessee, decision.address));
        report.answered(lessee, ask);
    }
    return true;
  }

  /** While its Subnet has faults, a client keeps what it has, and is never refused. */
  function prolong(
    exchange: Exchange,
    ask: Ask,
    lessee: Omit<Lessee, "layout">,
    layouts: (Layout | undefined)[],
  ): void {
    const owning = layouts
      .flatMap((layout) => (layout ? { ...lessee, layout } : []))
      .find((each) => leases.scopeFor(each).standing(ask.address) === "own");
    if (owning) serve(exchange, ask, owning);
    else metrics.drops.inc({ protocol: "dhcp", reason: "subnet-faulty" });
  }

  return (exchange) => {
    const { request, from, server } = exchange;
    const { plan } = networks;
    faulty.follow(plan);
    if (plan.inUse.size + plan.faults.size === 0 && leases.ledger.of(request.chaddr).length === 0) return false;
    const mac = parseMac(request.chaddr);
    const ask = askOf(request, ownAddress, from.device !== undefined);
    if (!mac || !ask) return false;
    const link = ask.network === undefined ? links.addressesFor(from) : [ask.network];
    const layout = subnetFor(plan, link, mac, ask, leases.ledger);
    const lapsed = asksToKeep.includes(ask.kind) ? faulty.behind(ask.address, mac, leases.ledger) : undefined;
    // A broadcast may come from another network, to which the machine was moved.
    const { network } = lapsed?.layout ?? {};
    const isThere = ask.kind === "renew" || (network && link.some((each) => contains(network, toNumber(each))));
    const kept = isThere ? lapsed : undefined;
    // Once the Subnet is gone, a broadcast may be meant for the server that took over. A renewal is sent to us alone.
    if (!layout && !kept && (ask.kind !== "renew" || leases.ledger.at(ask.address)?.mac !== mac)) return false;

    const isKnown = server !== undefined || gate.knows(mac);
    const limit = isKnown || leases.ledger.of(mac).length > 0 ? limits.familiar : limits.other;
    const lessee = { mac, server: server ?? gate.introducedAs(mac), isKnown };
    if (!limit.allows(mac)) metrics.drops.inc({ protocol: "dhcp", reason: "rate-limited" });
    else if (kept) prolong(exchange, ask, lessee, [layout, kept.layout]);
    else if (layout) return serve(exchange, ask, { ...lessee, layout });
    else refuse(exchange, ask, "the network is no longer served");
    return true;
  };
}
