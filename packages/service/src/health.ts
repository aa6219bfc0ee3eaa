import { createServer, type ServerResponse } from "node:http";
import { messageOf } from "@ingot/kube";
import type { Registry } from "prom-client";
import type { HostPort } from "./flags.ts";
import { httpServer, type HttpServer } from "./http-server.ts";

interface Answer {
  status: number;
  body: string;
  type?: string;
}

/** Serves /healthz, /readyz and /metrics. `obstacles` says why the service is not ready. */
export function healthServer(address: HostPort, metrics: Registry, obstacles: () => string[]): HttpServer {
  async function answer(path: string | undefined): Promise<Answer> {
    switch (path) {
      case "/healthz":
        return { status: 200, body: "ok\n" };
      case "/readyz": {
        const found = obstacles();
        return found.length > 0
          ? { status: 503, body: `not ready: ${found.join(", ")}\n` }
          : { status: 200, body: "ok\n" };
      }
      case "/metrics":
        return { status: 200, body: await metrics.metrics(), type: metrics.contentType };
      default:
        return { status: 404, body: "Not found. Try /healthz, /readyz or /metrics.\n" };
    }
  }

  function send(response: ServerResponse, { status, body, type = "text/plain; charset=utf-8" }: Answer): void {
    response.writeHead(status, { "content-type": type }).end(body);
  }

  const server = createServer((request, response) => {
    answer(request.url?.split("?")[0]).then(
      (result) => send(response, result),
      (error: unknown) => send(response, { status: 500, body: `${messageOf(error)}\n` }),
    );
  });
  return httpServer({ name: "the health server (--health-addr)", server, ...address, drainMs: 200 });
}
