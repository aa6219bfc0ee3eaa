import { readFile, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runTool, tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { digestOf, type Layer, writeLayer } from "./layer.ts";

test("tar reads a layer as root's, with folders, modes and the capability", async () => {
  await using dir = tempDir();
  const archive = join(dir.path, "layer.tar");
  await writeLayer(
    { "/usr/bin/net": { text: "é", executable: true, capability: "net_bind_service" }, "/etc/note": { text: "" } },
    archive,
  );
  const listing = await runTool("tar", ["-tvvf", archive, "--xattrs", "--xattrs-include=*", "--numeric-owner"], {
    env: { TZ: "UTC" },
  });
  expect(listing.replace(/ +/g, " ").trim().split("\n")).toEqual([
    "drwxr-xr-x 0/0 0 1970-01-01 00:00 etc/",
    "drwxr-xr-x 0/0 0 1970-01-01 00:00 usr/",
    "drwxr-xr-x 0/0 0 1970-01-01 00:00 usr/bin/",
    "-rw-r--r-- 0/0 0 1970-01-01 00:00 etc/note",
    "-rwxr-xr-x* 0/0 2 1970-01-01 00:00 usr/bin/net",
    " x: 20 security.capability",
  ]);
});

test("a layer's bytes and digest follow content, path, mode and capability, and not order or dates", async () => {
  await using dir = tempDir();
  const from = join(dir.path, "file");
  await writeFile(from, "one");
  async function made(layer: Layer): Promise<string[]> {
    await writeLayer(layer, join(dir.path, "layer.tar"));
    return [await digestOf(layer), await readFile(join(dir.path, "layer.tar"), "hex")];
  }

  const b = { text: "b" };
  const first = await made({ "/a": { from }, "/b": b });
  await utimes(from, 1, 1);
  expect(await made({ "/b": b, "/a": { from } })).toEqual(first);

  const changes: Layer[] = [
    { "/a": { text: "two" } },
    { "/A": { from } },
    { "/a": { from, executable: true } },
    { "/a": { from, capability: "net_bind_service" } },
  ];
  for (const change of changes) {
    for (const part of await made({ ...change, "/b": b })) expect(first).not.toContain(part);
  }
});
