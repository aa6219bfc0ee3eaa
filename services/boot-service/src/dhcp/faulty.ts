import type { AddressPlan, Layout } from "@ingot/subnet";
import type { Ledger } from "./ledger.ts";

/** Keeps a mistake in a Subnet from taking running machines off the network. It does no I/O. */
export class FaultySubnets {
  #plan: AddressPlan | undefined;
  /** By name, the last that was seen in use of each Subnet that still exists. */
  #lastSound = new Map<string, Layout>();

  follow(plan: AddressPlan): void {
    if (plan === this.#plan) return;
    this.#plan = plan;
    this.#lastSound = new Map([...this.#lastSound.entries().filter(([name]) => plan.faults.has(name)), ...plan.inUse]);
  }

  /**
   * Undefined unless a Subnet that now has faults gave this address to this MAC. `layout` is that Subnet as it last
   * was in use, which a replica that has started since cannot know.
   */
  behind(address: string, mac: string, ledger: Ledger): { layout: Layout | undefined } | undefined {
    const holding = ledger.at(address);
    // A reservation may have been served without a record.
    const reserving = (name: string): boolean => this.#lastSound.get(name)?.reservations.get(mac)?.address === address;
    const name = holding?.mac === mac ? holding.subnet : this.#plan?.faults.keys().find(reserving);
    return name !== undefined && this.#plan?.faults.has(name) ? { layout: this.#lastSound.get(name) } : undefined;
  }
}
