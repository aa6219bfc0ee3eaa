import type { SubnetAddress } from "@ingot/api";
import { parseMac } from "@ingot/lifecycle";
import { freeAt } from "./terms.ts";

/** What keeps an address from being given out. */
export interface Holding {
  address: string;
  subnet: string;
  /** Who leases it. Undefined if it is a claim's, or was declined. */
  mac: string | undefined;
  /** Undefined once it is deleted, while its machine may still be using the address. */
  record: SubnetAddress | undefined;
  freeAt: number;
  /** When this replica last granted a lease. Zero once it has heard the client give that up. */
  grantedAt: number;
  /** When the last lease that this replica granted ends. */
  grantedUntil: number;
  /** This replica gives no notice before then. */
  spareUntil: number;
}

type ChangeHandler = (holding: Holding, isHeld: boolean) => void;

/** The SubnetAddresses by address and by MAC, with what this replica alone knows of them. It does no I/O. */
export class Ledger {
  readonly #byAddress = new Map<string, Holding>();
  readonly #byMac = new Map<string, Holding[]>();
  readonly #deleted = new Set<Holding>();
  readonly #handlers = new Set<ChangeHandler>();
  #endpoint: string | undefined;

  /** `endpoint` is this service's own address, which is never free, whatever pool it is in. */
  keepBack(endpoint: string): void {
    this.#endpoint = endpoint;
  }

  /** Tells of each holding that comes, goes or loses its record. Returns the way to unsubscribe. */
  onChange(handler: ChangeHandler): () => void {
    this.#handlers.add(handler);
    return () => this.#handlers.delete(handler);
  }

  at(address: string): Holding | undefined {
    return this.#byAddress.get(address);
  }

  of(mac: string): readonly Holding[] {
    return this.#byMac.get(mac) ?? [];
  }

  all(): Iterable<Holding> {
    return this.#byAddress.values();
  }

  isFree(address: string, now: number): boolean {
    return address !== this.#endpoint && (this.at(address)?.freeAt ?? 0) <= now;
  }

  /** `leaseMs` is how long a lease may run that was granted just now, by another replica or before a restart. */
  stored(record: SubnetAddress, leaseMs: number, now: number): void {
    const { name: address } = record.metadata;
    const mac = record.spec.use === "Lease" ? parseMac(record.spec.mac ?? "") : undefined;
    const earlier = this.at(address);
    const { grantedAt = 0, grantedUntil = 0, spareUntil = now + leaseMs } = (earlier?.mac === mac && earlier) || {};
    if (earlier) this.#remove(earlier);
    const until = record.spec.use === "Claim" ? Infinity : freeAt(record.spec);
    const holding = {
      address,
      subnet: record.spec.subnet,
      mac,
      record,
      freeAt: until,
      grantedAt,
      grantedUntil,
      spareUntil,
    };
    this.#byAddress.set(address, holding);
    if (mac) this.#byMac.set(mac, [...this.of(mac), holding]);
    this.#tell(holding, true);
  }

  /** A lease that was deleted before it was free keeps its address until any grant has run out. */
  deleted(address: string, leaseMs: number, now: number): void {
    const holding = this.at(address);
    if (!holding) return;
    if (holding.mac && holding.freeAt > now) {
      holding.record = undefined;
      holding.freeAt = Math.min(holding.freeAt, Math.max(now + leaseMs, holding.grantedUntil));
      this.#deleted.add(holding);
      this.#tell(holding, true);
    } else this.#remove(holding);
  }

  /** Forgets deleted leases that have run out. */
  prune(now: number): void {
    for (const holding of this.#deleted) if (holding.freeAt <= now) this.#remove(holding);
  }

  #tell(holding: Holding, isHeld: boolean): void {
    for (const handler of this.#handlers) handler(holding, isHeld);
  }

  #remove(holding: Holding): void {
    const { address, mac } = holding;
    this.#byAddress.delete(address);
    this.#deleted.delete(holding);
    this.#tell(holding, false);
    if (!mac) return;
    const others = this.of(mac).filter((other) => other !== holding);
    if (others.length > 0) this.#byMac.set(mac, others);
    else this.#byMac.delete(mac);
  }
}
