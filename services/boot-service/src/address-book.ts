import { setNewest } from "./oldest-first.ts";

const rememberMs = 120_000;
const maxAddresses = 65_536;

/**
 * Guesses which machine fetched a boot program, for its timeline and its next loader: such a request carries no MAC.
 * What a machine boots never depends on it, and an address that several machines share names none of them.
 */
export class AddressBook {
  /** Oldest first. */
  readonly #entries = new Map<string, { mac: string; until: number; sharedUntil: number }>();

  note(address: string, mac: string, now = performance.now()): void {
    const earlier = this.#entries.get(address);
    const sharedUntil = earlier?.mac === mac ? earlier.sharedUntil : (earlier?.until ?? 0);
    setNewest(this.#entries, address, { mac, until: now + rememberMs, sharedUntil }, maxAddresses);
  }

  macAt(address: string, now = performance.now()): string | undefined {
    const entry = this.#entries.get(address);
    return entry && now >= entry.sharedUntil && now < entry.until ? entry.mac : undefined;
  }
}
