import type { SubnetAddress } from "@ingot/api";
import type { Choice } from "@ingot/dhcp";
import type { Networks } from "@ingot/fleet";
import { type Client, messageOf } from "@ingot/kube";
import { type Logger, type Part, RateLimiter } from "@ingot/service";
import type { Layout } from "@ingot/subnet";
import { RateLimit } from "../rate-limit.ts";
import { type Holding, Ledger } from "./ledger.ts";
import { Pools } from "./pools.ts";
import { Reclaimer } from "./reclaimer.ts";
import { Records } from "./records.ts";
import { scopeOf, type SubnetScope } from "./scope.ts";
import { grantableSeconds, isOvertakenRelease } from "./terms.ts";

/** A cache that is not stale has heard from the API server within this time. */
const cacheLagMs = 30_000;
const defaultGraceSeconds = 86_400;

/** A client, on the Subnet that serves it. */
export interface Lessee {
  mac: string;
  layout: Layout;
  /** Known machines have budgets of their own, so that a flood of made-up MACs does not hold them up. */
  isKnown: boolean;
  server: string | undefined;
}

/** Each has a rate of its own. A client sends a release only once, so bindings must not crowd that out. */
type Budget = "known" | "unknown" | "returns";

type Grant = { seconds: number } | { lack: "taken" | "api-server-down" | "rate-limited" };

const leaseSecondsOf = (layout: Layout | undefined): number | undefined => layout?.spec.dhcp?.leaseSeconds;

/** Who has which address. Make it before the caches start. */
export class Leases implements Part {
  readonly name = "the leases";
  readonly ledger = new Ledger();
  readonly #pools: Pools;
  readonly #reclaimer: Reclaimer;
  readonly #networks: Networks;
  readonly #records: Records;
  readonly #log: Logger;
  readonly #searches = new RateLimit({ perKey: 200, total: 400 });
  readonly #writes = new RateLimit({ perKey: 25, total: 75 });
  readonly #warnings = new RateLimiter({ perSecond: 0.1, burst: 1 });
  /** By address. */
  readonly #underWay = new Map<string, Promise<void>>();
  #currentAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(networks: Networks, kube: Client, log: Logger) {
    [this.#networks, this.#records, this.#log] = [networks, new Records(kube), log];
    this.#pools = new Pools(this.ledger);
    this.#reclaimer = new Reclaimer(this.ledger, this.#records, log);
    networks.addresses.onChange((now, before) => {
      const { metadata, spec } = (now ?? before) as SubnetAddress;
      const leaseMs = 1000 * (leaseSecondsOf(networks.plan.at(metadata.name)) ?? spec.noticeSeconds ?? 0);
      if (now) this.ledger.stored(now, leaseMs, Date.now());
      else this.ledger.deleted(metadata.name, leaseMs, Date.now());
      const holding = now && this.ledger.at(metadata.name);
      if (holding && isOvertakenRelease(spec, holding.grantedAt, Date.now())) void this.#bindAgain(holding);
    });
  }

  start(): void {
    this.#timer = setInterval(() => {
      if (this.#isCurrent()) this.#reclaimer.sweep(this.#networks.plan);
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
      this.#reclaimer.makeRoom(layout);
      return address === undefined ? { lack: "pool-full" } : { address };
    };
    return scopeOf(layout, mac, { ledger: this.ledger, isCurrent: this.#isCurrent(), now, fromPools });
  }

  /** Binds the address unless it is bound, and tells for how long the client may have it. */
  async grant(lessee: Lessee, address: string): Promise<Grant> {
    const { mac, layout, server } = lessee;
    const { leaseSeconds = 0, graceSeconds = defaultGraceSeconds } = layout.spec.dhcp ?? {};
    // Such as this client's own release, which the ledger does not show yet.
    while (this.#underWay.has(address)) await this.#underWay.get(address);
    const before = this.ledger.at(address);
    if (before?.mac !== mac && !this.ledger.isFree(address, Date.now())) return { lack: "taken" };
    const bound = before?.mac === mac ? before.record : undefined;
    const budget = lessee.isKnown ? "known" : "unknown";
    let tried = true;
    if (!bound) {
      const noticeSeconds = leaseSeconds + graceSeconds;
      const spec = { subnet: layout.name, use: "Lease", mac, server, noticeSeconds } as const;
      tried = await this.#write(budget, address, () => this.#records.bind(address, spec, before?.record));
    } else if (bound.spec.freeAfter) {
      tried = await this.#write(budget, address, () => this.#records.withdrawNotice(bound));
    }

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
    if (own) [own.grantedAt, own.grantedUntil] = [now, Math.max(own.grantedUntil, now + seconds * 1000)];
    return { seconds };
  }

  async release(holdings: readonly Holding[]): Promise<void> {
    for (const holding of holdings) holding.grantedAt = 0;
    for (const { address, record } of holdings) {
      if (record) await this.#write("returns", address, () => this.#records.release(record));
    }
  }

  /** A reservation stands whatever else answers at its address: there is no other to give. */
  async decline(lessee: Lessee, address: string): Promise<void> {
    const record = this.ledger.at(address)?.record;
    if (!record || lessee.layout.reservations.get(lessee.mac)?.address === address) return;
    await this.#write("returns", address, () => this.#records.decline(record));
  }

  /** The client waits for its reservation, which another machine's lease stands in the way of. */
  clearWayFor({ layout, mac }: Lessee): void {
    const holding = this.ledger.at(layout.reservations.get(mac)?.address ?? "");
    if (holding && holding.mac !== mac && this.#isCurrent()) this.#reclaimer.giveNotice(holding);
  }

  /** Another replica is freeing an address that its client has since leased from this one. */
  async #bindAgain({ address, mac, record }: Holding): Promise<void> {
    const layout = this.#networks.plan.at(address);
    if (!layout?.spec.dhcp || !mac) return;
    const lessee = { mac, layout, isKnown: true, server: record?.spec.server };
    // The first write may lose to the other replica's deletion.
    for (let tries = 0; tries < 3; tries++) {
      await this.grant(lessee, address);
      const holding = this.ledger.at(address);
      if (holding?.mac === mac && holding.record && holding.freeAt === Infinity) return;
    }
    this.#warn(new Error(`${address} was released while ${mac} leased it again. Its next renewal binds it.`));
  }

  /** False if it was not tried. It never rejects. */
  async #write(budget: Budget, address: string, write: () => Promise<void>): Promise<boolean> {
    if (!this.#isCurrent() || this.#underWay.has(address) || !this.#writes.allows(budget)) return false;
    const written = write()
      .catch((error: unknown) => this.#warn(error))
      .finally(() => this.#underWay.delete(address));
    this.#underWay.set(address, written);
    await written;
    return true;
  }

  #warn(error: unknown): void {
    if (this.#warnings.allow("")) this.#log.warn({ error: messageOf(error) }, "Cannot write a lease");
  }

  #isCurrent(): boolean {
    if (this.#networks.addresses.stale || this.#networks.subnets.stale) return false;
    this.#currentAt = Date.now() - cacheLagMs;
    return true;
  }
}
