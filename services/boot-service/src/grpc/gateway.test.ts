import { once } from "node:events";
import { createServer as createHttp1 } from "node:http";
import { connect, createServer, type ServerHttp2Stream } from "node:http2";
import { connect as connectTcp } from "node:net";
import { text } from "node:stream/consumers";
import { eventually, reservePort } from "@ingot/local-cluster";
import { httpServer } from "@ingot/service";
import { afterEach, expect, test } from "@jest/globals";
import { sharePort } from "../http/share-port.ts";
import { gatewayLimits, grpcGateway } from "./gateway.ts";

const host = "127.0.0.1";
const grpc = { "content-type": "application/grpc" };
let cleanUp = new AsyncDisposableStack();
afterEach(async () => {
  await cleanUp.disposeAsync();
  cleanUp = new AsyncDisposableStack();
});

async function listen(server) {
  const part = httpServer({ name: "test", server, host, port: 0 });
  await part.start();
  cleanUp.defer(() => part.stop());
  return part;
}

/** A shared port in front of an agent-api that does `serve`, and of a link-service that is down. */
async function front(serve: (stream: ServerHttp2Stream, headers) => unknown, limits = {}, firstBytesMs?: number) {
  const owner = await listen(
    createServer().on("stream", (stream, headers) => serve(stream.on("error", String), headers)),
  );
  const settings = {
    legacyAgentUpstream: { host, port: owner.port },
    linkUpstream: { host, port: await reservePort() },
  };
  const options = { settings, log: { warn: String }, onDrop: String, onForwarded: String };
  const server = createHttp1((request, response) => void text(request).then((body) => response.end(`got ${body}`)));
  sharePort(server, grpcGateway({ ...options, limits: { ...gatewayLimits, ...limits } }), firstBytesMs);
  const part = await listen(server);
  const session = connect(`http://${host}:${part.port}`);
  cleanUp.defer(() => session.destroy());

  async function call(path = "/api.Agent/Heartbeat", body = "request", more = {}) {
    const stream = session.request({ ":method": "POST", ":path": path, ...grpc, ...more }).end(body);
    let trailers;
    stream.on("trailers", (received) => (trailers = Object.fromEntries(Object.entries(received))));
    const [[headers], reply] = await Promise.all([once(stream, "response"), text(stream)]);
    return { status: headers["grpc-status"], message: headers["grpc-message"], reply, trailers };
  }
  return { part, server, call };
}

function answer(stream: ServerHttp2Stream, body: string) {
  stream.respond(grpc, { waitForTrailers: true });
  stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0", "more-bin": "AAEC" })).end(body);
}

test("a call keeps its body, metadata and trailers, and names its true caller", async () => {
  const { call } = await front(async (stream, headers) =>
    answer(
      stream,
      `${(await text(stream.iterator({ destroyOnReturn: false }))).length} ${headers.mine} ${headers["x-forwarded-for"]}`,
    ),
  );
  expect(await call(undefined, "r".repeat(500_000), { mine: "m", "x-forwarded-for": "192.0.2.1" })).toEqual({
    reply: `500000 m ${host}`,
    trailers: { "grpc-status": "0", "more-bin": "AAEC" },
  });
});

test("an answer that is trailers only stays so", async () => {
  const { call } = await front((stream) => stream.respond({ ...grpc, "grpc-status": "5" }, { endStream: true }));
  expect(await call()).toEqual({ status: "5", reply: "" });
});

test.each([
  ["another service", "/api.AgentX/Heartbeat", {}, "12", /only the services/],
  ["an owner that is down", "/sidero.link.ProvisionService/Provision", {}, "14", /link-service .*ECONNREFUSED/],
  ["a request over the limit", undefined, { maxRequestBytes: 3 }, "8", /over 3 bytes/],
  ["an owner that stays silent", undefined, { callMs: 50 }, "4", /did not end in time/],
  ["one call too many", undefined, { maxOpen: 0 }, "14", /Too many calls/],
])("%s gets a gRPC status", async (_, path, limits, status, message) => {
  const { call } = await front((stream) => stream.resume(), limits);
  expect(await call(path)).toEqual({ status, message: expect.stringMatching(message), reply: "" });
});

test.each(["", "half"])("an answer that breaks off after %j is not passed on", async (body) => {
  const { call } = await front((stream) => {
    stream.respond(grpc);
    stream.end(body);
  });
  expect(await call()).toMatchObject({ status: "14", reply: "" });
});

test("HTTP/2 that is not gRPC is told to use HTTP/1.1", async () => {
  const { call } = await front(String);
  expect((await call("/boot.ipxe", "", { "content-type": "text/plain" })).reply).toContain("Use HTTP/1.1");
});

test("a call that is under way at a stop is finished", async () => {
  const arrived = Promise.withResolvers<ServerHttp2Stream>();
  const { call, part } = await front((stream) => arrived.resolve(stream.resume()));
  const result = call();
  const stream = await arrived.promise;
  const stopped = part.stop();
  answer(stream, "late");
  expect(await result).toMatchObject({ reply: "late", trailers: { "grpc-status": "0" } });
  await stopped;
});

test.each([
  ["HTTP/1.1", "P", "OST / HTTP/1.1\r\nhost: h\r\ncontent-length: 2\r\n\r\nhi", /got hi$/],
  // Whatever its length, the server's first frame is SETTINGS, type 4.
  ["HTTP/2", "PRI * HT", "TP/2.0\r\n\r\nSM\r\n\r\n", new RegExp(`^[^]{3}${String.fromCharCode(4)}`)],
])("%s is recognised when its first bytes come apart", async (_, first, rest, expected) => {
  const { part, server } = await front(String);
  const accepted = [];
  server.on("connection", (socket) => accepted.push(socket));
  const socket = connectTcp(part.port, host).setEncoding("latin1");
  cleanUp.defer(() => void socket.destroy());
  socket.write(first);
  await eventually(() =>
    expect(accepted.find((each) => each.remotePort === socket.localPort).bytesRead).toBe(first.length),
  );
  socket.write(rest);
  expect((await once(socket, "data"))[0]).toMatch(expected);
});

test("a connection that says nothing is closed", async () => {
  const { part } = await front(String, {}, 300);
  expect(await text(connectTcp(part.port, host))).toBe("");
});
