// Ignition only writes files. Flatcar's network is run by systemd-networkd and Fedora CoreOS's by NetworkManager, and
// each ignores the other's.
import type { Link } from "./links.ts";

type Line = string | false | undefined;

export const ini = (...lines: Line[]): string => `${lines.filter(Boolean).join("\n")}\n`;
const isIpv6 = (address: string): boolean => address.includes(":");

/** A bond has its first member's MAC, and so has a VLAN, so only the permanent one tells an interface. */
function networkdMatch(link: Link): string {
  return link.kind === "physical" ? `PermanentMACAddress=${link.mac}` : `Name=${link.name}`;
}

function netdev(link: Link & { kind: "bond" | "vlan" }): string {
  const own =
    link.kind === "bond"
      ? [`MACAddress=${link.mac}`, "[Bond]", `Mode=${link.mode}`, "MIIMonitorSec=100ms"]
      : ["[VLAN]", `Id=${link.id}`];
  return ini("[NetDev]", `Name=${link.name}`, `Kind=${link.kind}`, ...own);
}

export function networkdFiles(links: Link[]): [path: string, text: string][] {
  return links.flatMap((link): [string, string][] => {
    const path = `/etc/systemd/network/10-ingot-${link.name}`;
    const network = ini(
      ...["[Match]", networkdMatch(link)],
      ...(link.mtu ? ["[Link]", `MTUBytes=${link.mtu}`] : []),
      "[Network]",
      link.kind === "physical" && link.bond && `Bond=${link.bond}`,
      ...links.map((each) => each.kind === "vlan" && each.parent === link.name && `VLAN=${each.name}`),
      link.automatic === "dhcp" && "DHCP=ipv4",
      ...link.addresses.map((address) => `Address=${address}`),
      link.router && `Gateway=${link.router}`,
      ...(link.dns ?? []).map((server) => `DNS=${server}`),
    );
    const files: [string, string][] = [[`${path}.network`, network]];
    return link.kind === "physical" ? files : [...files, [`${path}.netdev`, netdev(link)]];
  });
}

function ipSection(link: Link, family: "ipv4" | "ipv6"): Line[] {
  const isOurs = (address: string): boolean => isIpv6(address) === (family === "ipv6");
  const addresses = link.addresses.filter(isOurs);
  const dns = link.dns?.filter(isOurs) ?? [];
  const isAutomatic = link.automatic === (family === "ipv4" ? "dhcp" : "slaac");
  if (!isAutomatic && addresses.length === 0) return [`[${family}]`, "method=disabled"];
  return [
    `[${family}]`,
    `method=${isAutomatic ? "auto" : "manual"}`,
    ...addresses.map((address, index) => `address${index + 1}=${address}`),
    link.router && isOurs(link.router) && `gateway=${link.router}`,
    dns.length > 0 && `dns=${dns.join(";")};`,
  ];
}

function keyfile(link: Link, links: Link[]): string {
  const parent = link.kind === "vlan" ? links.find(({ name }) => name === link.parent) : undefined;
  const byMac = [link, parent].find((each) => each?.kind === "physical");
  const bond = link.kind === "physical" ? link.bond : undefined;
  return ini(
    ...["[connection]", `id=ingot-${link.name}`],
    ...(link.kind === "physical" ? ["type=ethernet"] : [`type=${link.kind}`, `interface-name=${link.name}`]),
    ...(bond ? [`master=${bond}`, "slave-type=bond"] : []),
    "[ethernet]",
    byMac && `mac-address=${byMac.mac}`,
    link.mtu !== undefined && `mtu=${link.mtu}`,
    ...(link.kind === "bond" ? [`cloned-mac-address=${link.mac}`, "[bond]", `mode=${link.mode}`, "miimon=100"] : []),
    ...(link.kind === "vlan" ? ["[vlan]", `id=${link.id}`, !byMac && `parent=${link.parent}`] : []),
    ...(bond ? [] : [...ipSection(link, "ipv4"), ...ipSection(link, "ipv6")]),
  );
}

export function networkManagerFiles(links: Link[]): [path: string, text: string][] {
  return links.map((link) => [
    `/etc/NetworkManager/system-connections/ingot-${link.name}.nmconnection`,
    keyfile(link, links),
  ]);
}
