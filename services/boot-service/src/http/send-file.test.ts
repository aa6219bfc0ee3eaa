import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { open, rename, stat, utimes, writeFile } from "node:fs/promises";
import { createServer, get, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { eventually, tempDir } from "@ingot/local-cluster";
import { afterAll, beforeAll, beforeEach, expect, test } from "@jest/globals";
import { BlockCache, blockCacheLimits } from "./block-cache.ts";
import { type OpenFile, openFile } from "./open-file.ts";
import { sendFile } from "./send-file.ts";

const dir = tempDir();
const limits = { ...blockCacheLimits, blockBytes: 65_536, blocks: 4 };
/** More than a loopback socket's buffers take. */
const large = randomBytes(12 * 2 ** 20 + 1);
let cache: BlockCache;
let transfers: { response: ServerResponse; ended: Promise<unknown> }[];

const server = createServer((request, response) => {
  const ended = sendFile(request, response, join(dir.path, request.url!), cache).catch((error: unknown) => {
    response.destroy();
    return error;
  });
  transfers.push({ response, ended });
});

beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
beforeEach(() => {
  cache = new BlockCache(limits);
  transfers = [];
});
afterAll(async () => {
  server.closeAllConnections();
  await server[Symbol.asyncDispose]();
  await dir[Symbol.asyncDispose]();
});

async function written(name: string, content: Buffer | string): Promise<string> {
  await writeFile(join(dir.path, name), content);
  return join(dir.path, name);
}

function ask(name: string, range?: string): Promise<IncomingMessage> {
  const { port } = server.address() as AddressInfo;
  const options = { host: "127.0.0.1", port, path: `/${name}`, agent: false, headers: range ? { range } : {} };
  return new Promise((resolve, reject) => get(options, resolve).on("error", reject));
}

/** A download that its client does not read, once the server waits for it. */
async function stalled(name: string): Promise<IncomingMessage> {
  const response = await ask(name);
  await eventually(() => expect(transfers.at(-1)!.response.writableLength).toBeGreaterThan(0));
  return response;
}

/** As if the file had last changed long ago. */
const openSettled = async (path: string): Promise<OpenFile> => (await openFile(path, Date.now() + 60_000))!;

async function start(file: OpenFile): Promise<string> {
  if (!cache.peek(file, 0)) await cache.load(file, 0);
  return cache.peek(file, 0)!.toString();
}

test("clients at different places of a file larger than the cache each get their own bytes", async () => {
  const content = large.subarray(0, 1_000_001);
  await written("shared", content);
  const starts = [0, 1, 65_535, 65_536, 300_000, 700_001, 999_999, 1_000_000];
  const bodies = await Promise.all(starts.map(async (from) => buffer(await ask("shared", `bytes=${from}-`))));
  expect(bodies.map((body, index) => body.equals(content.subarray(starts[index])))).not.toContain(false);
  expect(cache.bytesHeld).toBe(limits.blocks * limits.blockBytes);
});

test("a client that stops reading holds 2 KiB, and gets the file that it began although another took its name", async () => {
  const path = await written("replaced", large);
  const response = await stalled("replaced");
  expect(transfers[0]!.response.writableLength).toBeLessThanOrEqual(2048);
  await rename(await written("new", "new content"), path);
  expect(String(await buffer(await ask("replaced")))).toBe("new content");
  expect((await buffer(response)).equals(large)).toBe(true);
});

test("a download breaks off rather than join two contents of a file that is written to", async () => {
  const path = await written("rewritten", large);
  await utimes(path, 1, 1);
  const response = await stalled("rewritten");
  await writeFile(path, "changed", { flag: "r+" });
  await expect(buffer(response)).rejects.toThrow("aborted");
  expect(String(await transfers[0]!.ended)).toContain("was written to while it was being sent");
});

test("a transfer ends when its client hangs up", async () => {
  await written("abandoned", large);
  (await stalled("abandoned")).destroy();
  expect(await transfers[0]!.ended).toBe(true);
  expect(cache.bytesRead).toBeLessThan(large.length);
});

test("a range across 2^32 is served", async () => {
  const file = await open(join(dir.path, "huge"), "w");
  await file.write("before|after", 2 ** 32 - 7);
  await file.close();
  const response = await ask("huge", `bytes=${2 ** 32 - 7}-`);
  expect(response.headers["content-range"]).toBe("bytes 4294967289-4294967300/4294967301");
  expect(String(await buffer(response))).toBe("before|after");
});

test("a block is read once for all, but never outlives a change, even one that keeps size and mtime", async () => {
  const path = await written("kept", "old");
  await utimes(path, 1, 1);
  await using first = await openSettled(path);
  await using second = await openSettled(path);
  expect(await Promise.all([start(first), start(second)])).toEqual(["old", "old"]);
  expect(cache.bytesRead).toBe(3);

  const { ctimeMs } = await stat(path);
  await eventually(async () => {
    await utimes(await written("kept", "new"), 1, 1);
    expect((await stat(path)).ctimeMs).not.toBe(ctimeMs);
  });
  await using third = await openSettled(path);
  expect(await start(third)).toBe("new");
});

test("a file that changed a moment ago is not shared, as a further change might leave no mark", async () => {
  const path = await written("fresh", "content");
  const { ctimeMs } = await stat(path);
  await using first = await openFile(path, ctimeMs + 1000);
  await using second = await openFile(path, ctimeMs + 1000);
  expect(first!.version).not.toBe(second!.version);
});

test("the cache gives its memory back when idle, and works again afterwards", async () => {
  cache = new BlockCache({ ...limits, idleMs: 5 });
  await using file = await openSettled(await written("idle", "content"));
  await cache.load(file, 0);
  const memory = cache.peek(file, 0)!.buffer;
  await eventually(() => expect([cache.bytesHeld, memory.byteLength]).toEqual([0, 0]));
  expect(await start(file)).toBe("content");
});
