import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import net from "node:net";
import { text } from "node:stream/consumers";
import { afterEach, expect, test } from "@jest/globals";
import { httpServer, type HttpServer, type HttpServerOptions } from "./http-server.ts";

const never = 3_600_000;
let part: HttpServer;
afterEach(() => part.stop());

async function listen(server: net.Server, options: Partial<HttpServerOptions> = {}) {
  part = httpServer({ name: "test", server, host: "127.0.0.1", port: 0, drainMs: never, ...options });
  await part.start();
  return `http://127.0.0.1:${part.port}`;
}

test("a drain refuses new connections, finishes an open request, and closes its kept connection", async () => {
  const server = http.createServer({ keepAliveTimeout: never });
  const url = await listen(server);
  const request = http.get(url, { agent: new http.Agent({ keepAlive: true }) });
  const [, response] = await once(server, "request");
  const stopped = part.stop();
  await expect(once(http.get(url), "response")).rejects.toMatchObject({ code: "ECONNREFUSED" });
  response.end("finished");
  expect(await text((await once(request, "response"))[0])).toBe("finished");
  await stopped;
});

test("a request that outlasts the drain is cut off", async () => {
  const server = http.createServer();
  const failed = once(http.get(await listen(server, { drainMs: 10 })), "error");
  await once(server, "request");
  await part.stop();
  expect(await failed).toMatchObject([{ code: "ECONNRESET" }]);
});

test("clients that never finish their headers or body get 408", async () => {
  await listen(http.createServer(), { headersTimeoutMs: 20, requestTimeoutMs: 40 });
  const answers = ["", "GET / HTTP/1.1\r\n", "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n"].map((start) => {
    const socket = net.connect(part.port, "127.0.0.1");
    socket.write(start);
    return text(socket);
  });
  expect(await Promise.all(answers)).toEqual(Array(3).fill(expect.stringMatching(/^HTTP\/1.1 408/)));
});

test("an HTTP/2 drain tells the client to go away and finishes its stream", async () => {
  const server = http2.createServer();
  const session = http2.connect(await listen(server));
  const request = session.request();
  const [stream] = await once(server, "stream");
  const stopped = part.stop();
  await once(session, "goaway");
  stream.respond();
  stream.end("finished");
  expect(await text(request)).toBe("finished");
  await stopped;
});

test("an idle HTTP/2 connection is closed, but not one with a quiet stream", async () => {
  const server = http2.createServer();
  const busy = http2.connect(await listen(server));
  const request = busy.request();
  const [stream] = await once(server, "stream");
  await once(stream.session.setTimeout(10), "timeout");
  stream.respond();
  stream.end("finished");
  expect(await text(request)).toBe("finished");
  await once(busy, "close");
});
