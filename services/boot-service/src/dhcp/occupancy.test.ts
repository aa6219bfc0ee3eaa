import type { Subnet, SubnetAddress } from "@ingot/api";
import { AddressPlan, type Layout } from "@ingot/subnet";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { type Holding, Ledger } from "./ledger.ts";
import { Occupancy, Round } from "./occupancy.ts";

const at = (host: number) => `10.0.0.${host}`;
const mac = "02:00:00:00:00:01";
// The pool has four addresses, since 102 is reserved. 105 and 106 are given out by nobody.
const dhcp = { pools: [{ start: at(100), end: at(104) }], reservations: [{ mac, address: at(102) }], leaseSeconds: 60 };
const plan = new AddressPlan([{ metadata: { name: "net" }, spec: { cidr: "10.0.0.0/24", dhcp } } as Subnet]);
const layout = plan.at(at(0)) as Layout;
const addressesOf = (holdings: Iterable<Holding>) => [...holdings].map(({ address }) => address).sort();

test("whatever happens to the ledger, and whenever it starts to follow, it agrees with a scan of all of it", () => {
  const change = fc.record({
    host: fc.integer({ min: 100, max: 106 }),
    kind: fc.constantFrom("Lease", "Lease", "Lease", "Declined", "Claim", "delete", "prune"),
    endsAt: fc.option(fc.nat(60), { freq: 2 }),
  });
  const property = fc.property(fc.array(change, { maxLength: 50, size: "max" }), fc.nat(10), (changes, start) => {
    const ledger = new Ledger();
    let occupancy: Occupancy | undefined;
    for (const [now, { host, kind, endsAt }] of changes.entries()) {
      const freeAfter = endsAt === null ? undefined : new Date(endsAt).toISOString();
      const record = { metadata: { name: at(host) }, spec: { subnet: "net", use: kind, mac, freeAfter } };
      if (kind === "delete") ledger.deleted(at(host), 5, now);
      else if (kind === "prune") ledger.prune(now);
      else ledger.stored(record as SubnetAddress, 5, now);
      if (now < start) continue;
      occupancy ??= new Occupancy(plan, ledger);

      const all = [...ledger.all()];
      const pooled = all.filter(({ address }) => [100, 101, 103, 104].map(at).includes(address));
      const isCrowded = pooled.filter(({ freeAt }) => freeAt > now).length >= 3;
      const crowded = occupancy.ifCrowded(layout, 0.25, now);
      expect(crowded && addressesOf(crowded)).toEqual(isCrowded ? addressesOf(pooled) : undefined);
      const leaving = all.filter(
        (each) => each.record && (each.freeAt < Infinity || (each.mac && each.address > at(104))),
      );
      expect(addressesOf(occupancy.leaving)).toEqual(addressesOf(leaving));
    }
  });
  fc.assert(property, { seed: 2131, numRuns: 60 });
});

test("a round looks at only so many, and goes on where it stopped", () => {
  const round = new Round([1, 2, 3, 4, 5].map((host) => ({ address: at(host) }) as Holding));
  const look = (found: boolean): string[] => {
    const seen: Holding[] = [];
    round.next((each) => seen.push(each) > 0 && found, { wanted: 1, most: 3 });
    return addressesOf(seen);
  };
  expect([look(false), look(true), look(false)]).toEqual([[1, 2, 3].map(at), [at(4)], [1, 2, 5].map(at)]);
});

test("among many Subnets, each address finds its own, and one between them finds none", () => {
  const nets = [14, 2, 8, 100, 4, 20, 6];
  const subnets = nets.map((net) => {
    const spec = { cidr: `10.0.${net}.0/24`, staticPools: [{ start: `10.0.${net}.5`, end: `10.0.${net}.9` }] };
    return { metadata: { name: `${net}` }, spec } as Subnet;
  });
  const many = new AddressPlan(subnets);
  const found = (net: number) => [0, 255].map((host) => many.at(`10.0.${net}.${host}`)?.name);
  expect(nets.map(found)).toEqual(nets.map((net) => [`${net}`, `${net}`]));
  expect([...[1, 3, 15, 101].flatMap(found), many.at("none")].filter(Boolean)).toEqual([]);
});
