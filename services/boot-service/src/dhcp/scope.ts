import type { Choice, Scope, Standing } from "@ingot/dhcp";
import { contains, type Layout, toNumber } from "@ingot/subnet";
import type { Holding, Ledger } from "./ledger.ts";
import { isPooled } from "./pools.ts";

interface Sources {
  ledger: Ledger;
  isCurrent: boolean;
  now: number;
  /** Finds an address in the pools. */
  fromPools: (wish: string) => Choice;
}

export interface SubnetScope extends Scope {
  /** What the client holds in this Subnet, whether or not it may keep it. */
  held: Holding[];
}

/** One Subnet as it looks for one MAC. */
export function scopeOf(layout: Layout, mac: string, { ledger, isCurrent, now, fromPools }: Sources): SubnetScope {
  const isInside = (address: string): boolean => contains(layout.network, toNumber(address));
  const held = ledger.of(mac).filter(({ address }) => isInside(address));
  const holds = (address: string): boolean => held.some((holding) => holding.address === address);
  const reserved = layout.reservations.get(mac)?.address;
  // A reservation waits for whoever had its address before. Until then, the client keeps what it has.
  const own =
    reserved !== undefined && (holds(reserved) || ledger.isFree(reserved, now))
      ? [reserved]
      : held.map(({ address }) => address).filter((address) => isPooled(layout, address));
  const hasPools = layout.pools.length > 0;

  function standing(address: string): Standing {
    if (own.includes(address)) return "own";
    if (!isInside(address)) return "elsewhere";
    if (holds(address)) return "withdrawn";
    if (layout.reserved.has(address) || !ledger.isFree(address, now)) return "taken";
    return isPooled(layout, address) && reserved === undefined ? "free" : "unmanaged";
  }

  function choose(wish: string): Choice {
    const address = own.includes(wish) ? wish : own.toSorted()[0];
    if (address !== undefined) return { address };
    if (reserved !== undefined) return { lack: "reservation-taken" };
    if (!hasPools) return { lack: "not-reserved" };
    return isCurrent ? fromPools(wish) : { lack: "api-server-down" };
  }

  return { hasPools, isCurrent, hasOwn: own.length > 0, held, standing, choose };
}
