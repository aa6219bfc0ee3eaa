import type { GuestNetwork } from "@ingot/api";

type Bond = NonNullable<GuestNetwork["bonds"]>[number];

export interface Nic {
  name: string;
  /** Lower case, with colons. */
  mac: string;
  hasLink: boolean;
}

/** The interface on the boot network, and what the claim's Subnet or the Server says of its address. */
export interface BootNetwork {
  mac: string;
  vlan?: number;
  address?: string;
  router?: string;
  dns?: readonly string[];
  mtu?: number;
  /** It has no IPv4, so without an address it listens to routers in the place of DHCP. */
  isIpv6?: boolean;
}

interface Settings {
  name: string;
  mtu?: number;
  automatic?: "dhcp" | "slaac";
  /** In CIDR form. */
  addresses: string[];
  router?: string;
  dns?: readonly string[];
}

/** A link comes after those that it is made of. */
export type Link = Settings &
  (
    | { kind: "physical"; mac: string; bond?: string }
    | { kind: "bond"; mac: string; mode: Bond["mode"] }
    | { kind: "vlan"; id: number; parent: string }
  );

export class NetworkError extends Error {
  override readonly name = "NetworkError";
}

function settingsOf(name: string, { mtu, dhcp, addresses = [] }: Pick<Bond, "mtu" | "dhcp" | "addresses">): Settings {
  return { name, mtu, automatic: dhcp ? "dhcp" : undefined, addresses: [...addresses] };
}

class Plan {
  readonly links: Link[] = [];
  readonly #nics: readonly Nic[];
  readonly #bootMac: string;

  constructor(nics: readonly Nic[], bootMac: string) {
    this.#nics = nics;
    this.#bootMac = bootMac;
  }

  /** The interface with this MAC or name. The system knows it by MAC, since kernels name interfaces differently. */
  physical(word: string): Link & { kind: "physical" } {
    const spelled = word.toLowerCase().replaceAll("-", ":");
    const mac =
      spelled === this.#bootMac ? spelled : this.#nics.find((nic) => nic.mac === spelled || nic.name === word)?.mac;
    if (!mac) {
      const known = this.#nics.map((nic) => `${nic.name} (${nic.mac})`).join(", ");
      throw new NetworkError(`The server has no bond or interface ${word}. Name one of ${known}.`);
    }
    const physicals = this.links.filter((link) => link.kind === "physical");
    const link = physicals.find((each) => each.mac === mac) ?? {
      kind: "physical",
      mac,
      ...settingsOf(`nic${physicals.length}`, {}),
    };
    if (!this.links.includes(link)) this.links.push(link);
    return link;
  }

  /** What carries traffic for the bond or interface: a member has none of its own. */
  carrier(word = this.#bootMac): Link {
    const bondNamed = (name?: string): Link | undefined =>
      this.links.find((link) => link.kind === "bond" && link.name === name);
    return bondNamed(word) ?? bondNamed(this.physical(word).bond) ?? this.physical(word);
  }

  addBond(bond: Bond): Link {
    const linked = this.#nics.flatMap(({ mac, hasLink }) => (hasLink ? mac : []));
    const members = [...new Set((bond.interfaces ?? [this.#bootMac, ...linked]).map((word) => this.physical(word)))];
    for (const member of members) {
      if (member.bond) {
        throw new NetworkError(
          `${member.mac} is in both ${member.bond} and ${bond.name}. List each bond's interfaces.`,
        );
      }
      Object.assign(member, { bond: bond.name, mtu: bond.mtu });
    }
    // The site's DHCP server knows the machine by the MAC that it boots from.
    const { mac = "" } = members.find((member) => member.mac === this.#bootMac) ?? members[0] ?? {};
    return this.#add({ kind: "bond", mac, mode: bond.mode, ...settingsOf(bond.name, bond) });
  }

  addVlan(vlan: NonNullable<GuestNetwork["vlans"]>[number]): Link {
    const parent = this.carrier(vlan.link).name;
    return this.#add({ kind: "vlan", id: vlan.id, parent, ...settingsOf(`vlan${vlan.id}`, vlan) });
  }

  /** No link carries larger frames than what is under it. */
  raiseMtu(link: Link, mtu: number | undefined): void {
    if (mtu === undefined || mtu <= 1500) return;
    const isUnder = (other: Link): boolean =>
      link.kind === "vlan" ? other.name === link.parent : other.kind === "physical" && other.bond === link.name;
    for (const under of this.links.filter(isUnder)) this.raiseMtu(under, (under.mtu = Math.max(under.mtu ?? 0, mtu)));
  }

  #add(link: Link): Link {
    this.links.push(link);
    return link;
  }
}

/** Every link that the system sets up. Throws a NetworkError if the claim names what the server does not have. */
export function planLinks({ bonds = [], vlans = [] }: GuestNetwork, nics: readonly Nic[], boot: BootNetwork): Link[] {
  const plan = new Plan(nics, boot.mac);
  const made = [...bonds.map((bond) => plan.addBond(bond)), ...vlans.map((vlan) => plan.addVlan(vlan))];
  const onBootNetwork = (id = boot.vlan): Link =>
    id === undefined ? plan.carrier() : (made.find(({ name }) => name === `vlan${id}`) ?? plan.addVlan({ id }));
  const primary = made[[...bonds, ...vlans].findIndex((each) => each.primary)] ?? onBootNetwork();

  primary.mtu ??= boot.mtu;
  if (boot.address) primary.addresses.unshift(boot.address);
  else if (primary.addresses.length === 0) primary.automatic ??= boot.isIpv6 ? "slaac" : "dhcp";
  Object.assign(primary, boot.address && { router: boot.router, dns: boot.dns });
  for (const link of plan.links) plan.raiseMtu(link, link.mtu);
  return plan.links;
}
