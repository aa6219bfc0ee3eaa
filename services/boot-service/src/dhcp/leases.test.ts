import type { Subnet, SubnetAddress } from "@ingot/api";
import { AddressPlan, type Layout } from "@ingot/subnet";
import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { reservationObstacle } from "../answer/reserved-address.ts";
import { FaultySubnets } from "./faulty.ts";
import { Ledger } from "./ledger.ts";
import { Links, subnetFor } from "./links.ts";
import { Pools } from "./pools.ts";
import { scopeOf } from "./scope.ts";
import { freeAfter, freeAt, grantableSeconds, isOvertakenRelease } from "./terms.ts";

const [a, b, c] = [1, 2, 3].map((end) => `02:00:00:00:00:0${end}`);
const at = (host: number, net = 0) => `10.0.${net}.${host}`;
const hour = 3_600_000;

function subnet(last: number, reserved: Record<string, number> = {}, net = 0): Subnet {
  const reservations = Object.entries(reserved).map(([mac, host]) => ({ mac, address: at(host, net) }));
  const dhcp = { pools: [{ start: at(100, net), end: at(last, net) }], reservations, leaseSeconds: 3600 };
  return { metadata: { name: `net-${net}` }, spec: { cidr: `${at(0, net)}/24`, dhcp } } as Subnet;
}

const layoutOf = (...args: Parameters<typeof subnet>) => new AddressPlan([subnet(...args)]).at(at(0)) as Layout;

function ledgerOf(records: Record<string, Partial<SubnetAddress["spec"]>>, endpoint?: string): Ledger {
  const ledger = new Ledger();
  if (endpoint) ledger.keepBack(endpoint);
  for (const [name, spec] of Object.entries(records)) {
    ledger.stored({ metadata: { name }, spec: { subnet: "net-0", use: "Lease", ...spec } } as SubnetAddress, hour, 0);
  }
  return ledger;
}

describe("terms", () => {
  test.each([
    ["in full while in touch", 0, 3600],
    ["in full until the grace is over", 7200, 3600],
    ["then for less", 9000, 1800],
    ["and then not at all", 10_795, undefined],
  ])("a lease is granted %s", (_, secondsOutOfTouch, expected) => {
    expect(grantableSeconds({ noticeSeconds: 10_800 }, 3600, 0, secondsOutOfTouch * 1000)).toBe(expected);
  });

  test("no replica's lease outlasts a notice, whether or not it has seen it, with clocks a minute apart", async () => {
    const time = fc.nat(3 * hour);
    const seconds = fc.integer({ min: 10, max: 10_000 });
    const skew = fc.integer({ min: -60_000, max: 60_000 });
    await fc.assert(
      fc.property(
        seconds,
        seconds,
        time,
        time,
        time,
        skew,
        (noticeSeconds, wanted, noticeAt, heardAt, later, ahead) => {
          const noticed = { noticeSeconds, freeAfter: freeAfter.notice(noticeSeconds, noticeAt) };
          const now = heardAt + later;
          const seen = heardAt > noticeAt ? noticed : { noticeSeconds };
          const granted = grantableSeconds(seen, wanted, heardAt + ahead, now + ahead);
          expect(granted === undefined || now + granted * 1000 <= freeAt(noticed)).toBe(true);
        },
      ),
      { seed: 2131, numRuns: 2000 },
    );
  });
});

test.each([
  ["a release from before the grant is overtaken", freeAfter.release(hour - 5000), true],
  ["one from after it is not", freeAfter.release(hour + 5000), false],
  ["nor is someone's word that the machine is gone", new Date(0).toISOString(), false],
  ["nor is notice", freeAfter.notice(10, hour), false],
  ["nor a record without an end", undefined, false],
])("%s", (_, time, expected) => expect(isOvertakenRelease({ freeAfter: time }, hour, hour + 6000)).toBe(expected));

test("a faulty Subnet stands behind its own clients, with its last sound layout if that was seen", () => {
  const [sound, broken] = [subnet(110, { [b]: 50 }), subnet(255)].map((each) => new AddressPlan([each]));
  const ledger = ledgerOf({ [at(100)]: { mac: a } });
  const after = (...plans: AddressPlan[]) => {
    const faulty = new FaultySubnets();
    for (const plan of plans) faulty.follow(plan);
    return [faulty.behind(at(100), a, ledger), faulty.behind(at(50), b, ledger), faulty.behind(at(100), c, ledger)];
  };
  const layout = sound.at(at(0));
  expect(after(sound, broken)).toEqual([{ layout }, { layout }, undefined]);
  expect(after(broken)).toEqual([{ layout: undefined }, undefined, undefined]);
  expect([...after(sound), ...after(sound, new AddressPlan([]))]).toEqual(Array(6).fill(undefined));
});

