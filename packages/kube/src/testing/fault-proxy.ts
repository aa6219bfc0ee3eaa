import { once } from "node:events";
import { writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { tempDir } from "@ingot/local-cluster";
import { createTlsIdentity } from "@ingot/pki";
import { loadCredentials } from "../credentials.ts";

/** Deals with a request and returns true, or returns false to let it through. */
type Fault = (request: IncomingMessage, response: ServerResponse) => boolean;

export interface FaultProxy extends AsyncDisposable {
  kubeconfig: string;
  connections: number;
  /** Method and URL of each request. */
  requests: string[];
  fault: Fault | undefined;
  /** Watches that the API server has accepted and not ended. */
  watches: Set<{ response: ServerResponse; freeze(): void; thaw(): void }>;
  /** Changes the one or the other, and rewrites the kubeconfig to match. */
  rotate(what: "certificate" | "token"): Promise<void>;
}

export function refuse(response: ServerResponse, code: number, headers: Record<string, string> = {}): true {
  response.writeHead(code, headers).end(JSON.stringify({ kind: "Status", code, message: `injected ${code}` }));
  return true;
}

/** Stands between a client and a real API server, with TLS and a token of its own. */
export async function startFaultProxy(clusterKubeconfig: string): Promise<FaultProxy> {
  const upstream = await loadCredentials(clusterKubeconfig);
  const agent = new https.Agent({ keepAlive: true });
  const newIdentity = (): Promise<{ cert: string; key: string }> =>
    createTlsIdentity({ commonName: "proxy", hosts: ["127.0.0.1"] });
  const dir = tempDir();
  let identity = await newIdentity();
  let token = "token";

  function forward(request: IncomingMessage, response: ServerResponse): void {
    const { authorization: _, host: _host, ...passed } = request.headers;
    const headers = Object.assign(passed, upstream.options.headers);
    const options = { ...upstream.options, agent, method: request.method, path: request.url, headers };
    const outgoing = https.request(upstream.server, options, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on("error", () => response.destroy()).pipe(response);
      if (!request.url?.includes("watch=true") || answer.statusCode !== 200) return;
      const watch = { response, freeze: () => answer.unpipe(response), thaw: () => answer.pipe(response) };
      proxy.watches.add(watch);
      response.once("close", () => proxy.watches.delete(watch));
    });
    outgoing.on("error", () => response.destroy());
    response.once("close", () => response.writableEnded || outgoing.destroy());
    pipeline(request, outgoing, () => undefined);
  }

  const server = https.createServer({ ...identity, keepAliveTimeout: 0 }, (request, response) => {
    proxy.requests.push(`${request.method ?? ""} ${request.url ?? ""}`);
    if (request.headers.authorization !== `Bearer ${token}`) refuse(response, 401);
    else if (!proxy.fault?.(request, response)) forward(request, response);
  });
  server.on("connection", () => proxy.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");

  function writeKubeconfig(): void {
    const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const config = {
      clusters: [{ name: "proxy", cluster: { server: url, "certificate-authority-data": btoa(identity.cert) } }],
      users: [{ name: "proxy", user: { token } }],
      contexts: [{ name: "proxy", context: { cluster: "proxy", user: "proxy" } }],
      "current-context": "proxy",
    };
    writeFileSync(proxy.kubeconfig, JSON.stringify(config));
  }

  const proxy: FaultProxy = {
    kubeconfig: join(dir.path, "kubeconfig"),
    connections: 0,
    requests: [],
    fault: undefined,
    watches: new Set(),
    async rotate(what) {
      if (what === "token") token += "+";
      else {
        server.setSecureContext((identity = await newIdentity()));
        server.closeAllConnections();
      }
      writeKubeconfig();
    },
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      agent.destroy();
      await dir[Symbol.asyncDispose]();
    },
  };
  writeKubeconfig();
  return proxy;
}
