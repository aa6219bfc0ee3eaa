import { readFile } from "node:fs/promises";
import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { eventually } from "@ingot/local-cluster";
import { connectForeign, KubeconfigError } from "./foreign.ts";
import { customResourceDefinitions, namespaces } from "./kinds.ts";
import { useBench } from "./testing/bench.ts";
import { widgetCrd, widgets } from "./testing/kinds.ts";

const bench = useBench();

test("an optional cache follows its kind as it comes, changes version and goes, and says so once each time", async () => {
  const cache = bench.client.cache(widgets, { optional: true, foreign: true, versions: ["v2", "v1"] });
  const changes: string[] = [];
  cache.onChange((now, before) => changes.push(`${now ? "+" : "-"}${(now ?? before)!.apiVersion}`));
  const complaints = () => bench.logs.filter((line) => line.startsWith("Going on without"));
  const becomes = (expected: object) =>
    eventually(() => {
      cache.lookAgain();
      expect({ synced: cache.synced, version: cache.kind.version, size: cache.size }).toMatchObject(expected);
    });

  await cache.start();
  expect([cache.ready(), cache.synced, cache.fault]).toEqual([true, false, expect.stringContaining("does not serve")]);
  await eventually(() => expect(bench.proxy.requests.length).toBeGreaterThan(6));
  expect(complaints()).toHaveLength(1);

  await bench.cluster.applyCrds([widgetCrd]);
  await bench.other.create(widgets, { metadata: { name: "w" } });
  await becomes({ synced: true, version: "v1", size: 1 });
  expect(cache.fault).toBeUndefined();

  const [v1] = widgetCrd.spec.versions;
  const serve = (...versions: object[]) =>
    bench.cluster.applyCrds([{ ...widgetCrd, spec: { ...widgetCrd.spec, versions } }]);
  await serve({ ...v1, served: false }, { ...v1, name: "v2", storage: false });
  await becomes({ synced: true, version: "v2", size: 1 });
  expect(changes).toEqual(["+test.ingot.dev/v1", "-test.ingot.dev/v1", "+test.ingot.dev/v2"]);

  // No event tells of objects that merely stop being served.
  await serve({ ...v1, served: false }, { ...v1, name: "v2", storage: false, served: false });
  await becomes({ synced: false, size: 0 });
  expect(cache.stale).toBe(true);
  await bench.other.delete(customResourceDefinitions, widgetCrd.metadata.name);
});

describe("a kubeconfig from a Secret", () => {
  const config = (cluster: object, user: object) =>
    JSON.stringify({
      "current-context": "c",
      contexts: [{ name: "c", context: { cluster: "c", user: "u" } }],
      clusters: [{ name: "c", cluster: { server: "https://127.0.0.1:1", ...cluster } }],
      users: [{ name: "u", user }],
    });
  const flattened = () => bench.cluster.run(["config", "view", "--raw", "--flatten"]);

  test("reaches its cluster, whose certificate it checks and whose answers it bounds", async () => {
    const attempt = async (kubeconfig: string, options = {}) => {
      const client = connectForeign(kubeconfig, { name: "test", ...options });
      return client.get(namespaces, "default").finally(() => client.close());
    };
    expect(await attempt(await flattened())).toMatchObject({ metadata: { name: "default" } });
    await expect(attempt(await flattened(), { maxAnswerLength: 100 })).rejects.toThrow("longer than 100 characters");
    const { users } = JSON.parse(await readFile(bench.cluster.kubeconfig, "utf8"));
    await expect(attempt(config({ server: bench.cluster.url }, users[0].user))).rejects.toThrow(/self.signed|verify/);
  });

  test.each([
    ["uses exec", config({}, { exec: { command: "true" } })],
    ["uses auth-provider", config({}, { "auth-provider": { name: "oidc" } })],
    ["uses tokenFile", config({}, { tokenFile: "token" })],
    ["uses client-key", config({}, { "client-key": "key.pem" })],
    ["uses client-certificate", config({}, { "client-certificate": "cert.pem" })],
    ["uses certificate-authority", config({ "certificate-authority": "ca.pem" }, {})],
    ["uses proxy-url", config({ "proxy-url": "http://127.0.0.1:1" }, {})],
    ["not an https URL", config({ server: "http://127.0.0.1:1" }, {})],
    ["not one word", config({}, { token: "a\nb" })],
    ["no current-context", config({}, {}).replace('"c"', '"d"')],
    ["is not YAML", "token: [hunter2"],
    ["larger than 256 KiB", " ".repeat(300_000)],
  ])("is refused: %s", (why, kubeconfig) => {
    expect(() => connectForeign(kubeconfig, { name: "test" })).toThrow(why);
  });

  test("damaged anywhere, it is accepted or refused without being quoted", () => {
    const whole = config({}, { token: "hunter2" });
    const place = fc.nat(whole.length);
    const property = fc.property(place, fc.nat(8), fc.string(), (at, cut, insert) => {
      try {
        void connectForeign(whole.slice(0, at) + insert + whole.slice(at + cut), { name: "test" }).close();
        return true;
      } catch (error) {
        return error instanceof KubeconfigError && !error.message.includes("hunter");
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