test.each([
  ["another's lease", { mac: b }, 50, `leased to ${b}`],
  ["another's claim", { use: "Claim", server: "other", owner: "ServerClaim/n/c" }, 50, "held by ServerClaim/n/c"],
  ["a decline", { use: "Declined", mac: b }, 50, "found in use"],
  ["its own lease", { mac: a }, 50, undefined],
  ["its own claim", { use: "Claim", server: "own" }, 50, undefined],
  ["a released lease", { mac: b, freeAfter: freeAfter.release(hour) }, 50, undefined],
  ["another's lease, while it is told its claim's address", { mac: b }, 10, undefined],
])("a virtual-media Server whose reservation has %s", (_, record, told, obstacle) => {
  const server = { metadata: { name: "own" }, spec: { boot: { method: "virtualMedia", mac: a } } };
  const plan = new AddressPlan([subnet(110, { [a]: 50 })]);
  const sources = { plan, ledger: ledgerOf({ [at(50)]: record }), now: hour };
  const found = reservationObstacle(server, { address: `${at(told)}/24` }, sources);
  expect(found).toEqual(obstacle && expect.stringContaining(obstacle));
});

describe("the ledger", () => {
  test("keeps a deleted lease for its machine until any grant has run out", () => {
    const ledger = ledgerOf({ [at(100)]: { mac: a } });
    ledger.deleted(at(100), hour, 5);
    ledger.prune(hour);
    expect([ledger.isFree(at(100), hour), ledger.of(a).length]).toEqual([false, 1]);
    ledger.prune(hour + 5);
    expect([ledger.isFree(at(100), hour + 5), ledger.of(a).length]).toEqual([true, 0]);
  });

  test("frees a released lease at once, a declined address after an hour, and a claim's never", () => {
    const ledger = ledgerOf({
      [at(100)]: { mac: a, freeAfter: freeAfter.release(hour) },
      [at(101)]: { mac: b, use: "Declined", freeAfter: freeAfter.decline(hour) },
      [at(102)]: { use: "Claim", freeAfter: freeAfter.release(hour) },
    });
    ledger.deleted(at(100), hour, hour);
    const free = (now: number) => [100, 101, 102].filter((host) => ledger.isFree(at(host), now));
    expect([free(hour), free(2 * hour), ledger.of(b)]).toEqual([[100], [100, 101], []]);
  });
});

describe("pools", () => {
  test("skip what is leased, reserved or the endpoint, even if it is asked for", () => {
    const ledger = ledgerOf({ [at(100)]: { mac: b } }, at(102));
    const offers = [100, 101, 102].map((wish) => new Pools(ledger).offer(layoutOf(103, { [c]: 101 }), a, at(wish), 0));
    expect(offers).toEqual(Array(3).fill(at(103)));
    expect(new Pools(ledger).offer(layoutOf(102, { [c]: 101 }), a, "0.0.0.0", 0)).toBeUndefined();
  });

  test("offer different addresses while they can, and are not emptied by offers", () => {
    const [pools, layout] = [new Pools(ledgerOf({})), layoutOf(101)];
    const [first, second, third] = [a, b, c].map((mac) => pools.offer(layout, mac, at(100), 0));
    expect([first, second]).toEqual([at(100), at(101)]);
    expect([first, second]).toContain(third);
  });
});

test("a machine keeps its lease until its new reservation is clear", () => {
  const choose = (ledger: Ledger) => {
    const sources = { ledger, isCurrent: true, now: 0, fromPools: () => ({ address: at(105) }) };
    const scope = scopeOf(layoutOf(110, { [a]: 101 }), a, sources);
    return [scope.choose(at(100)), scope.standing(at(100)), scope.standing(at(101))];
  };
  const own = { [at(100)]: { mac: a } };
  expect(choose(ledgerOf({ ...own, [at(101)]: { mac: b } }))).toEqual([{ address: at(100) }, "own", "taken"]);
  expect(choose(ledgerOf(own))).toEqual([{ address: at(101) }, "withdrawn", "own"]);
});

test("of two Subnets on one interface, the one that knows the client answers", () => {
  const plan = new AddressPlan([subnet(110), subnet(110, { [a]: 50 }, 1)]);
  const ledger = ledgerOf({ [at(100, 1)]: { mac: b } });
  const ask = {
    kind: "discover",
    address: "0.0.0.0",
    network: undefined,
    serverId: "",
    isForAnotherServer: false,
  } as const;
  const names = [a, b, c].map((mac) => subnetFor(plan, [at(1), at(1, 1)], mac, ask, ledger)?.name);
  expect(names).toEqual(["net-1", "net-1", "net-0"]);
});

test("a message that names no network is not served on an interface that is not chosen", () => {
  const from = { address: "127.0.0.1", port: 68, local: "127.0.0.1" };
  const links = [[], ["lo"], ["eth9"]].map((chosen) => new Links(chosen).addressesFor(from));
  expect(links).toEqual([["127.0.0.1"], ["127.0.0.1"], []]);
});
