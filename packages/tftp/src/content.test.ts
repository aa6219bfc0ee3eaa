import { randomBytes } from "node:crypto";
import { rename, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { eventually, tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { fetchTftp, probeTftpSize } from "./client.ts";
import { type Content, streamedFile } from "./content.ts";
import { startLoopbackServer } from "./testing/loopback-server.ts";

/** Serves one file from disk. `onOpened` runs before the first byte of it is read. */
async function serve(bytes: number, { copies = () => 1, onOpened = (_: string): unknown => undefined } = {}) {
  const dir = tempDir();
  const path = join(dir.path, "kernel");
  const file = randomBytes(bytes);
  await writeFile(path, file);
  const seen = { open: 0, largestPiece: 0 };
  async function open(): Promise<Content> {
    const content = await streamedFile(path);
    await onOpened(path);
    const close = content.close.bind(content);
    const load = content.load.bind(content);
    seen.open++;
    return Object.assign(content, {
      close: () => (seen.open--, close()),
      load: async (start: number) => {
        await load(start);
        seen.largestPiece = Math.max(seen.largestPiece, content.piece.bytes.length);
      },
    });
  }
  const server = await startLoopbackServer({ kernel: open, gone: () => streamedFile(`${path}.gone`) }, copies);
  return {
    file,
    seen,
    outcomes: server.outcomes,
    request: { host: "127.0.0.1", port: server.port, file: "kernel" },
    async [Symbol.asyncDispose]() {
      server.close();
      await dir[Symbol.asyncDispose]();
    },
  };
}

test.each([
  [300_000, { blksize: 1024, tsize: 0 as const }],
  [2 << 16, { blksize: 1024 }],
  [300_000, { blksize: 1468, windowsize: 16 }],
  [0, {}],
])("%i bytes are streamed with %j, holding 64 KiB at most", async (bytes, options) => {
  await using served = await serve(bytes, { copies: () => 2 });
  expect((await fetchTftp({ ...served.request, options })).equals(served.file)).toBe(true);
  await eventually(() => expect([served.outcomes, served.seen.open]).toEqual([["sent"], 0]));
  expect(served.seen.largestPiece).toBeLessThanOrEqual(64 << 10);
});

test("asking for the size reads nothing, and closes the file", async () => {
  await using served = await serve(100_000);
  expect(await probeTftpSize(served.request)).toBe(100_000);
  await eventually(() => expect([served.outcomes, served.seen]).toEqual([["probed"], { open: 0, largestPiece: 0 }]));
});

test("a file that is replaced under a transfer arrives as it was", async () => {
  const onOpened = (path: string) => writeFile(`${path}.new`, "new").then(() => rename(`${path}.new`, path));
  await using served = await serve(100_000, { onOpened });
  expect((await fetchTftp(served.request)).equals(served.file)).toBe(true);
});

test("a file that shrinks ends in an error, and never as a shorter file", async () => {
  await using served = await serve(100_000, { onOpened: (path) => truncate(path, 70_000) });
  await expect(fetchTftp(served.request)).rejects.toThrow("The file cannot be read");
  expect([served.outcomes, served.seen.open]).toEqual([["unreadable"], 0]);
});

test("a file that cannot be opened is not found", async () => {
  await using served = await serve(1);
  await expect(fetchTftp({ ...served.request, file: "gone" })).rejects.toMatchObject({ code: 1 });
});
