import type { Subnet } from "@ingot/api";
import { parseMac } from "@ingot/lifecycle";
import { contains, type Network, overlap, parseCidr, type Range, rangeOf, toAddress, toNumber } from "./ipv4.ts";

type Spec = Subnet["spec"];

/** All that the rules need, so that a Subnet can be judged before it is stored. */
export interface NamedSpec {
  metadata: { name: string };
  spec: Spec;
}

/** Addresses that the Subnet hands out, and how a message names them. */
interface Span extends Range {
  label: string;
}

function poolsAt(field: string, pools: Spec["staticPools"] = []): Span[] {
  return pools.map((pool, index) => ({ ...rangeOf(pool), label: `${field}[${index}] (${pool.start}-${pool.end})` }));
}

function spanFault(span: Span, network: Network, { cidr, router }: Spec): string | undefined {
  const holds = (what: string, address: number): string =>
    `${span.label} holds the ${what} address ${toAddress(address)}. Leave that out.`;
  if (!contains(network, span.first) || !contains(network, span.last)) {
    return `${span.label} is not inside ${cidr}. Correct it, or spec.cidr.`;
  }
  if (span.first > span.last) return `${span.label} runs backwards. Swap start and end.`;
  if (span.first === network.first) return holds("network's own", network.first);
  if (span.last === network.last) return holds("broadcast", network.last);
  return router && contains(span, toNumber(router)) ? holds("router's", toNumber(router)) : undefined;
}

function routerFaults(network: Network, { cidr, router }: Spec): string[] {
  const hosts = { first: network.first + 1, last: network.last - 1 };
  if (router === undefined || contains(hosts, toNumber(router))) return [];
  return [`spec.router (${router}) is not a host's address in ${cidr}. Correct it, or spec.cidr.`];
}

function repeats(values: string[], field: string): string[] {
  const seen = new Map<string, number>();
  return values.flatMap((value, index) => {
    const earlier = seen.get(value);
    if (earlier === undefined) seen.set(value, index);
    else return `spec.dhcp.reservations[${index}] has the ${field} ${value} of reservations[${earlier}]. Remove one.`;
    return [];
  });
}

function ownFaults(spec: Spec): string[] {
  const network = parseCidr(spec.cidr);
  if (!network || network.prefix < 8 || network.prefix > 30) {
    return [`spec.cidr must be an IPv4 network from /8 to /30, such as 10.0.0.0/24.`];
  }
  const masked = `${toAddress(network.first)}/${network.prefix}`;
  if (masked !== spec.cidr) return [`spec.cidr (${spec.cidr}) has host bits set. Write ${masked}.`];

  const reservations = spec.dhcp?.reservations ?? [];
  const staticPools = poolsAt("spec.staticPools", spec.staticPools);
  const pools = [...poolsAt("spec.dhcp.pools", spec.dhcp?.pools), ...staticPools];
  const reserved = reservations.map(({ address }, index) => ({
    ...rangeOf({ start: address, end: address }),
    label: `spec.dhcp.reservations[${index}] (${address})`,
  }));
  if (pools.length + reserved.length === 0) {
    return ["The Subnet hands out no address. Set spec.dhcp.pools, spec.dhcp.reservations or spec.staticPools."];
  }
  const overlaps = (span: Span, others: Span[]): string[] =>
    others.filter((other) => overlap(span, other)).map(({ label }) => `${span.label} overlaps ${label}. Move one.`);
  const [macs, addresses] = [reservations.map(({ mac }) => parseMac(mac) ?? mac), reservations.map((r) => r.address)];
  return [
    ...routerFaults(network, spec),
    ...[...pools, ...reserved].flatMap((span) => spanFault(span, network, spec) ?? []),
    ...pools.flatMap((pool, index) => overlaps(pool, pools.slice(0, index))),
    // One inside a DHCP pool is usual, and only takes that address out of the pool.
    ...reserved.flatMap((span) => overlaps(span, staticPools)),
    ...repeats(macs, "MAC"),
    ...repeats(addresses, "address"),
  ];
}

/** Every mistake in the Subnet, each with its remedy. `others` may include the Subnet itself. */
export function subnetFaults({ metadata, spec }: NamedSpec, others: Iterable<NamedSpec> = []): string[] {
  const network = parseCidr(spec.cidr);
  const clashes = [...others].flatMap((other) => {
    const theirs = other.metadata.name === metadata.name ? undefined : parseCidr(other.spec.cidr);
    if (!network || !theirs || !overlap(network, theirs)) return [];
    return `spec.cidr (${spec.cidr}) overlaps Subnet ${other.metadata.name} (${other.spec.cidr}). Change or delete one.`;
  });
  return [...ownFaults(spec), ...clashes];
}
