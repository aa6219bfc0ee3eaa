import { networkInterfaces } from "node:os";
import type { Ask, Peer } from "@ingot/dhcp";
import { type AddressPlan, contains, type Layout, toNumber } from "@ingot/subnet";
import type { Ledger } from "./ledger.ts";

const rescanMs = 1000;

/** Tells which of this host's addresses are on the network that a message came from. */
export class Links {
  readonly #chosen: readonly string[];
  /** Addresses by interface. */
  #interfaces = new Map<string, string[]>();
  #scannedAt = -Infinity;

  /** `chosen` names the interfaces to serve. None means all. */
  constructor(chosen: readonly string[]) {
    this.#chosen = chosen;
  }

  addressesFor({ device, local }: Peer): string[] {
    if (device !== undefined) return this.#scan().get(device) ?? [];
    // A broadcast to a network's own broadcast address arrives like this too, from any interface.
    const isChosen = this.#chosen.some((name) => this.#scan().get(name)?.includes(local));
    return isChosen || this.#chosen.length === 0 ? [local] : [];
  }

  #scan(): Map<string, string[]> {
    if (performance.now() - this.#scannedAt < rescanMs) return this.#interfaces;
    this.#scannedAt = performance.now();
    this.#interfaces = new Map();
    for (const [label, addresses = []] of Object.entries(networkInterfaces())) {
      // A second address may carry a label such as eth0:1.
      const name = label.replace(/:.*/, "");
      this.#interfaces.set(name, [...(this.#interfaces.get(name) ?? []), ...addresses.map(({ address }) => address)]);
    }
    return this.#interfaces;
  }
}

/** The Subnet that serves a client on a link with these addresses. Of several, the one that knows the client. */
export function subnetFor(
  plan: AddressPlan,
  link: string[],
  mac: string,
  ask: Ask,
  ledger: Ledger,
): Layout | undefined {
  const served = link.flatMap((address) => plan.at(address) ?? []).filter(({ spec }) => spec.dhcp);
  const having = (address: string): Layout | undefined =>
    served.find(({ network }) => contains(network, toNumber(address)));
  return (
    served.find(({ reservations }) => reservations.has(mac)) ??
    (ask.kind === "discover" ? undefined : having(ask.address)) ??
    ledger.of(mac).flatMap(({ address }) => having(address) ?? [])[0] ??
    served.find(({ pools }) => pools.length > 0) ??
    served[0]
  );
}
