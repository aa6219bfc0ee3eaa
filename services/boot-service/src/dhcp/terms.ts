// Renewals write nothing, so no replica knows what another has granted. Two rules make up for that:
// a lease ends within `noticeSeconds` of when its replica last saw the record without notice,
// and an address goes to another machine only `noticeSeconds` after notice was written on its record.
import type { SubnetAddress } from "@ingot/api";

type Terms = Pick<SubnetAddress["spec"], "noticeSeconds" | "freeAfter">;

/** Covers a write that lands late, and clocks that differ. */
const marginMs = 120_000;
const minLeaseSeconds = 10;
const coolOffMs = 3_600_000;

/** When another machine may have the address. */
export function freeAt({ freeAfter }: Terms): number {
  const time = Date.parse(freeAfter ?? "");
  return Number.isNaN(time) ? Infinity : time;
}

/** How long a lease may last, from a replica whose caches were right at `currentAt`. Undefined if too short to give. */
export function grantableSeconds(terms: Terms, wanted: number, currentAt: number, now: number): number | undefined {
  const end = Math.min(currentAt + (terms.noticeSeconds ?? Infinity) * 1000, freeAt(terms) - marginMs);
  const seconds = Math.min(wanted, Math.floor((end - now) / 1000));
  return seconds >= minLeaseSeconds ? seconds : undefined;
}

/** A release reaches every replica's cache within this time, unless that is stale. */
const releaseLagMs = 60_000;
/** For clocks that differ. Erring this way only leaves a lease bound. */
const releaseSlackMs = 2000;

/**
 * Whether these terms are a release that was still on its way when this replica granted the lease anew.
 * An older time is no release, but someone's word that the machine is gone.
 */
export function isOvertakenRelease(terms: Terms, grantedAt: number, now: number): boolean {
  const releasedAt = freeAt(terms) + marginMs;
  return releasedAt >= now - releaseLagMs && releasedAt <= grantedAt + releaseSlackMs;
}

/** The `freeAfter` of each way in which an address comes back. */
export const freeAfter = {
  notice: (noticeSeconds: number, now: number): string => new Date(now + noticeSeconds * 1000 + marginMs).toISOString(),
  decline: (now: number): string => new Date(now + coolOffMs).toISOString(),
  /** Past on every replica's clock. */
  release: (now: number): string => new Date(now - marginMs).toISOString(),
};
