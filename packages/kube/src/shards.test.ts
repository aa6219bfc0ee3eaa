import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { eventually } from "@ingot/local-cluster";
import type { Client } from "./client.ts";
import { leases } from "./kinds.ts";
import { ownerOf } from "./rendezvous.ts";
import { Shards } from "./shards.ts";
import { useBench } from "./testing/bench.ts";
import { refuse } from "./testing/fault-proxy.ts";
import { ManualClock } from "./testing/manual-clock.ts";

const bench = useBench();
const keys = Array.from({ length: 100 }, (_, index) => `key-${index}`);
const stored = () => bench.other.list(leases, { namespace: bench.namespace });

/** Each replica has a clock of its own, as on separate hosts. */
async function replica(seat: string, client: Client = bench.other) {
  const clock = new ManualClock();
  let rested = Promise.withResolvers();
  let frozenMs = 0;
  const after = (ms: number, callback: () => void) => {
    if (ms === 1000) rested.resolve(undefined);
    return clock.after(ms, callback);
  };
  const options = { namespace: bench.namespace, group: "g", seat, clock: { now: () => clock.now() + frozenMs, after } };
  const shards = new Shards(client, options);
  shards.start();
  await rested.promise;
  return {
    shards,
    owned: () => keys.filter((key) => shards.owns(key)),
    /** Time passes, and no timer has fired yet. */
    freeze: (ms: number) => (frozenMs += ms),
    async wait(seconds: number) {
      for (let i = 0; i < seconds; i++) {
        rested = Promise.withResolvers();
        await clock.advance(1000);
        await rested.promise;
      }
    },
  };
}

type Replica = Awaited<ReturnType<typeof replica>>;

/** Lets time pass for all, and checks after every round that no key has two owners. */
async function together(seconds: number, ...replicas: Replica[]): Promise<number[]> {
  for (let i = 0; i < seconds; i++) {
    for (const each of replicas) {
      await each.wait(1);
      const owned = replicas.flatMap((other) => other.owned());
      expect(owned).toHaveLength(new Set(owned).size);
    }
  }
  return replicas.map((each) => each.owned().length);
}

const sum = (counts: number[]) => counts.reduce((a, b) => a + b);

test("a member that joins takes keys, and moves no other", () => {
  const names = fc.uniqueArray(fc.string(), { minLength: 2 });
  const property = fc.property(names, fc.string(), ([joiner, ...members], key) => {
    expect([joiner, ownerOf(key, members)]).toContain(ownerOf(key, [...members.toReversed(), joiner]));
  });
  fc.assert(property, { seed: 1 });
});

test("a lone replica owns everything at once, three share it, and one that stops hands back at once", async () => {
  const a = await replica("a");
  expect(a.owned()).toEqual(keys);
  const [b, c] = await Promise.all([replica("b"), replica("c")]);
  expect([b.owned(), c.owned()]).toEqual([[], []]);
  const counts = await together(2, a, b, c);
  expect([sum(counts), Math.min(...counts) > 20]).toEqual([100, true]);

  await c.shards.stop();
  expect([c.owned(), (await stored()).length]).toEqual([[], 2]);
  expect(sum(await together(2, a, b))).toBe(100);
});

test("a key moves only once its work has ended, which is asked for after ten seconds", async () => {
  const a = await replica("a");
  const holds = keys.map((key) => a.shards.hold(key)!);
  const b = await replica("b");
  const [kept, taken] = await together(10, a, b);
  expect([kept < 100, taken, holds.some(({ signal }) => signal.aborted)]).toEqual([true, 0, false]);

  expect(await together(2, a, b)).toEqual([kept, 0]);
  const interrupted = holds.filter(({ signal }) => signal.aborted);
  expect(interrupted).toHaveLength(100 - kept);
  for (const hold of interrupted) hold[Symbol.dispose]();
  expect(await together(1, a, b)).toEqual([kept, 100 - kept]);
});

test("a replica that cannot renew lets go before the other takes over, and comes back", async () => {
  const [a, b] = [await replica("a", bench.client), await replica("b")];
  const [, share] = await together(3, a, b);
  const { signal } = a.shards.hold(a.owned()[0])!;
  bench.proxy.fault = (_, response) => refuse(response, 500);
  expect([await together(8, a, b), signal.aborted]).toEqual([[0, share], true]);
  expect([await together(3, a, b), (await stored()).length]).toEqual([[0, 100], 1]);

  bench.proxy.fault = undefined;
  expect(await together(3, a, b)).toEqual([100 - share, share]);
});

test("a replica that was frozen owns nothing, even before its timers have fired", async () => {
  const a = await replica("a");
  const { signal } = a.shards.hold(keys[0])!;
  a.freeze(8000);
  expect([a.owned(), signal.aborted]).toEqual([[], true]);
});

test("a replica takes over its seat at once, and one that is still alive there moves", async () => {
  const [earlier, later] = [await replica("a"), await replica("a")];
  expect(later.owned()).toEqual(keys);
  const counts = await together(3, earlier, later);
  expect([sum(counts), counts.includes(0)]).toEqual([100, false]);
  await eventually(async () => expect(await stored()).toHaveLength(2));
});

test("a hold follows its caller's signal until it is disposed of", async () => {
  const a = await replica("a");
  await a.wait(1);
  const interrupt = new AbortController();
  const [open, ended] = keys.slice(0, 2).map((key) => a.shards.hold(key, interrupt.signal)!);
  ended[Symbol.dispose]();
  interrupt.abort("stopping");
  const late = a.shards.hold(keys[2], interrupt.signal)!;
  expect([open, ended, late].map(({ signal }): unknown => signal.reason)).toEqual(["stopping", undefined, "stopping"]);
  await a.shards.stop();
});
