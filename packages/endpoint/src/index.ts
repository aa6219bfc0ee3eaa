import { isIPv4, isIPv6 } from "node:net";

export { Places } from "./places.ts";

export interface HostPort {
  /** Empty means every address. IPv6 has no brackets. */
  host: string;
  port: number;
}

/** For a URL or a kernel argument, where an IPv6 address needs brackets. */
export function formatHostPort({ host, port }: HostPort): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

/** For a socket, which takes no brackets. A URL's `hostname` has them. */
export function bareHost(host: string): string {
  const inner = host.slice(1, -1);
  return host === `[${inner}]` && isIPv6(inner) ? inner : host;
}

/** Undefined unless the text is HOST:PORT, [IPV6]:PORT or :PORT. */
export function splitHostPort(text: string): HostPort | undefined {
  const [, ipv6, name, port] = /^(?:\[(.+)\]|([\w.-]*)):(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65_535 || (ipv6 !== undefined && !isIPv6(ipv6))) return undefined;
  return { host: ipv6 ?? name ?? "", port: Number(port) };
}

/**
 * A name or address that another machine can be sent to, or undefined. IPv6 comes back in its one short spelling.
 * A zone such as %eth0 is refused, since it names an interface of this host.
 */
export function reachableHost(text: string): string | undefined {
  const host = bareHost(text);
  if (isIPv6(host)) {
    const short = bareHost(URL.parse(`http://[${host}]`)?.hostname ?? "::");
    return short === "::" ? undefined : short;
  }
  if (isIPv4(host)) return host === "0.0.0.0" ? undefined : host;
  return host.length <= 253 && /^([a-z\d][\w-]*\.)*[a-z][\w-]*\.?$/i.test(host) ? host : undefined;
}

/** Who is at the other end. A socket that listens on :: reports an IPv4 peer as ::ffff:192.0.2.1. */
export function peerOf({ remoteAddress = "" }: { remoteAddress?: string | undefined }): string {
  return remoteAddress.replace(/^::ffff:(?=[\d.]+$)/i, "");
}
