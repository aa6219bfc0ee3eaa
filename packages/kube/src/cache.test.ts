import { describe, expect, test } from "@jest/globals";
import { eventually } from "@ingot/local-cluster";
import type { CacheOptions } from "./cache.ts";
import { matcher } from "./selectors.ts";
import { useBench } from "./testing/bench.ts";
import { refuse } from "./testing/fault-proxy.ts";
import { configMaps, widgetCrd, widgets, type ConfigMap } from "./testing/kinds.ts";
import { ManualClock } from "./testing/manual-clock.ts";

const bench = useBench();

const at = (name: string) => ({ name, namespace: bench.namespace });
const put = (name: string, value = "1", labels = {}) =>
  bench.other.apply(configMaps, { metadata: { ...at(name), labels }, data: { value } });
const names = (objects: ConfigMap[]) => objects.map(({ metadata }) => metadata.name).sort();
const lists = () => bench.proxy.requests.filter((request) => /limit=(?!1\b)/.test(request));
const openWatch = () => eventually(() => (expect(bench.proxy.watches.size).toBe(1), [...bench.proxy.watches][0]!));

async function started(options: CacheOptions<ConfigMap, "letter"> = {}) {
  const cache = bench.client.cache(configMaps, { namespace: bench.namespace, watchSeconds: 300, ...options });
  const changes: string[] = [];
  cache.onChange((now, before) => {
    changes.push(`${(now ?? before)!.metadata.name} ${before?.data?.value ?? "-"}>${now?.data?.value ?? "-"}`);
  });
  await cache.start();
  return { cache, changes, watch: await openWatch() };
}

test("it lists in pages, then follows changes and keeps its indexes", async () => {
  for (const name of "abc") await put(name, "xy");
  const { cache, changes } = await started({ pageSize: 2, indexes: { letter: ({ data }) => [...data!.value!] } });
  expect([cache.synced, cache.stale, cache.size, lists().length]).toEqual([true, false, 3, 2]);

  await put("a", "yz");
  await bench.other.delete(configMaps, at("b"));
  await eventually(() => expect(changes).toEqual(["a ->xy", "b ->xy", "c ->xy", "a xy>yz", "b xy>-"]));
  expect([..."xyz"].map((letter) => names(cache.byIndex("letter", letter)))).toEqual([["c"], ["a", "c"], ["a"]]);
  expect(cache.get("a")).toEqual(await bench.other.get(configMaps, at("a")));
});

test("a handler or an index that throws harms nothing else", async () => {
  const fail = () => {
    throw new Error("bug");
  };
  const { cache } = await started({ indexes: { letter: fail } });
  let later = 0;
  cache.onChange(fail);
  cache.onChange(() => later++);
  await put("a");
  await put("b");
  await eventually(() => expect([later, cache.size, lists().length]).toEqual([2, 2, 1]));
  expect(bench.logs.join()).toMatch(/Cannot index an object.*A change handler failed/);
});

test("a watch that ends on time is resumed, with bookmarks, and needs no new list", async () => {
  const { changes } = await started({ watchSeconds: 1, clock: new ManualClock() });
  const { metadata } = await put("a");
  const resumedFrom = () => Number(/resourceVersion=(\d+)/.exec(bench.proxy.requests.at(-1)!)?.[1]);
  await eventually(() => expect(resumedFrom()).toBeGreaterThanOrEqual(Number(metadata.resourceVersion)));
  expect(bench.proxy.requests.at(-1)).toContain("allowWatchBookmarks=true");
  expect([changes, lists().length]).toEqual([["a ->1"], 1]);
});

describe("it catches up, deletions and namesakes included, after", () => {
  const gone = JSON.stringify({ type: "ERROR", object: { kind: "Status", code: 410, reason: "Expired" } });

  test.each<[string, (response: import("node:http").ServerResponse) => unknown, number[], number]>([
    ["410 Gone", (response) => response.end(`${gone}\n`), [], 2],
    ["a reset, with no new list", (response) => response.destroy(), [], 1],
    ["garbage, with no new list", (response) => response.write("<html>\n"), [], 1],
    ["a run of errors", (response) => response.destroy(), [500, 503, 410], 2],
  ])("%s", async (_, breakWatch, codes, listed) => {
    for (const name of ["changed", "deleted", "replaced", "same"]) await put(name);
    const { changes, watch } = await started();
    changes.length = 0;
    watch.freeze();
    await put("changed", "2");
    await bench.other.delete(configMaps, at("deleted"));
    await bench.other.delete(configMaps, at("replaced"));
    await put("replaced", "2");

    bench.proxy.fault = (_, response) => codes.length > 0 && refuse(response, codes.shift()!);
    breakWatch(watch.response);
    await eventually(() => expect(changes).toEqual(["changed 1>2", "deleted 1>-", "replaced 1>-", "replaced ->2"]));
    await put("later");
    await eventually(() => expect(changes.at(-1)).toBe("later ->1"));
    expect(lists()).toHaveLength(listed);
  });
});

