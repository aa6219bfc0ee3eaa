import type { Config } from "./documents.ts";
import { fromJson } from "./json-values.ts";
import { applyMerge, mergePatchOf } from "./strategic.ts";
import { type Budget, type Mapping, textAt, type Value } from "./tree.ts";

/** The boot interface. Without an address it has a VLAN, and asks DHCP there. */
export interface BootInterface {
  /** Lower case, with colons. */
  mac: string;
  vlan?: number;
  address?: string;
  router?: string;
  dns?: readonly string[];
  ntp?: readonly string[];
  mtu?: number;
}

function at(value: Value | undefined, ...path: string[]): Value | undefined {
  return path.reduce((parent, key) => (parent?.kind === "mapping" ? parent.entries.get(key)?.value : undefined), value);
}

function itemsAt(value: Value, ...path: string[]): Value[] {
  const list = at(value, ...path);
  return list?.kind === "list" ? list.items : [];
}

/** Names say nothing of which interface is meant, so only a virtual one or another's MAC rules an entry out. */
function mayConfigure(entry: Value, mac: string): boolean {
  const selector = at(entry, "deviceSelector");
  const selected = selector && (textAt(selector, "hardwareAddr") ?? textAt(selector, "permanentAddr"))?.toLowerCase();
  const isOther = selected !== undefined && /^[\da-f:]{17}$/.test(selected) && selected !== mac;
  const isVirtual = textAt(entry, "interface") === "lo" || textAt(entry, "dummy") === "true" || at(entry, "wireguard");
  if (isOther || isVirtual) return false;
  const hasAddress = itemsAt(entry, "addresses").length > 0 || at(entry, "cidr") || textAt(entry, "dhcp") === "true";
  return Boolean(hasAddress) || itemsAt(entry, "vlans").length > 0 || Boolean(at(entry, "bond") ?? at(entry, "bridge"));
}

function setsOwnNetwork(config: Config, root: Mapping, mac: string): boolean {
  const isLink = (document: Mapping): boolean => {
    const kind = textAt(document, "kind") ?? "";
    if (kind === "LinkConfig") return textAt(document, "name") !== "lo" && itemsAt(document, "addresses").length > 0;
    return ["BondConfig", "BridgeConfig", "VLANConfig", "DHCPv4Config"].includes(kind);
  };
  const entries = itemsAt(root, "machine", "network", "interfaces");
  return config.mappings().some(isLink) || entries.some((entry) => mayConfigure(entry, mac));
}

function interfaceOf({ mac, vlan, address, router, mtu }: BootInterface): object {
  const routes = router && [{ network: router.includes(":") ? "::/0" : "0.0.0.0/0", gateway: router }];
  const size = mtu ? { mtu } : {};
  const link = address ? { dhcp: false, addresses: [address], ...(routes && { routes }), ...size } : { dhcp: true };
  if (!vlan) return { deviceSelector: { hardwareAddr: mac }, ...link };
  // A VLAN has its parent's MAC, and would be selected too.
  return { deviceSelector: { hardwareAddr: mac, physical: true }, ...size, vlans: [{ vlanId: vlan, ...link }] };
}

/** Talos forgets `ip=` when it installs itself. A config that sets up a network of its own is left alone. */
export function addNetwork(config: Config, root: Mapping, network: BootInterface, budget: Budget): void {
  if (setsOwnNetwork(config, root, network.mac)) return;
  const lacks = (kind: string, ...path: string[]): boolean =>
    !config.mappings().some((document) => textAt(document, "kind") === kind) && itemsAt(root, ...path).length === 0;
  const { dns = [], ntp = [] } = network;
  const takesDns = dns.length > 0 && lacks("ResolverConfig", "machine", "network", "nameservers");
  const takesNtp = ntp.length > 0 && lacks("TimeSyncConfig", "machine", "time", "servers");
  const machine = {
    network: { interfaces: [interfaceOf(network)], ...(takesDns && { nameservers: dns }) },
    ...(takesNtp && { time: { servers: ntp } }),
  };
  applyMerge(config, mergePatchOf([fromJson({ machine }, 0, budget)]).changes, budget);
}
