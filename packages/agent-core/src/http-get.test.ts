import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { reservePort } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { httpGet } from "./http-get.ts";

async function fetched(
  serve: (socket: Socket) => void,
  { silenceMs = 60_000, signal = new AbortController().signal } = {},
) {
  const port = await reservePort();
  await using server = createServer((socket) => socket.on("error", () => undefined).once("data", () => serve(socket)));
  await once(server.listen(port, "127.0.0.1"), "listening");
  await using answer = await httpGet("/file", [], {
    server: { host: "127.0.0.1", port },
    localAddress: undefined,
    silenceMs,
    signal,
  });
  return { status: answer.status, tag: answer.header("etag"), body: await buffer(answer.body) };
}

const head = "HTTP/1.1 206 Partial Content\r\nETag:  x\r\n\r\n";

test("a body of any length arrives whole, wherever the server's writes end", async () => {
  const sizes = fc.oneof(fc.nat(100), fc.constant(2 ** 21 - head.length), fc.nat(9 * 2 ** 20));
  const property = fc.asyncProperty(sizes, fc.nat(60), async (size, cut) => {
    const body = randomBytes(size);
    const all = Buffer.concat([Buffer.from(head), body]);
    const answer = await fetched((socket) => socket.write(all.subarray(0, cut), () => socket.end(all.subarray(cut))));
    expect([answer.status, answer.tag, answer.body.equals(body)]).toEqual([206, "x", true]);
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});

test("no answer, an endless head, silence and a stop are errors", async () => {
  await expect(fetched((socket) => socket.end("hello"))).rejects.toThrow("no HTTP answer");
  await expect(fetched((socket) => socket.write("a: b\r\n".repeat(5000)))).rejects.toThrow("no HTTP answer");
  await expect(fetched((socket) => socket.write(head), { silenceMs: 50 })).rejects.toThrow("it was silent");
  const stop = new AbortController();
  await expect(fetched(() => stop.abort(new Error("enough")), stop)).rejects.toThrow("enough");
});
