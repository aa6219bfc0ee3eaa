import { createHash } from "node:crypto";

/** What a machine is told about its network in the place of DHCP, or on top of it. */
export interface StaticNetwork {
  /** The interface. Lower case, with colons. */
  mac?: string;
  vlan?: number;
  /** With its prefix length. Without one, the machine asks DHCP, and what follows is not passed on. */
  address?: string;
  router?: string;
  dns?: readonly string[];
  ntp?: readonly string[];
  mtu?: number;
  hostname?: string;
}

/** The dotted mask of an IPv4 prefix length. */
export function netmask(prefix: number): string {
  return [0, 8, 16, 24].map((before) => (0xff00 >> Math.min(8, Math.max(0, prefix - before))) & 0xff).join(".");
}

/** The agent finds its interface by `sidero.mac`. */
export function agentNetworkArgs({ vlan, address, router, dns, mtu }: StaticNetwork): string[] {
  const args = { vlan, ...(address ? { address, router, dns: dns?.join(","), mtu } : {}) };
  return Object.entries(args).flatMap(([key, value]) => (value ? `ingot.${key}=${value}` : []));
}

/** For metadata-service, which cannot tell which interface asked to boot, or on what VLAN its loader was. */
export function nicOf({ mac, vlan, address }: StaticNetwork): string | undefined {
  if (!mac) return undefined;
  return vlan ? `${mac}.${vlan}` : address && mac;
}

function ipArg(network: StaticNetwork, device: string): string {
  const [address = "", prefix = ""] = network.address?.split("/") ?? [];
  if (!address) return `ip=${device}:dhcp`;
  const { router, hostname, dns = [], ntp = [] } = network;
  const mask = address.includes(":") ? prefix : netmask(Number(prefix));
  const fields = [address, "", router, mask, hostname, device, "none", dns[0], dns[1], ntp[0]];
  const written = fields.map((field = "") => (field.includes(":") ? `[${field}]` : field));
  return `ip=${written.join(":").replace(/:+$/, "")}`;
}

function talosArgs(network: StaticNetwork, mac: string): string[] {
  // Talos knows every link by this name too.
  const link = `enx${mac.replaceAll(":", "")}`;
  if (!network.vlan) return network.address ? [ipArg(network, link)] : [];
  // Talos names the VLAN itself, whatever vlan= says, and shortens the name with a hash to fit 15 characters.
  const tagged = `${link.slice(0, 4)}${createHash("sha256").update(link).digest("hex").slice(0, 6)}.${network.vlan}`;
  return [`vlan=${tagged}:${link}`, ipArg(network, tagged)];
}

function initramfsArgs(network: StaticNetwork, mac: string): string[] {
  // dracut has no field for a time server.
  const known = { ...network, ntp: [] };
  // An ip= that names no interface goes to the one in BOOTIF, in dracut and in initramfs-tools.
  if (!network.vlan) return [`BOOTIF=01-${mac.replaceAll(":", "-")}`, ...(known.address ? [ipArg(known, "")] : [])];
  const tagged = `bootnic.${network.vlan}`;
  return [`ifname=bootnic:${mac}`, `vlan=${tagged}:bootnic`, ipArg(known, tagged)];
}

/** Whether it is an `ip=` that gives an address, or asks for one, without naming an interface. */
function isForAnyInterface(word: string): boolean {
  if (!word.startsWith("ip=")) return false;
  const fields = word
    .slice(3)
    .replace(/\[.*?\]|\$\{.*?\}/g, "x")
    .split(":");
  const [client, second, , , , device, method] = fields;
  // dracut's short form, INTERFACE:METHOD.
  if (/^[a-z]{2}/.test(second ?? "")) return false;
  return !device && [client, method].some(Boolean);
}

/**
 * An Environment's words with the machine's own network. That replaces what the Environment says for every machine's
 * boot interface, and leaves what it says about interfaces by name.
 */
export function withNetwork(words: string[], network: StaticNetwork, check: (args: string[]) => string[]): string[] {
  if (!network.mac) return words;
  const isTalos = words.some((word) => word.startsWith("talos.platform="));
  const added = check((isTalos ? talosArgs : initramfsArgs)(network, network.mac));
  if (added.length === 0) return words;
  const setsIp = added.some((word) => word.startsWith("ip="));
  const isReplaced = (word: string): boolean => word.startsWith("BOOTIF=") || (setsIp && isForAnyInterface(word));
  // What follows -- is for init.
  const split = words.includes("--") ? words.indexOf("--") : words.length;
  return [...words.slice(0, split).filter((word) => !isReplaced(word)), ...added, ...words.slice(split)];
}
