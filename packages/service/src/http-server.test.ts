import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import net from "node:net";
import { text } from "node:stream/consumers";
import { afterEach, expect, test } from "@jest/globals";
import { httpServer, type HttpServer, type HttpServerOptions } from "./http-server.ts";
import { streamLimits } from "./http2-streams.ts";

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

const get = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";
const closed = (emitter: net.Socket | http2.Http2Stream) =>
  new Promise((resolve) => emitter.once("close", resolve).on("error", resolve).resume());

/** Resolves once the server has the connection, and the request if there is one. */
async function dial(server: net.Server, localAddress: string, request?: string) {
  const socket = net.connect({ port: part.port, host: "127.0.0.1", localAddress }).on("error", () => undefined);
  if (request) socket.write(request);
  await once(server, request ? "request" : "connection");
  return socket;
}

test("one address may fill the room, is then refused, and gives way to another", async () => {
  const server = http.createServer(() => undefined);
  await listen(server, { maxConnections: 3, drainMs: 0 });
  const oldest = await dial(server, "127.0.0.2", get);
  const rest = [await dial(server, "127.0.0.2", get), await dial(server, "127.0.0.2", get)];
  await closed(await dial(server, "127.0.0.2"));
  expect([oldest, ...rest].map((socket) => socket.resume().closed)).toEqual([false, false, false]);
  await Promise.all([closed(oldest), dial(server, "127.0.0.3", get)]);
});

test("a crowd that has only just connected takes the fullest address's places, not its own", async () => {
  const server = http.createServer(() => undefined);
  await listen(server, { maxConnections: 4, drainMs: 0 });
  const greedy = [];
  while (greedy.length < 4) greedy.push(await dial(server, "127.0.0.2", get));
  const crowd = [await dial(server, "127.0.0.3"), await dial(server, "127.0.0.3")];
  await Promise.all(greedy.slice(0, 2).map(closed));
  expect(crowd.map((socket) => socket.resume().closed)).toEqual([false, false]);
});

test("at one address, a connection that has not finished asking gives way before a transfer does", async () => {
  const server = http.createServer(() => undefined);
  await listen(server, { maxConnections: 2, drainMs: 0 });
  const served = await dial(server, "127.0.0.2", get);
  const slow = await dial(server, "127.0.0.2", "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n");
  await Promise.all([closed(slow), dial(server, "127.0.0.2", get)]);
  expect(served.resume().closed).toBe(false);
});

test("an HTTP/2 connection with an open call keeps its place, and an idle one does not", async () => {
  const server = http2.createServer();
  const url = await listen(server, { maxConnections: 2, drainMs: 0 });
  const request = http2.connect(url).request();
  const [stream] = await once(server, "stream");
  const idle = http2.connect(url).on("error", () => undefined);
  await once(server, "session");
  await Promise.all([new Promise((resolve) => idle.on("close", resolve)), dial(server, "127.0.0.1")]);
  stream.respond();
  stream.end("finished");
  expect(await text(request)).toBe("finished");
});

test("pipelined requests are answered in turn, and too many of them close the connection", async () => {
  let started = 0;
  const server = http.createServer(({ url }, response) => void (url === "/" ? started++ : response.end(url)));
  await listen(server, { drainMs: 0 });
  const inTurn = `${get.replace("/", "/one")}${get.replace("/", "/two")}GET /end HTTP/1.0\r\n\r\n`;
  expect(await text(await dial(server, "127.0.0.1", inTurn))).toMatch(/\/one.*\/two.*\/end$/s);
  await closed(await dial(server, "127.0.0.1", get.repeat(100)));
  expect(started).toBe(1);
});

async function uploads(limits: Partial<typeof streamLimits>, settings?: http2.Settings) {
  const server = http2.createServer().on("stream", (stream: http2.ServerHttp2Stream) => void stream.resume());
  const url = await listen(server, { streamLimits: { ...streamLimits, ...limits }, drainMs: 0 });
  const session = http2.connect(url, { settings }).on("error", () => undefined);
  await once(session, "localSettings");
  return async (bytes?: number) => {
    const request = session.request({ ":method": bytes ? "POST" : "GET" }).on("error", () => undefined);
    if (bytes) request.write(Buffer.alloc(bytes));
    const ended = closed(request);
    const [stream] = await once(server, "stream");
    return { ended, stream };
  };
}

test("the oldest unfinished HTTP/2 request makes room, and a finished one is left alone", async () => {
  const send = await uploads({ unsettled: 2 });
  const [whole, oldest, newer] = [await send(), await send(1), await send(1), await send(1)];
  await oldest.ended;
  expect([whole.stream.closed, newer.stream.closed]).toEqual([false, false]);
});

test("the largest request is cut when large ones hold too much together", async () => {
  const send = await uploads({ largeBytes: 10, largeBytesInAll: 100 });
  const [small, largest, last] = [await send(20), await send(60), await send(30)];
  await largest.ended;
  expect([small.stream.closed, last.stream.closed]).toEqual([false, false]);
});

test("an answer that is never taken is given up", async () => {
  const { stream } = await (await uploads({ unsettledMs: 500 }, { initialWindowSize: 0 }))();
  stream.respond();
  stream.end("never read");
  await once(stream, "close");
});
