import { once } from "node:events";
import type { ServerHttp2Session, ServerHttp2Stream } from "node:http2";
import type { AddressInfo, Server } from "node:net";
import { messageOf } from "@ingot/kube";
import { Connections } from "./connections.ts";
import { formatHostPort, type HostPort } from "./flags.ts";
import { answerInTurn } from "./http1-turns.ts";
import { hasWholeRequest, StreamBudget, type streamLimits } from "./http2-streams.ts";
import type { Part } from "./parts.ts";

export interface HttpServerOptions extends HostPort {
  name: string;
  /** An http, https or http2 server that is not yet listening. */
  server: Server & { closeIdleConnections?: () => void };
  /** For an HTTP/1 request's headers to arrive. */
  headersTimeoutMs?: number;
  /** For the whole of an HTTP/1 request to arrive. The response may take any time. */
  requestTimeoutMs?: number;
  /** For an HTTP/2 connection with no open stream. */
  idleTimeoutMs?: number;
  /** How long open requests get to finish at shutdown. */
  drainMs?: number;
  /** Shared fairly between addresses once all are taken. */
  maxConnections?: number;
  streamLimits?: typeof streamLimits;
}

export interface HttpServer extends Part {
  start(): Promise<void>;
  stop(): Promise<void>;
  /** The port in use, once started. */
  readonly port: number;
}

const remedies: Record<string, string> = {
  EADDRINUSE: "the port is in use. Stop what holds it, or choose another port",
  EACCES: "permission denied. Choose a port above 1023, or grant CAP_NET_BIND_SERVICE",
  EADDRNOTAVAIL: "this host has no such address. Choose one of its own",
};

/** Makes a Part of a Node server, with bounds on slow and greedy clients, and a drain at shutdown. */
export function httpServer(options: HttpServerOptions): HttpServer {
  const { name, server, host, port, idleTimeoutMs = 120_000, drainMs = 5000 } = options;
  const connections = new Connections(server, options.maxConnections ?? 10_000);
  const budget = new StreamBudget(options.streamLimits);
  const sessions = new Set<ServerHttp2Session>();

  Object.assign(server, {
    headersTimeout: options.headersTimeoutMs ?? 10_000,
    requestTimeout: options.requestTimeoutMs ?? 30_000,
    connectionsCheckingInterval: 1000,
  });
  answerInTurn(server, connections);
  server.on("session", (session: ServerHttp2Session) => {
    sessions.add(session.once("close", () => sessions.delete(session)));
    const streams = new Set<ServerHttp2Stream>();
    session.prependListener("stream", (stream: ServerHttp2Stream) => {
      streams.add(stream.once("close", () => streams.delete(stream)));
      budget.add(stream);
    });
    const connection = session.destroyed ? undefined : connections.of(session.socket);
    if (connection) connection.isServed = () => streams.values().some(hasWholeRequest);
    session.setTimeout(idleTimeoutMs);
    // Node's own listener would destroy the session, quiet streams and all.
    session.removeAllListeners("timeout").on("timeout", () => {
      if (streams.size === 0) session.destroy();
    });
  });

  return {
    name,
    get port() {
      return (server.address() as AddressInfo | null)?.port ?? port;
    },
    async start() {
      try {
        await once(server.listen({ host: host || undefined, port, backlog: 4096 }), "listening");
      } catch (error) {
        const why = remedies[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
        throw new Error(`cannot listen on ${formatHostPort(options)}: ${why}.`, { cause: error });
      }
    },
    async stop() {
      if (!server.listening) return;
      const closed = new Promise((resolve) => server.close(resolve));
      for (const session of sessions) session.close();
      // Node closes only the connections that are idle now, not those that become so.
      const sweep = setInterval(() => server.closeIdleConnections?.(), 50);
      const deadline = setTimeout(() => connections.destroy(), drainMs);
      await closed;
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