describe("it lists again rather than resume", () => {
  const isProbe = ({ url = "" }) => /limit=1\b/.test(url);
  const restored = JSON.stringify({ items: [], metadata: { resourceVersion: "1" } });

  test.each<[string, number, typeof bench.proxy.fault]>([
    ["after a minute with no news", 60_001, undefined],
    ["if versions have gone back", 0, (request, response) => isProbe(request) && Boolean(response.end(restored))],
    ["if resuming fails", 0, ({ url }, response) => /timeoutSeconds=1\b/.test(url!) && refuse(response, 500)],
  ])("%s", async (_, quietMs, fault) => {
    await put("same");
    const clock = new ManualClock();
    const { cache, changes, watch } = await started({ clock });
    const held = cache.get("same");
    watch.freeze();
    await put("missed");
    await clock.advance(quietMs);
    bench.proxy.fault = fault;
    watch.response.destroy();
    await eventually(async () => (await clock.advance(200), expect(changes).toEqual(["same ->1", "missed ->1"])));
    expect(lists()).toHaveLength(2);
    expect(cache.get("same")).toBe(held);
  });
});

test("it stays stale for as long as a resumed watch may have more to bring", async () => {
  const clock = new ManualClock();
  const { cache, changes, watch } = await started({ clock });
  watch.freeze();
  const first = await put("first");
  await put("second");
  const rounds = [];
  bench.proxy.fault = ({ url }, response) => /timeoutSeconds=1\b/.test(url!) && rounds.push(response) > 0;
  watch.response.destroy();
  await eventually(async () => (await clock.advance(rounds.length ? 0 : 200), expect(rounds).toHaveLength(1)));
  await clock.advance(5001);

  // A watch that ends within half a second counts as broken.
  rounds[0].setTimeout(600, () => rounds[0].end()).write(`${JSON.stringify({ type: "ADDED", object: first })}\n`);
  await eventually(() => expect(rounds).toHaveLength(2));
  expect([changes, cache.stale]).toEqual([["first ->1"], true]);
});

test("a silent watch makes it stale, and is replaced", async () => {
  const clock = new ManualClock();
  const { cache, watch } = await started({ clock });
  watch.freeze();
  await put("a");
  bench.proxy.fault = (_, response) => refuse(response, 503);
  await clock.advance(309_000);
  expect(cache.stale).toBe(false);
  await clock.advance(1001);
  expect([cache.stale, cache.size]).toEqual([true, 0]);

  bench.proxy.fault = undefined;
  await eventually(async () => (await clock.advance(5000), expect([cache.stale, cache.size]).toEqual([false, 1])));
  expect(bench.logs.join()).toContain("went silent");
});

test("it waits for a kind that is not installed yet, and says so", async () => {
  const cache = bench.client.cache(widgets);
  const filled = cache.start();
  await eventually(() => expect(bench.logs.join()).toContain("Install its CustomResourceDefinition"));
  expect([cache.ready(), cache.stale]).toEqual([false, true]);
  await bench.cluster.applyCrds([widgetCrd]);
  await filled;
  expect([cache.ready(), cache.stale]).toEqual([true, false]);
});

test("stopping it ends a start that is still waiting", async () => {
  bench.proxy.fault = () => true;
  const cache = bench.client.cache(configMaps);
  const filled = cache.start();
  await cache.stop();
  await expect(filled).rejects.toThrow("stopped before it was full");
});

