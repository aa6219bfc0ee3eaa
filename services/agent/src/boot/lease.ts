import { isIPv4 } from "node:net";

export const MTU = { min: 576, max: 65_535 };
const DNS_NAME = /^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$/i;
const MAX_HOSTNAME_LENGTH = 64;
const ON_LINK = "0.0.0.0";

export interface NetworkPlan {
  /** In CIDR form. */
  address: string;
  /** The arguments of each `ip` command, in order. */
  commands: string[][];
  hostname: string | undefined;
  resolvConf: string;
}

/**
 * What a lease asks for, given udhcpc's variables. Anyone on the network can send these, so each value is checked
 * for its exact form and left out otherwise. Undefined if there is no usable address.
 */
export function planLease(device: string, lease: Partial<Record<string, string>>): NetworkPlan | undefined {
  const address = `${lease.ip ?? ""}/${lease.mask ?? "32"}`;
  if (!isCidr(address)) return undefined;

  const mtu = /^\d+$/.test(lease.mtu ?? "") ? Number(lease.mtu) : 0;
  const hostname = lease.hostname ?? "";
  const search = words(lease.search ?? lease.domain).filter((name) => DNS_NAME.test(name));
  const servers = words(lease.dns).filter((server) => isIPv4(server));
  return {
    address,
    commands: [
      ...(mtu >= MTU.min && mtu <= MTU.max ? [["link", "set", "dev", device, "mtu", String(mtu)]] : []),
      ["addr", "add", address, "dev", device],
      // With "onlink" a router outside the subnet works too, as a /32 lease needs.
      ...routesOf(lease).map(([to, via]) =>
        via === ON_LINK
          ? ["route", "replace", to, "dev", device]
          : ["route", "replace", to, "via", via, "dev", device, "onlink"],
      ),
    ],
    hostname: DNS_NAME.test(hostname) && hostname.length <= MAX_HOSTNAME_LENGTH ? hostname : undefined,
    resolvConf: [
      ...(search.length > 0 ? [`search ${search.join(" ")}\n`] : []),
      ...servers.map((server) => `nameserver ${server}\n`),
    ].join(""),
  };
}

/** Classless routes replace the router option (RFC 3442). */
function routesOf(lease: Partial<Record<string, string>>): [to: string, via: string][] {
  const routes = [...(lease.staticroutes ?? "").matchAll(/(\S+) (\S+)/g)]
    .map(([, to = "", via = ""]): [string, string] => [to, via])
    .filter(([to, via]) => isCidr(to) && isIPv4(via));
  if (routes.length > 0) return routes;
  const router = words(lease.router).find((candidate) => isIPv4(candidate));
  return router ? [["0.0.0.0/0", router]] : [];
}

function isCidr(text: string): boolean {
  const [, address = "", bits] = /^(.*)\/(\d\d?)$/.exec(text) ?? [];
  return isIPv4(address) && Number(bits) <= 32;
}

function words(text = ""): string[] {
  return text.split(" ").filter(Boolean);
}
