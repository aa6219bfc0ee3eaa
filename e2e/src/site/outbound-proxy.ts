import { once } from "node:events";
import { createServer, type IncomingMessage, request as send } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";

export interface OutboundProxy extends AsyncDisposable {
  url: string;
  /** Such as "GET http://127.0.0.1:80/path" and "CONNECT 127.0.0.1:443". */
  asked: string[];
}

/** An HTTP proxy that leads to 127.0.0.1 and nowhere else. */
export async function startOutboundProxy(): Promise<OutboundProxy> {
  const asked: string[] = [];
  const sockets = new Set<Socket>();
  const admit = ({ method = "", url = "", socket }: IncomingMessage): number | undefined => {
    asked.push(`${method} ${url}`);
    const [, port] = /^(?:http:\/\/)?127\.0\.0\.1:(\d+)(?:\/|$)/.exec(url) ?? [];
    if (!port) socket.destroy();
    return port ? Number(port) : undefined;
  };

  const server = createServer((request, response) => {
    if (!admit(request)) return;
    const { method, headers, url = "" } = request;
    const outgoing = send(url, { method, headers, agent: false }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    request.pipe(outgoing.on("error", () => response.destroy()));
  });
  server.on("connection", (socket) => sockets.add(socket));
  server.on("connect", (request, client) => {
    const port = admit(request);
    if (!port) return;
    const target = connect(port, "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(target).pipe(client);
    });
    target.on("error", () => client.destroy());
    client.on("error", () => undefined).on("close", () => target.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    asked,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await server[Symbol.asyncDispose]();
    },
  };
}
