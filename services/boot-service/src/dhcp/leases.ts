import type { SubnetAddress } from "@ingot/api";
import type { Choice } from "@ingot/dhcp";
import type { Networks } from "@ingot/fleet";
import { type Client, messageOf } from "@ingot/kube";
import type { Logger, Part } from "@ingot/service";
import type { Layout } from "@ingot/subnet";
import { RateLimit } from "../rate-limit.ts";
import { type Holding, Ledger } from "./ledger.ts";
import { isSilent, Pools } from "./pools.ts";
import { Records } from "./records.ts";
import { scopeOf, type SubnetScope } from "./scope.ts";
import { grantableSeconds } from "./terms.ts";

/** A cache that is not stale has heard from the API server within this time. */
const cacheLagMs = 30_000;
const maxWritesUnderWay = 256;

/** A client, on the Subnet that serves it. */
export interface Lessee {
  mac: string;
  layout: Layout;
  /** Known machines have budgets of their own, so that a flood of made-up MACs does not hold them up. */
  isKnown: boolean;
  server: string | undefined;
}

type Grant = { seconds: number } | { lack: "taken" | "api-server-down" | "rate-limited" };

const leaseSecondsOf = (layout: Layout | undefined): number | undefined => layout?.spec.dhcp?.leaseSeconds;

/** Who has which address. Make it before the caches start. */
export class Leases implements Part {
  readonly name = "the leases";
  readonly ledger = new Ledger();
  readonly #pools = new Pools(this.ledger);
  readonly #networks: Networks;
  readonly #records: Records;
  readonly #log: Logger;
  readonly #searches = new RateLimit({ perKey: 200, total: 400 });
  readonly #writes = new RateLimit({ perKey: 25, total: 50 });
  readonly #warnings = new RateLimit({ perKey: 1, total: 1 });
  /** By MAC. */
  readonly #underWay = new Set<string>();
  #currentAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(networks: Networks, kube: Client, log: Logger) {
    [this.#networks, this.#records, this.#log] = [networks, new Records(kube), log];
    networks.addresses.onChange((now, before) => {
      const { metadata, spec } = (now ?? before) as SubnetAddress;
      const leaseMs = 1000 * (leaseSecondsOf(networks.plan.at(metadata.name)) ?? spec.noticeSeconds ?? 0);
      if (now) this.ledger.stored(now, leaseMs, Date.now());
      else this.ledger.deleted(metadata.name, leaseMs, Date.now());
    });
  }

  start(): void {
    this.#timer = setInterval(() => {
      this.#isCurrent();
      this.ledger.prune(Date.now());
    }, 1000);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  scopeFor({ mac, layout, isKnown }: Lessee): SubnetScope {
    const now = Date.now();
    const fromPools = (wish: string): Choice => {
      if (!this.#searches.allows(String(isKnown))) return { lack: "rate-limited" };
      const address = this.#pools.offer(layout, mac, wish, now);
      for (const holding of this.#pools.silentLeases(layout, now)) this.giveNotice(holding);
      return address === undefined ? { lack: "pool-full" } : { address };
    };
    return scopeOf(layout, mac, { ledger: this.ledger, isCurrent: this.#isCurrent(), now, fromPools });
  }

  /** Binds the address unless it is bound, and tells for how long the client may have it. */
  async grant(lessee: Lessee, address: string): Promise<Grant> {
    const { mac, layout, server } = lessee;
    const { leaseSeconds = 0, graceSeconds = 0 } = layout.spec.dhcp ?? {};
    const before = this.ledger.at(address);
    const bound = before?.mac === mac ? before.record : undefined;
    let tried = true;
    if (!bound) {
      const noticeSeconds = leaseSeconds + graceSeconds;
      const spec = { subnet: layout.name, use: "Lease", mac, server, noticeSeconds } as const;
      tried = await this.#write(lessee, () => this.#records.bind(address, spec, before?.record));
    } else if (bound.spec.freeAfter) tried = await this.#write(lessee, () => this.#records.withdrawNotice(bound));

    const now = Date.now();
    const holding = this.ledger.at(address);
    if (holding?.mac !== mac && !this.ledger.isFree(address, now)) return { lack: "taken" };
    const own = holding?.mac === mac ? holding : undefined;
    const terms = own?.record?.spec;
    // Nobody else is given a reserved address, so that needs neither a record nor the API server.
    const seconds = layout.reserved.has(address)
      ? Math.min(leaseSeconds, terms?.noticeSeconds ?? Infinity)
      : terms && grantableSeconds(terms, leaseSeconds, this.#currentAt, now);
    if (!seconds) return { lack: tried || !this.#isCurrent() ? "api-server-down" : "rate-limited" };
    if (own) own.grantedUntil = Math.max(own.grantedUntil, now + seconds * 1000);
    return { seconds };
  }

  async release(lessee: Lessee, holdings: readonly Holding[]): Promise<void> {
    const records = holdings.flatMap(({ record }) => record ?? []);
    if (records.length === 0) return;
    await this.#write(lessee, () => Promise.all(records.map((record) => this.#records.release(record))));
  }

  /** A reservation stands whatever else answers at its address: there is no other to give. */
  async decline(lessee: Lessee, address: string): Promise<void> {
    const record = this.ledger.at(address)?.record;
    if (!record || lessee.layout.reservations.get(lessee.mac)?.address === address) return;
    await this.#write(lessee, () => this.#records.decline(record));
  }

  /** Starts the wait after which another machine may have the address, unless its own renews first. */
  giveNotice(holding: Holding | undefined): void {
    const now = Date.now();
    const seconds = holding?.record?.spec.noticeSeconds;
    if (!holding?.record || !seconds || !isSilent(holding, now) || !this.#isCurrent()) return;
    // Its machine may be renewing with another replica. Asking again at once would make every renewal a write.
    holding.spareUntil = now + seconds * 1000;
    this.#log.info({ address: holding.address, mac: holding.mac }, "Giving notice on a lease that may have run out");
    this.#records.giveNotice(holding.record, seconds).catch((error: unknown) => {
      holding.spareUntil = 0;
      this.#warn(error);
    });
  }

  /** False if it was not tried. It never rejects. */
  async #write({ mac, isKnown }: Lessee, write: () => Promise<unknown>): Promise<boolean> {
    if (!this.#isCurrent() || this.#underWay.has(mac) || this.#underWay.size >= maxWritesUnderWay) return false;
    if (!this.#writes.allows(String(isKnown))) return false;
    this.#underWay.add(mac);
    await write().catch((error: unknown) => this.#warn(error));
    this.#underWay.delete(mac);
    return true;
  }

  #warn(error: unknown): void {
    if (this.#warnings.allows("")) this.#log.warn({ error: messageOf(error) }, "Cannot write a lease");
  }

  #isCurrent(): boolean {
    if (this.#networks.addresses.stale || this.#networks.subnets.stale) return false;
    this.#currentAt = Date.now() - cacheLagMs;
    return true;
  }
}
