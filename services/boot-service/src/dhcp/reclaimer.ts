import { messageOf } from "@ingot/kube";
import type { Logger } from "@ingot/service";
import type { AddressPlan, Layout } from "@ingot/subnet";
import type { Holding, Ledger } from "./ledger.ts";
import { Occupancy } from "./occupancy.ts";
import type { Records } from "./records.ts";

const lowShare = 0.1;
const restMs = 30_000;
/** The writes, and the holdings looked at, in one sweep: for each crowded Subnet, and once more for all the rest. */
const perSweep = { wanted: 20, most: 1024 };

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
  /** The Subnets in which a machine has wanted an address since the last sweep. */
  readonly #wanted = new Set<Layout>();
  #occupancy: Occupancy | undefined;
  #nextClearing = 0;

  constructor(ledger: Ledger, records: Records, log: Logger) {
    [this.#ledger, this.#records, this.#log] = [ledger, records, log];
  }

  /** A machine wants an address. While the pools have room, those that are switched off keep theirs. */
  makeRoom(layout: Layout): void {
    this.#wanted.add(layout);
  }

  /**
   * Call it once a second. It gives notice on silent leases in pools that are short of room, and on those that no
   * Subnet gives out any more, and deletes records that have run out.
   */
  sweep(plan: AddressPlan): void {
    const now = Date.now();
    if (this.#occupancy?.plan !== plan) {
      this.#occupancy?.[Symbol.dispose]();
      this.#occupancy = new Occupancy(plan, this.#ledger);
    }
    const occupancy = this.#occupancy;
    for (const layout of this.#wanted) {
      const silent = occupancy.ifCrowded(layout, lowShare, now)?.next((each) => isSilent(each, now), perSweep);
      for (const holding of silent ?? []) this.giveNotice(holding);
    }
    this.#wanted.clear();

    if (now < this.#nextClearing) return;
    // One that is leaving and has no notice yet is one that no Subnet gives out.
    const due = occupancy.leaving.next((each) => each.freeAt <= now || isSilent(each, now), perSweep);
    const mayBeMore = due.length === perSweep.wanted || occupancy.leaving.size > perSweep.most;
    this.#nextClearing = mayBeMore ? now : now + restMs;
    for (const holding of due) {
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
