import { createHash } from "node:crypto";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { eventually, tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { startOrigin } from "../testing/origin.ts";
import type { Asset } from "./asset.ts";
import { AssetStore } from "./store.ts";

function open(dir: string, assets: Asset[]): AssetStore {
  const onError = (error: unknown) => {
    throw error;
  };
  const store = new AssetStore({ dir, onChange: () => undefined, onError });
  store.want(assets);
  return store;
}

function pathOf(store: AssetStore, asset: Asset): Promise<string> {
  return eventually(() => {
    const state = store.stateOf(asset);
    if (state.state !== "ready") throw new Error(`It is ${state.state}.`);
    return state.path;
  });
}

test("a restart fetches only what is damaged, and clears away only its own leftovers", async () => {
  await using dir = tempDir();
  await using origin = await startOrigin();
  const checked = (name: string) => ({
    url: origin.serve(`/${name}`, name),
    sha512: createHash("sha512").update(name).digest("hex"),
  });
  const assets = [checked("intact"), checked("damaged"), { ...checked("unchecked"), sha512: "" }, checked("unused")];
  const first = open(dir.path, assets);
  const paths = await Promise.all(assets.map((asset) => pathOf(first, asset)));
  await first.close();
  await writeFile(paths[1], "rot");
  await writeFile(`${paths[0]}.1.partial`, "half");
  await writeFile(join(dir.path, "notes.txt"), "not ours");

  const second = open(dir.path, assets.slice(0, 3));
  for (const asset of assets.slice(0, 3)) await pathOf(second, asset);
  await second.close();
  expect(["/intact", "/damaged", "/unchecked"].map(origin.requests)).toEqual([1, 2, 1]);
  expect(await readFile(paths[1], "utf8")).toBe("damaged");
  const kept = [...paths.slice(0, 3).map((path) => basename(path)), "notes.txt"];
  expect((await readdir(dir.path)).sort()).toEqual(kept.sort());
});

test("files that are no longer wanted are removed, finished or not", async () => {
  await using dir = tempDir();
  await using origin = await startOrigin();
  const quick = { url: origin.serve("/quick", "quick"), sha512: "" };
  const slow = { url: origin.serve("/slow", (_, response) => response.write("half")), sha512: "" };
  const store = open(dir.path, [slow, quick]);
  await pathOf(store, quick);
  await eventually(async () => expect(await readdir(dir.path)).toHaveLength(2));
  expect(store.stateOf(slow)).toEqual({ state: "fetching" });

  store.want([]);
  await store.close();
  expect(await readdir(dir.path)).toEqual([]);
});

test("more files than download slots all arrive", async () => {
  await using dir = tempDir();
  await using origin = await startOrigin();
  const assets = Array.from({ length: 20 }, (_, index) => ({ url: origin.serve(`/${index}`, `${index}`), sha512: "" }));
  const store = open(dir.path, assets);
  for (const [index, asset] of assets.entries()) {
    expect(await readFile(await pathOf(store, asset), "utf8")).toBe(`${index}`);
  }
  await store.close();
});

test("a request waits for the next attempt at its file, until its signal fires", async () => {
  await using dir = tempDir();
  await using origin = await startOrigin();
  const asset = { url: origin.serve("/late", (_, response) => response.writeHead(503).end()), sha512: "" };
  const store = open(dir.path, [asset]);
  const patient = new AbortController().signal;
  expect(await store.awaited(asset, AbortSignal.abort())).toEqual({ state: "fetching" });
  expect([(await store.awaited(asset, patient)).state, store.fetching]).toEqual(["failed", false]);
  origin.serve("/late", "late");
  expect((await store.awaited(asset, patient)).state).toBe("ready");
  await store.close();
});
