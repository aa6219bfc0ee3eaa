import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { connect, createSecureServer, type Http2SecureServer, type ServerHttp2Stream } from "node:http2";
import type { Server, Socket } from "node:net";
import { reservePort } from "@ingot/local-cluster";

/** Sends each request to the next replica in turn, which is the least that a Kubernetes Service promises. */
export interface Balancer extends AsyncDisposable {
  port: number;
  /** Each is host:port. */
  replicas: string[];
  /** The path of each request, without its query, and the index of the replica that got it. */
  sent: { path: string; replica: number }[];
}

async function balancerOn<S extends Server>(
  make: (next: (url?: string) => string) => S,
): Promise<Balancer & { server: S }> {
  const replicas: string[] = [];
  const sent: Balancer["sent"] = [];
  const server = make((url = "") => {
    const replica = sent.length % replicas.length;
    sent.push({ path: url.replace(/\?.*/, ""), replica });
    return replicas[replica] ?? "";
  });
  const sockets = new Set<Socket>();
  server.on("connection", (socket: Socket) => sockets.add(socket));
  const port = await reservePort();
  await once(server.listen(port, "127.0.0.1"), "listening");
  const close = async (): Promise<void> => {
    for (const socket of sockets) socket.destroy();
    await server[Symbol.asyncDispose]();
  };
  return { port, replicas, sent, server, [Symbol.asyncDispose]: close };
}

export function httpBalancer(): Promise<Balancer> {
  return balancerOn((next) =>
    createServer((request, response) => {
      const { method, headers, url = "" } = request;
      const outgoing = send(`http://${next(url)}${url}`, { method, headers, agent: false }, (answer) => {
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
      });
      request.pipe(outgoing.on("error", () => response.destroy()));
    }),
  );
}

/** Splits even the calls of one connection, so its `server` must be given agent-api's own key. */
export function rpcBalancer(): Promise<Balancer & { server: Http2SecureServer }> {
  return balancerOn((next) =>
    createSecureServer().on("stream", (stream: ServerHttp2Stream, headers) => {
      const cut = (): void => void stream.destroy();
      const session = connect(`https://${next(headers[":path"])}`, { rejectUnauthorized: false }).on("error", cut);
      const call = session.request(headers).on("error", cut);
      call.on("response", (head) => {
        if (stream.destroyed) return;
        stream.respond(head);
        call.pipe(stream);
      });
      stream.on("error", cut).on("close", () => session.destroy());
      stream.pipe(call);
    }),
  );
}
