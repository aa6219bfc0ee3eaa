import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Bmc } from "../bmc.ts";
import { redfish, type RedfishOptions } from "../drivers/redfish.ts";

type Handler = (response: ServerResponse, request: IncomingMessage) => unknown;

export interface Canned extends AsyncDisposable {
  endpoint: string;
  bmc: Bmc;
  /** All but reads, logins and logouts. */
  writes: { request: string; body: unknown; etag?: string }[];
  requests: string[];
}

/**
 * Serves resources by path over plain HTTP, with a driver for them. A key such as "POST /path" takes a handler.
 * Any login is good, and other writes are noted and have no effect but `onWrite`.
 */
export async function serveCanned(
  resources: Record<string, unknown>,
  options: Partial<RedfishOptions> & { onWrite?: (path: string, body: Record<string, unknown>) => void } = {},
): Promise<Canned> {
  const writes: Canned["writes"] = [];
  const requests: string[] = [];
  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { method = "", url = "" } = request;
    const path = url.replace(/\/$/, "");
    requests.push(`${method} ${path}`);
    const sent = await text(request);
    const handler = resources[`${method} ${path}`] as Handler | undefined;
    if (handler) return handler(response, request);
    if (method === "GET") return response.writeHead(path in resources ? 200 : 404).end(JSON.stringify(resources[path]));
    if (path.includes("/Sessions"))
      return response.writeHead(201, { "X-Auth-Token": "t", Location: `${path}/1` }).end();
    const body = JSON.parse(sent) as Record<string, unknown>;
    writes.push({ request: `${method} ${path}`, body, etag: request.headers["if-match"] });
    options.onWrite?.(path, body);
    return response.writeHead(204).end();
  }
  const server = createServer((request, response) => void serve(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const bmc = redfish({ endpoint, user: "admin", password: "correct-horse", ...options });
  return {
    endpoint,
    bmc,
    writes,
    requests,
    async [Symbol.asyncDispose]() {
      await bmc[Symbol.asyncDispose]();
      const closed = server[Symbol.asyncDispose]();
      server.closeAllConnections();
      await closed;
    },
  };
}