describe("write-through", () => {
  test("shows the client's own writes at once, and late events neither rewind nor resurrect", async () => {
    const { client } = bench;
    const { cache, changes, watch } = await started();
    watch.freeze();
    const first = await client.create(configMaps, { metadata: at("a"), data: { value: "1" } });
    await client.patch(configMaps, first, { data: { value: "2" } });
    await client.delete(configMaps, first);
    expect(cache.get("a")).toBeUndefined();
    await client.create(configMaps, { metadata: at("a"), data: { value: "3" } });
    await client.create(configMaps, { metadata: at("b"), data: { value: "1" } });
    await client.delete(configMaps, at("b"));
    const own = ["a ->1", "a 1>2", "a 2>-", "a ->3", "b ->1", "b 1>-"];
    expect(changes).toEqual(own);

    watch.thaw();
    await put("marker");
    await eventually(() => expect(changes).toEqual([...own, "marker ->1"]));
  });

  test("takes in what uncached reads find, absence included", async () => {
    await put("a");
    await put("b");
    const { cache, watch } = await started();
    watch.freeze();
    await put("a", "2");
    await bench.other.delete(configMaps, at("b"));
    for (const name of "ab") await bench.client.get(configMaps, at(name));
    expect(cache.values().map(({ data }) => data)).toEqual([{ value: "2" }]);
  });

  test("does not take a 404 from something other than the API server as a deletion", async () => {
    await put("a");
    const { cache } = await started();
    bench.proxy.fault = (_, response) => refuse(response, 404);
    await bench.client.get(configMaps, at("a"));
    expect(cache.size).toBe(1);
  });

  test("keeps an object until its last finalizer goes", async () => {
    await bench.cluster.applyCrds([widgetCrd]);
    const cache = bench.client.cache(widgets, { watchSeconds: 300 });
    await cache.start();
    (await openWatch()).freeze();
    const held = await bench.client.create(widgets, { metadata: { name: "held", finalizers: ["ingot.dev/x"] } });
    await bench.client.delete(widgets, await bench.client.create(widgets, { metadata: { name: "plain" } }));
    await bench.client.delete(widgets, held);
    expect(cache.values()).toMatchObject([{ metadata: { name: "held", deletionTimestamp: expect.any(String) } }]);
    await bench.client.removeFinalizer(widgets, cache.get("held")!, "ingot.dev/x");
    expect(cache.size).toBe(0);
  });

  test("respects the cache's namespace and selectors", async () => {
    const { changes, watch } = await started({ labelSelector: "on" });
    watch.freeze();
    const create = (metadata: { name: string }) => bench.client.create(configMaps, { metadata, data: { value: "1" } });
    await create({ name: "elsewhere", ...{ namespace: "default", labels: { on: "" } } });
    await create(at("unlabelled"));
    const leaving = await create({ ...at("a"), ...{ labels: { on: "" } } });
    await bench.client.patch(configMaps, leaving, { metadata: { labels: null } });
    expect(changes).toEqual(["a ->1", "a 1>-"]);

    watch.thaw();
    await put("a", "2", { on: "" });
    await eventually(() => expect(changes).toEqual(["a ->1", "a 1>-", "a ->2"]));
  });

  test("judges selectors as the API server does", async () => {
    const objects = [await put("a"), await put("b", "1", { x: "" }), await put("c", "1", { x: "1", "a.b/y": "2" })];
    const labels = [
      "x",
      "!x",
      "x=",
      "x==1",
      "x!=1",
      "x in (1, 2)",
      "x notin (1,2),!a.b/y",
      "x, a.b/y = 2",
      "constructor",
    ];
    const fields = ["metadata.name=a", "metadata.name!=a,metadata.name==b", "metadata.name=a\\,b"];
    const selections = [
      ...labels.map((labelSelector) => ({ labelSelector })),
      ...fields.map((fieldSelector) => ({ fieldSelector })),
    ];
    for (const selection of selections) {
      const listed = await bench.other.list(configMaps, { namespace: bench.namespace, ...selection });
      expect([selection, names(objects.filter(matcher(selection)))]).toEqual([selection, names(listed)]);
    }
  });
});

test("it serves through an API server restart, stale after a grace, and then catches up", async () => {
  await put("a");
  const clock = new ManualClock();
  const { cache } = await started({ clock });
  await bench.cluster.stopApiServer();
  await eventually(() => expect(bench.logs.join()).toContain("cut off"));
  expect(cache.stale).toBe(false);
  await clock.advance(5001);
  expect([cache.stale, cache.ready(), cache.size]).toEqual([true, true, 1]);

  await bench.cluster.startApiServer();
  await eventually(() => put("b"));
  await eventually(async () => (await clock.advance(5000), expect([cache.stale, cache.size]).toEqual([false, 2])));
});
