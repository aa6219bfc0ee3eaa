import { BlockList, isIPv4 } from "node:net";
import { networkInterfaces } from "node:os";

export const LOOPBACK = "127.0.0.1";

/** Where a machine's packets come from, and how far they may go. */
export interface Link {
  address: string;
  /** For messages: "loopback", or a subnet. */
  name: string;
  reaches(host: string): boolean;
}

export const loopbackLink: Link = {
  address: LOOPBACK,
  name: "loopback",
  reaches: (host) => host === "::1" || (isIPv4(host) && host.startsWith("127.")),
};

/** The address that a machine sends from to reach this host. */
export function sourceFor(link: Link, host: string): string {
  return host === "::1" ? host : link.address;
}

/** The subnet of one of this host's addresses. A machine has no router, so it reaches nothing else. */
export function linkAt(address = LOOPBACK): Link {
  if (isIPv4(address) && address.startsWith("127.")) return { ...loopbackLink, address };
  const { cidr } =
    Object.values(networkInterfaces())
      .flat()
      .find((own) => own?.family === "IPv4" && own.address === address) ?? {};
  if (!cidr)
    throw new RangeError(`A simulated machine's address must be an IPv4 address of this host, not "${address}"`);
  const subnet = new BlockList();
  subnet.addSubnet(address, Number(cidr.split("/")[1]));
  return { address, name: cidr, reaches: (host) => isIPv4(host) && subnet.check(host) };
}
