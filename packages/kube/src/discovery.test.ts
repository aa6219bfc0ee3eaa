import { expect, test } from "@jest/globals";
import { eventually } from "@ingot/local-cluster";
import { configMaps } from "./kinds.ts";
import { useBench } from "./testing/bench.ts";

const bench = useBench();

test("the API server's kinds are found, without their subresources", async () => {
  expect(await bench.client.servedVersions()).toEqual(expect.arrayContaining(["v1", "apps/v1"]));
  const kinds = await bench.client.servedKinds("apps/v1");
  expect(kinds.filter(({ kind }) => ["Deployment", "Scale"].includes(kind))).toEqual([
    { group: "apps", version: "v1", kind: "Deployment", plural: "deployments", namespaced: true },
  ]);
});

test.each(["absent.example/v1", "../api/v1", "apps/v1/deployments", ""])("%j has no kinds", async (apiVersion) => {
  expect(await bench.client.servedKinds(apiVersion)).toEqual([]);
});

test("a cache of metadata starts empty, and holds no data, not even from the client's own writes", async () => {
  const labels = { sample: "slim" };
  const slim = ({ apiVersion, kind, metadata }) => ({ apiVersion, kind, metadata });
  const cache = bench.client.cache(configMaps, { labelSelector: "sample=slim", metadataOnly: true, slim });
  await cache.start();
  await bench.client.create(configMaps, { metadata: { namespace: "default", name: "own", labels }, data: { a: "b" } });
  await bench.other.create(configMaps, { metadata: { namespace: "default", name: "other", labels }, data: { a: "b" } });
  await eventually(() =>
    expect(cache.values().map(Object.keys)).toEqual(Array(2).fill(["apiVersion", "kind", "metadata"])),
  );
});
