import { beforeAll, describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { setConditions } from "./conditions.ts";
import { isAlreadyExists, isConflict, isNotFound } from "./errors.ts";
import { fenced } from "./fence.ts";
import { events, secretData, secrets, secretText } from "./kinds.ts";
import { Recorder } from "./recorder.ts";
import { useBench } from "./testing/bench.ts";
import { refuse } from "./testing/fault-proxy.ts";
import { configMaps, widgetCrd, widgets, type Widget } from "./testing/kinds.ts";

const bench = useBench();
beforeAll(() => bench.cluster.applyCrds([widgetCrd]));

let made = 0;
const widget = (metadata = {}, rest: object = { spec: { size: 1 } }) =>
  bench.other.create(widgets, { metadata: { name: `w${++made}`, ...metadata }, ...rest });
const failure = (request: Promise<unknown>) => request.then(() => "it succeeded").catch((error) => error);
const conflict = { name: "ApiError", code: 409, reason: "Conflict" };
const writes = () => bench.proxy.requests.filter((request) => !request.startsWith("GET"));

async function replace(old: Widget): Promise<Widget> {
  await bench.other.delete(widgets, old);
  return widget({ name: old.metadata.name });
}

describe("reading and creating", () => {
  test("objects are plain JSON without managedFields, written under the service's name", async () => {
    const { client, namespace, cluster } = bench;
    const created = await client.create(configMaps, { metadata: { name: "a", namespace }, data: { k: "v" } });
    expect(Object.keys(created.metadata)).not.toContain("managedFields");
    expect(await client.get(configMaps, `${namespace}/a`)).toEqual(created);
    expect(await client.list(configMaps, { namespace })).toEqual([created]);
    const manager = "-o=jsonpath={.metadata.managedFields[0].manager}";
    expect(await cluster.run(["get", "cm", "a", "-n", namespace, manager])).toBe("ingot-test");
    expect(isAlreadyExists(await failure(client.create(configMaps, { metadata: { name: "a", namespace } })))).toBe(
      true,
    );
  });

  test("a list follows every page and applies its selectors", async () => {
    const { client, namespace, proxy } = bench;
    for (const name of "abcdefg") {
      await bench.other.create(configMaps, {
        metadata: { name, namespace, labels: { vowel: `${"ae".includes(name)}` } },
      });
    }
    const selection = { namespace, labelSelector: "vowel=false", fieldSelector: "metadata.name!=c" };
    const listed = await client.list(configMaps, { ...selection, pageSize: 2 });
    expect(listed.map(({ metadata }) => metadata.name)).toEqual(["b", "d", "f", "g"]);
    expect(proxy.requests.length).toBeGreaterThan(1);
  });

  test("what is missing is undefined to get, and not found to patch", async () => {
    expect(await bench.client.get(widgets, "missing")).toBeUndefined();
    expect(isNotFound(await failure(bench.client.patch(widgets, "missing", {})))).toBe(true);
  });

  test.each(["", ".", "..", "w1/status", "%2e"])("the name %j reaches no other path", async (name) => {
    expect(await bench.client.get(widgets, name)).toBeUndefined();
    await bench.client.delete(widgets, name);
    expect(bench.proxy.requests).toEqual([]);
  });

  test("apply creates, drops the fields it stops naming, and takes over others' only by force", async () => {
    const { client, other } = bench;
    const metadata = { name: "applied" };
    await client.apply(widgets, { metadata, spec: { size: 1, colour: "red" } });
    await other.patch(widgets, "applied", { spec: { size: 2 } });
    await expect(client.apply(widgets, { metadata, spec: { size: 3 } }, { force: false })).rejects.toMatchObject(
      conflict,
    );
    expect((await client.apply(widgets, { metadata, spec: { size: 3 } })).spec).toEqual({ size: 3 });
  });

  test("a Secret's data round-trips, and is kept out of errors that would quote it", async () => {
    const { client, namespace } = bench;
    const data = secretData({ password: "hunter2" });
    const secret = await client.create(secrets, { metadata: { name: "s", namespace }, data });
    expect([secretText(secret, "password"), secretText(secret, "toString")]).toEqual(["hunter2", undefined]);

    const notBase64 = { data: { other: "hunter2!" } };
    const { message } = await failure(client.patch(secrets, secret, notBase64));
    expect(message).toBe(`Cannot patch secrets ${namespace}/s: 422 Invalid (patch)`);
  });
});

describe("a write given an object spares its namesake", () => {
  test.each<[string, (old: Widget) => Promise<unknown>]>([
    ["patch", (old) => bench.client.patch(widgets, old, { spec: { size: 9 } })],
    ["patchStatus", (old) => bench.client.patchStatus(widgets, old, { phase: "x" })],
    ["patchStatus ifUnchanged", (old) => bench.client.patchStatus(widgets, old, { phase: "x" }, { ifUnchanged: true })],
    ["updateStatus", (old) => bench.client.updateStatus(widgets, old, { phase: "x" })],
    ["swap", (old) => bench.client.swap(widgets, old, { annotations: { a: "b" } })],
    ["addFinalizer", (old) => bench.client.addFinalizer(widgets, old, "ingot.dev/x")],
  ])("%s", async (_, write) => {
    const old = await widget();
    const namesake = await replace(old);
    await expect(write(old)).rejects.toMatchObject(conflict);
    expect(await bench.other.get(widgets, old)).toEqual(namesake);
  });

  test("delete", async () => {
    const old = await widget();
    const namesake = await replace(old);
    await bench.client.delete(widgets, old);
    expect(await bench.other.get(widgets, old)).toEqual(namesake);
    await bench.client.delete(widgets, namesake);
    await bench.client.delete(widgets, namesake);
    expect(await bench.other.get(widgets, old)).toBeUndefined();
  });
});

describe("patches", () => {
  test("merge, delete by null, and ignore other changes unless told not to", async () => {
    const seen = await widget({}, { spec: { size: 1, colour: "red" } });
    await bench.other.patch(widgets, seen, { spec: { size: 2 } });
    const patch = { spec: { colour: null } };
    await expect(bench.client.patch(widgets, seen, patch, { ifUnchanged: true })).rejects.toMatchObject(conflict);
    await expect(bench.client.delete(widgets, seen, { ifUnchanged: true })).rejects.toMatchObject(conflict);
    expect((await bench.client.patch(widgets, seen, patch)).spec).toEqual({ size: 2 });
  });

  test("patchStatus merges with what another service wrote since the object was read", async () => {
    const seen = await widget();
    await bench.other.patchStatus(widgets, seen, {
      power: "on",
      disks: { "dev/a": { state: "x" }, b: { state: "x" } },
    });
    const patch = { phase: "Wiping", disks: { "dev/a": null, "c~": { state: "y" }, absent: null } };
    expect((await bench.client.patchStatus(widgets, seen, patch)).status).toEqual({
      phase: "Wiping",
      power: "on",
      disks: { b: { state: "x" }, "c~": { state: "y" } },
    });
  });

  test("updateStatus writes only differences, and nothing if there are none", async () => {
    const seen = await bench.other.patchStatus(widgets, await widget(), { power: "on", disks: { a: {}, b: {} } });
    await bench.client.updateStatus(widgets, seen, { phase: undefined, disks: { b: { state: undefined }, a: {} } });
    expect(bench.proxy.requests).toEqual([]);

    await bench.other.patchStatus(widgets, seen, { power: "off" });
    const now = await bench.client.updateStatus(widgets, seen, { power: "on", phase: "x", disks: { a: {} } });
    expect(now.status).toEqual({ power: "off", phase: "x", disks: { a: {} } });
    expect((await bench.client.updateStatus(widgets, now, { disks: null })).status).toEqual({
      power: "off",
      phase: "x",
    });
  });

  test("two writers of conditions never undo each other", async () => {
    const add = (object: Widget, type: string) =>
      bench.client.updateStatus(widgets, object, {
        conditions: setConditions(object.status?.conditions, [{ type, status: "True", message: "<a> & b" }]),
      });
    const blank = await widget();
    const first = await add(blank, "A");
    await expect(add(blank, "B")).rejects.toMatchObject(conflict);
    const second = await add(first, "B");
    await expect(add(first, "C")).rejects.toMatchObject(conflict);
    expect((await add(second, "C")).status?.conditions?.map(({ type }) => type)).toEqual(["A", "B", "C"]);
  });

  test("finalizers keep others' entries, and removing the last one lets the object go", async () => {
    const { client, other } = bench;
    const bare = await widget();
    const theirs = await other.addFinalizer(widgets, bare, "ingot.dev/theirs");
    await expect(client.addFinalizer(widgets, bare, "ingot.dev/ours")).rejects.toMatchObject(conflict);
    const both = await client.addFinalizer(widgets, theirs, "ingot.dev/ours");
    expect(await client.addFinalizer(widgets, both, "ingot.dev/ours")).toBe(both);

    await other.delete(widgets, both);
    await other.removeFinalizer(widgets, both, "ingot.dev/theirs");
    const last = (await other.get(widgets, both))!;
    expect(last.metadata.finalizers).toEqual(["ingot.dev/ours"]);
    await client.removeFinalizer(widgets, last, "ingot.dev/ours");
    await client.removeFinalizer(widgets, last, "ingot.dev/ours");
    expect(await other.get(widgets, both)).toBeUndefined();
  });

  test("behind a fence that has fired, writes fail unsent and reads go on", async () => {
    const seen = await widget();
    await fenced(AbortSignal.abort(new Error("deposed")), async () => {
      expect(await bench.client.get(widgets, seen)).toEqual(seen);
      await expect(bench.client.patch(widgets, seen, { spec: { size: 2 } })).rejects.toThrow("deposed");
    });
    expect(writes()).toEqual([]);
  });
});

describe("swap", () => {
  test("is not disturbed by status, labels or finalizers that it leaves alone", async () => {
    const seen = await widget({ annotations: { keep: "1", drop: "1" } }, { spec: { size: 1, colour: "red" } });
    await bench.other.patchStatus(widgets, seen, { power: "on" });
    await bench.other.patch(widgets, seen, { metadata: { labels: { a: "b" }, finalizers: ["ingot.dev/x"] } });
    const change = { annotations: { drop: null, "ingot.dev/new": "2" }, spec: { size: 2, colour: null } };
    const { metadata, spec } = await bench.client.swap(widgets, seen, change);
    expect([metadata.annotations, spec]).toEqual([{ keep: "1", "ingot.dev/new": "2" }, { size: 2 }]);
  });

  test("copes with absent annotations, finalizers and spec, and with emptying them", async () => {
    const change = { annotations: { a: "1" }, finalizers: ["ingot.dev/x"], spec: { size: 1 } };
    const filled = await bench.client.swap(widgets, await widget({}, {}), change);
    expect(filled).toMatchObject({
      metadata: { annotations: { a: "1" }, finalizers: ["ingot.dev/x"] },
      spec: { size: 1 },
    });
    const emptied = await bench.client.swap(widgets, filled, { annotations: { a: null }, finalizers: [] });
    expect([emptied.metadata.annotations, emptied.metadata.finalizers]).toEqual([undefined, undefined]);
    expect(await bench.client.swap(widgets, emptied, change)).toMatchObject({ metadata: { annotations: { a: "1" } } });
  });

  test.each([
    ["a first annotation", {}, { metadata: { annotations: { b: "1" } } }],
    ["another annotation", { annotations: { a: "1" } }, { metadata: { annotations: { b: "1" } } }],
    ["a changed annotation", { annotations: { a: "1" } }, { metadata: { annotations: { a: "2" } } }],
    ["the last annotation gone", { annotations: { a: "1" } }, { metadata: { annotations: null } }],
    ["a changed spec", {}, { spec: { size: 2 } }],
    ["a first finalizer", {}, { metadata: { finalizers: ["ingot.dev/y"] } }],
  ])("conflicts with %s", async (_, metadata, rival) => {
    const seen = await widget(metadata);
    const after = await bench.other.patch(widgets, seen, rival);
    const change = { annotations: { mine: "1" }, finalizers: ["ingot.dev/x"] };
    await expect(bench.client.swap(widgets, seen, change)).rejects.toMatchObject(conflict);
    expect(await bench.other.get(widgets, seen)).toEqual(after);
  });

  test("conflicts with the start of a deletion", async () => {
    const seen = await widget({ finalizers: ["ingot.dev/x"] });
    await bench.other.delete(widgets, seen);
    await expect(bench.client.swap(widgets, seen, { annotations: { a: "1" } })).rejects.toMatchObject(conflict);
  });

  test("has exactly one winner among racers", async () => {
    const seen = await widget();
    const racers = [..."abcdefghij"].map((owner) => bench.client.swap(widgets, seen, { annotations: { owner } }));
    expect((await Promise.all(racers.map(failure))).filter((result) => !isConflict(result))).toEqual(["it succeeded"]);
  });

  test("reports an invalid value as that, not as a conflict", async () => {
    const error = await failure(bench.client.swap(widgets, await widget(), { spec: { size: -1 } }));
    expect(error).toMatchObject({ code: 422, reason: "Invalid", message: expect.stringContaining("spec.size") });
  });

  test("compares annotations that hold any text", async () => {
    let seen = await widget();
    const awkward = String.fromCharCode(...Array(160).keys()) + "\u2028\u2029\ufffd😀";
    const roundTrip = async (text: string) => {
      seen = await bench.client.swap(widgets, seen, { annotations: { text } });
      seen = await bench.client.swap(widgets, seen, { annotations: { again: text } });
      expect(seen.metadata.annotations).toEqual({ text, again: text });
    };
    await fc.assert(fc.asyncProperty(fc.string({ unit: "binary" }), roundTrip), {
      seed: 1,
      numRuns: 15,
      examples: [[awkward]],
    });
  });
});

describe("the Event recorder", () => {
  const eventsOf = (object: Widget) =>
    bench.other.list(events, { fieldSelector: `involvedObject.uid=${object.metadata.uid}` });

  test("folds repeats into one Event, which kubectl describe shows for a cluster-scoped object", async () => {
    const [recorder, object] = [new Recorder(bench.client), await widget()];
    for (let i = 0; i < 3; i++) recorder.warning(object, "Stuck", "Check the cable.");
    await recorder.flush();
    expect(await eventsOf(object)).toMatchObject([{ type: "Warning", reason: "Stuck", count: 3 }]);
    expect(await bench.cluster.run(["describe", "widget", object.metadata.name])).toMatch(/Stuck.*x3.*Check the cable/);
  });

  test("limits each object, and not one because of another", async () => {
    const [recorder, noisy, quiet] = [new Recorder(bench.client), await widget(), await widget()];
    for (let i = 0; i < 100; i++) recorder.normal(noisy, "Step", `step ${i}`);
    recorder.normal(quiet, "Step", "x".repeat(5000));
    await recorder.flush();
    expect(await eventsOf(noisy)).toHaveLength(20);
    expect((await eventsOf(quiet)).map(({ message }) => message.length)).toEqual([1024]);
  });

  test("outlives a failed write and an expired Event", async () => {
    const [recorder, object] = [new Recorder(bench.client), await widget()];
    const record = () => (recorder.normal(object, "Step", "again"), recorder.flush());
    bench.proxy.fault = (_, response) => refuse(response, 500);
    await record();
    expect(bench.logs).toEqual([expect.stringContaining("Cannot record an Event")]);

    bench.proxy.fault = undefined;
    await record();
    await bench.other.delete(events, (await eventsOf(object))[0]!);
    await record();
    expect(await eventsOf(object)).toMatchObject([{ count: 3 }]);
  });
});
