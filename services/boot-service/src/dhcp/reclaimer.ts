import { messageOf } from "@ingot/kube";
import type { Logger } from "@ingot/service";
import { type AddressPlan, type Layout, sizeOf } from "@ingot/subnet";
import type { Holding, Ledger } from "./ledger.ts";
import { isInRange, isPooled } from "./pools.ts";
import type { Records } from "./records.ts";

const lowShare = 0.1;
const roundMs = 1000;
const sweepMs = 30_000;
const writesPerRound = 20;

/** A lease that has no notice yet, and that this replica has no cause to think alive. */
function isSilent({ mac, record, freeAt, grantedUntil, spareUntil }: Holding, now: number): boolean {
  const canHaveNotice = mac !== undefined && record?.spec.noticeSeconds !== undefined && freeAt === Infinity;
  return canHaveNotice && Math.max(grantedUntil, spareUntil) <= now;
}

/** Takes addresses back from machines that went away without a word. Call it only while the caches are current. */
export class Reclaimer {
  readonly #ledger: Ledger;
  readonly #records: Records;
  readonly #log: Logger;
  readonly #nextRound = new WeakMap<Layout, number>();
  #nextSweep = 0;

  constructor(ledger: Ledger, records: Records, log: Logger) {
    [this.#ledger, this.#records, this.#log] = [ledger, records, log];
  }

  /** A machine wants an address. While the pools have room, those that are switched off keep theirs. */
  makeRoom(layout: Layout): void {
    const now = Date.now();
    if (now < (this.#nextRound.get(layout) ?? 0)) return;
    this.#nextRound.set(layout, now + roundMs);
    const held = [...this.#ledger.all()].filter(({ address, freeAt }) => freeAt > now && isPooled(layout, address));
    const size = sizeOf(layout.pools) - [...layout.reserved].filter((address) => isInRange(layout, address)).length;
    if (size - held.length > size * lowShare) return;
    for (const holding of held.filter((each) => isSilent(each, now)).slice(0, writesPerRound)) this.giveNotice(holding);
  }

  /** Deletes records that have run out, and gives notice on leases that no Subnet gives out any more. */
  sweep(plan: AddressPlan): void {
    const now = Date.now();
    if (now < this.#nextSweep) return;
    const isServed = ({ address, subnet }: Holding): boolean => {
      if (plan.faults.has(subnet)) return true;
      const layout = plan.at(address);
      return layout !== undefined && (layout.reserved.has(address) || isInRange(layout, address));
    };
    const due = [...this.#ledger.all()].filter(
      (each) => each.record && (each.freeAt <= now || (isSilent(each, now) && !isServed(each))),
    );
    this.#nextSweep = now + (due.length > writesPerRound ? roundMs : sweepMs);
    for (const holding of due.slice(0, writesPerRound)) {
      if (holding.record && holding.freeAt <= now) this.#inBackground(this.#records.delete(holding.record));
      else this.giveNotice(holding);
    }
  }

  /** Starts the wait after which another machine may have the address, unless its own renews first. */
  giveNotice(holding: Holding): void {
    const now = Date.now();
    const { address, mac, record } = holding;
    const seconds = record?.spec.noticeSeconds;
    if (!record || !seconds || !isSilent(holding, now)) return;
    // Its machine may be renewing with another replica. Asking again at once would make every renewal a write.
    holding.spareUntil = now + seconds * 1000;
    this.#log.info({ address, mac }, "Giving notice on a lease that may have run out");
    this.#inBackground(this.#records.giveNotice(record, seconds), () => (holding.spareUntil = 0));
  }

  #inBackground(write: Promise<void>, onFailure?: () => void): void {
    write.catch((error: unknown) => {
      onFailure?.();
      this.#log.warn({ error: messageOf(error) }, "Cannot take an address back");
    });
  }
}
