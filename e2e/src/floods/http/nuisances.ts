import {
  connect as connectHttp2,
  constants,
  type ClientHttp2Session,
  type ClientHttp2Stream,
  type OutgoingHttpHeaders,
} from "node:http2";
import type { Socket } from "node:net";
import type { Random } from "../random.ts";

/** Misuses one open connection. `path` is a real route of the listener. */
export type Nuisance = (socket: Socket, path: string, random: Random) => void;

const filler = Buffer.alloc(2 ** 20, "a");
const head = (method: string, path: string, more = ""): string =>
  `${method} ${path} HTTP/1.1\r\nHost: flood\r\n${more}`;
const post = (path: string, framing: string): string =>
  head("POST", path, `Content-Type: application/proto\r\n${framing}\r\n\r\n`);

function every(ms: number, socket: Socket, act: () => void): void {
  const timer = setInterval(act, ms);
  socket.once("close", () => clearInterval(timer));
}

function trickle(socket: Socket, start: string): void {
  socket.resume().write(start);
  every(5000, socket, () => socket.write("a"));
}

/** Sends 2 MiB after the start, without regard for the answer. */
function gush(socket: Socket, start: string): void {
  socket.resume().write(start);
  for (let count = 0; count < 2; count++) socket.write(filler);
  socket.end();
}

export const anyProtocol = {
  silent: (socket) => void socket.resume(),
  junk: (socket, _, random) => void socket.resume().end(random.bytes(1 + random.below(2000))),
} satisfies Record<string, Nuisance>;

export const http1 = {
  slowHeaders: (socket, path) => trickle(socket, head("GET", path, "X-Slow: ")),
  slowBody: (socket, path) => trickle(socket, post(path, "Content-Length: 60000")),
  hugeHeader: (socket, path) => gush(socket, head("GET", path, "X-Huge: ")),
  manyHeaders: (socket, path) => void socket.resume().end(`${head("GET", path, "a: b\r\n".repeat(50_000))}\r\n`),
  hugeUrl: (socket, path) => gush(socket, `GET ${path}?`),
  oddUrl: (socket, path, random) =>
    void socket
      .resume()
      .end(`${head("GET", `${random.pick([path, "/", "//", "/%"])}${random.bytes(900).toString("base64")}`)}\r\n`),
  hugeBody: (socket, path) => gush(socket, post(path, "Content-Length: 4000000000")),
  hugeChunk: (socket, path) => gush(socket, `${post(path, "Transfer-Encoding: chunked")}ffffffff\r\n`),
  neverReads: (socket, path) => void socket.write(`${head("GET", path)}\r\n`),
  pipelinesAndNeverReads: (socket, path) => void socket.write(`${head("GET", path)}\r\n`.repeat(2000)),
} satisfies Record<string, Nuisance>;

type Call = (headers?: OutgoingHttpHeaders) => ClientHttp2Stream;

function overHttp2(act: (call: Call, session: ClientHttp2Session) => void, initialWindowSize = 65_535): Nuisance {
  return (socket, path) => {
    const options = { createConnection: () => socket, settings: { initialWindowSize }, maxSessionMemory: 100 };
    const session = connectHttp2("http://flood", options).on("error", () => undefined);
    const call: Call = (headers) =>
      session
        .request({ ":method": "POST", ":path": path, "content-type": "application/grpc", ...headers })
        .on("error", () => undefined)
        .resume();
    session.once("remoteSettings", () => session.closed || session.destroyed || act(call, session));
  };
}

const times = (count: number, act: () => unknown): void => Array.from({ length: count }).forEach(act);

/** The start of a gRPC message of this many bytes. */
function envelope(bytes: number): Buffer {
  const header = Buffer.alloc(5);
  header.writeUInt32BE(bytes, 1);
  return header;
}

function allButOneByte(bytes: number): Nuisance {
  const body = Buffer.concat([envelope(bytes), filler.subarray(0, bytes - 1)]);
  return overHttp2((call) => times(16, () => call().write(body)));
}

/** Field 1 holds half a million empty entries of its field 3. */
const emptyEntries = Buffer.concat([Buffer.of(0x0a, 0xc0, 0x84, 0x3d), Buffer.alloc(1_000_000, Buffer.of(0x1a, 0))]);

export const http2 = {
  idle: overHttp2(() => undefined),
  streamsWithoutBodies: overHttp2((call) => times(256, call)),
  bodiesThatNeverEnd: allButOneByte(250_000),
  largeBodiesThatNeverEnd: allButOneByte(1_000_000),
  hugeMessage: overHttp2((call, session) =>
    call()
      .on("close", () => session.destroy())
      .end(Buffer.concat([envelope(2 ** 31), filler, filler])),
  ),
  manyEntries: overHttp2((call) => call().end(Buffer.concat([envelope(emptyEntries.length), emptyEntries]))),
  hugeHeaders: overHttp2((call, session) =>
    call({ "x-huge": "a".repeat(60_000) })
      .on("close", () => session.destroy())
      .end(),
  ),
  resets: overHttp2((call) => times(500, () => call().close(constants.NGHTTP2_CANCEL))),
  neverReads: overHttp2((call) => times(16, () => call().end(envelope(0))), 0),
} satisfies Record<string, Nuisance>;
