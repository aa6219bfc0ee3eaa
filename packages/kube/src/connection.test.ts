import { writeFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { eventually } from "@ingot/local-cluster";
import type { Client } from "./client.ts";
import { Election, type Term } from "./election.ts";
import { leases, microTime, namespaces } from "./kinds.ts";
import { useBench } from "./testing/bench.ts";
import { refuse } from "./testing/fault-proxy.ts";
import { configMaps } from "./testing/kinds.ts";
import { ManualClock } from "./testing/manual-clock.ts";

const bench = useBench();
const read = (client = bench.client) => client.get(namespaces, "default");
const found = { metadata: { name: "default" } };
const lease = () => ({ name: "leader", namespace: bench.namespace });

describe("requests", () => {
  test("are under way 32 at a time, and a Lease waits for none of them", async () => {
    const held = [];
    bench.proxy.fault = (request, response) => !request.url.includes("leases") && held.push(response) > 0;
    const reads = Promise.all(Array.from({ length: 40 }, () => read()));
    await eventually(() => expect(held).toHaveLength(32));
    expect(await bench.client.get(leases, lease())).toBeUndefined();
    expect(held).toHaveLength(32);

    bench.proxy.fault = undefined;
    for (const response of held) refuse(response, 404);
    expect((await reads).filter(Boolean)).toHaveLength(8);
  });

  test("share one connection, and name the service", async () => {
    const agents = new Set();
    bench.proxy.fault = (request) => (agents.add(request.headers["user-agent"]), false);
    for (let i = 0; i < 25; i++) {
      await read();
      await bench.client.get(namespaces, "missing");
    }
    expect([bench.proxy.requests.length, bench.proxy.connections, [...agents]]).toEqual([50, 1, ["ingot-test"]]);
  });

  test("pick up a rotated token without failing", async () => {
    await read();
    await bench.proxy.rotate("token");
    expect(await read()).toMatchObject(found);
  });

  test("pick up a rotated certificate authority", async () => {
    await read();
    await bench.proxy.rotate("certificate");
    expect(await read().catch(() => read())).toMatchObject(found);
  });

  test("refuse a server that the kubeconfig does not vouch for", async () => {
    await bench.proxy.rotate("certificate");
    writeFileSync(bench.proxy.kubeconfig, "");
    await expect(read()).rejects.toMatchObject({
      reason: "Unreachable",
      message: expect.stringContaining("certificate"),
    });
    expect(bench.proxy.requests).toEqual([]);
  });

  test("time out", async () => {
    bench.proxy.fault = () => true;
    await expect(read(await bench.connect({ timeoutMs: 50 }))).rejects.toMatchObject({ code: 0, reason: "Timeout" });
  });

  test("for a page that timed out are made again with half the size, three times at most", async () => {
    const selection = { namespace: bench.namespace, pageSize: 8 };
    for (const name of "abcdefghijkl") await bench.other.create(configMaps, { metadata: { ...lease(), name } });
    const client = await bench.connect({ timeoutMs: 2000 });
    const sizes = () => bench.proxy.requests.splice(0).map((request) => /limit=(\d+)/.exec(request)[1]);

    bench.proxy.fault = ({ url }) => /limit=8&continue=/.test(url);
    expect((await client.list(configMaps, selection)).map(({ metadata }) => metadata.name).join("")).toBe(
      "abcdefghijkl",
    );
    expect(sizes()).toEqual(["8", "8", "4"]);

    bench.proxy.fault = ({ url }) => url.includes("continue=");
    await expect(client.list(configMaps, selection)).rejects.toMatchObject({ reason: "Timeout" });
    expect(sizes()).toEqual(["8", "8", "4", "2", "1"]);
  });

  test("are repeated after a reset of a pooled connection only if they are reads", async () => {
    const resetOnce = () => {
      bench.proxy.fault = (request) => ((bench.proxy.fault = undefined), request.socket.destroy(), true);
    };
    await read();
    resetOnce();
    expect(await read()).toMatchObject(found);
    resetOnce();
    await expect(bench.client.create(leases, { metadata: lease() })).rejects.toMatchObject({ reason: "Unreachable" });
    expect(bench.proxy.requests.map((request) => request.split(" ")[0])).toEqual(["GET", "GET", "GET", "POST"]);
  });

  test("are repeated after a 429, five times at most", async () => {
    const headers = { "retry-after": "0.001" };
    bench.proxy.fault = (_, response) => bench.proxy.requests.length < 8 && refuse(response, 429, headers);
    await expect(read()).rejects.toMatchObject({ code: 429 });
    expect(bench.proxy.requests).toHaveLength(5);
    expect(await read()).toMatchObject(found);
  });

  test("all wait out a Retry-After, except those for Leases", async () => {
    const codes: number[] = [];
    const client = await bench.connect({ onRequest: (_method, _resource, code) => codes.push(code) });
    bench.proxy.fault = (request, response) =>
      !request.url!.includes("leases") && refuse(response, 429, { "retry-after": "30" });
    const waiting = [read(client).catch((error) => error.message)];
    await eventually(() => expect(codes).toEqual([429]));
    await client.create(leases, { metadata: lease() });
    waiting.push(read(client).catch((error) => error.message));
    await client.get(leases, lease());
    expect(codes).toEqual([429, 201, 200]);
    await client.close();
    expect(await Promise.all(waiting)).toEqual(Array(2).fill("The Kubernetes client is closed."));
  });

  test("a broken kubeconfig is named but not quoted", async () => {
    writeFileSync(bench.proxy.kubeconfig, "users:\n- token: hunter2\n  - oops: [");
    const { message } = await bench.connect().catch((error) => error);
    expect(message).toContain(`Cannot use the kubeconfig ${bench.proxy.kubeconfig}`);
    expect(message).not.toContain("hunter2");
  });
});

describe("election", () => {
  const stored = async () => (await bench.other.get(leases, lease()))?.spec;

  /** Each replica has a clock of its own, as on separate hosts. */
  function replica(identity: string, client: Client = bench.other) {
    const clock = new ManualClock();
    const self = {
      clock,
      term: undefined as Term | undefined,
      /** Waits until it has won, or is pausing before its next look. */
      settled: () => eventually(() => expect(self.term !== undefined || clock.waits.join() === "1000").toBe(true)),
      async wait(seconds: number) {
        for (let i = 0; i < seconds; i++) {
          await self.settled();
          await clock.advance(1000);
        }
        await self.settled();
      },
    };
    void new Election(client, { lease: lease(), identity, clock })
      .win(new AbortController().signal)
      .then((term) => (self.term = term));
    return self;
  }

  async function leader() {
    const self = replica("leader", bench.client);
    await self.settled();
    const renew = async () => {
      await self.clock.advance(2000);
      await eventually(() => expect(self.clock.waits).toEqual([2000, 8000]));
    };
    return { clock: self.clock, term: self.term!, renew };
  }

  test("exactly one of several starters wins", async () => {
    const replicas = [..."abcde"].map((identity) => replica(identity));
    for (const each of replicas) await each.settled();
    expect(replicas.filter(({ term }) => term)).toHaveLength(1);
  });

  test("a standby waits while the leader renews, and takes over ten seconds after it last saw that", async () => {
    const { renew, term } = await leader();
    const standby = replica("standby");
    for (let i = 0; i < 6; i++) {
      await standby.wait(2);
      await renew();
    }
    await standby.wait(10);
    expect([standby.term, term.signal.aborted]).toEqual([undefined, false]);
    await standby.wait(1);
    expect(await stored()).toMatchObject({ holderIdentity: "standby", leaseTransitions: 1 });
  });

  test.each([
    ["past", 0],
    ["future", Date.UTC(2200, 0)],
  ])("a renewal time far in the %s makes no difference", async (_, time) => {
    const spec = { holderIdentity: "skewed", leaseDurationSeconds: 3, renewTime: microTime(new Date(time)) };
    await bench.other.create(leases, { metadata: lease(), spec });
    const standby = replica("standby");
    await standby.wait(2);
    expect(standby.term).toBeUndefined();
    await standby.wait(1);
    expect(standby.term).toBeDefined();
  });

  test("a leader whose renewals go unanswered stops after eight seconds", async () => {
    const { clock, term } = await leader();
    bench.proxy.fault = () => true;
    await clock.advance(7999);
    expect(term.signal.aborted).toBe(false);
    await clock.advance(1);
    expect(term.signal.reason.message).toContain("could not be renewed");
  });

  test("a leader outlasts a failed renewal", async () => {
    const { clock, term } = await leader();
    bench.proxy.fault = (_, response) => ((bench.proxy.fault = undefined), refuse(response, 500));
    await clock.advance(2000);
    await eventually(() => expect(clock.waits).toEqual([500, 6000]));
    await clock.advance(500);
    await eventually(() => expect(clock.waits).toEqual([2000, 8000]));
    expect(term.signal.aborted).toBe(false);
  });

  test("a leader whose Lease is taken stops at its next renewal, and does not free it", async () => {
    const { clock, term } = await leader();
    await bench.other.patch(leases, lease(), { spec: { holderIdentity: "usurper" } });
    await clock.advance(2000);
    await eventually(() => expect(term.signal.aborted).toBe(true));
    await term.resign();
    expect(await stored()).toMatchObject({ holderIdentity: "usurper" });
  });

  test("deleting the Lease does not let a standby start early", async () => {
    await leader();
    const standby = replica("standby");
    await standby.settled();
    await bench.other.delete(leases, lease());
    await standby.wait(9);
    expect(standby.term).toBeUndefined();
    await standby.wait(1);
    expect(standby.term).toBeDefined();
  });

  test("resigning hands over at the standby's next look", async () => {
    const { term } = await leader();
    const standby = replica("standby");
    await standby.settled();
    await term.resign();
    await standby.wait(1);
    expect([term.signal.aborted, (await stored())?.holderIdentity]).toEqual([true, "standby"]);
  });
});
