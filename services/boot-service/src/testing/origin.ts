import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

export interface Origin extends AsyncDisposable {
  /** Serves the content, or whatever the handler does, at a path. Returns its URL. */
  serve(path: string, content: string | RequestListener): string;
  requests(path: string): number;
}

/** A web server on loopback for Environments to point at. */
export async function startOrigin(): Promise<Origin> {
  const handlers = new Map<string, RequestListener>();
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    requests.push(path);
    const handler = handlers.get(path);
    if (handler) handler(request, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    serve(path, content) {
      handlers.set(path, typeof content === "string" ? (_, response) => response.end(content) : content);
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
    },
    requests: (path) => requests.filter((each) => each === path).length,
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
