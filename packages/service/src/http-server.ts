import { once } from "node:events";
import type { ServerHttp2Session, ServerHttp2Stream } from "node:http2";
import type { AddressInfo, Server, Socket } from "node:net";
import { messageOf } from "@ingot/kube";
import { formatHostPort, type HostPort } from "./flags.ts";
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
  maxConnections?: number;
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

/** Makes a Part of a Node server, with time-outs for slow clients and a drain at shutdown. */
export function httpServer(options: HttpServerOptions): HttpServer {
  const { name, server, host, port, idleTimeoutMs = 120_000, drainMs = 5000 } = options;
  const sockets = new Set<Socket>();
  const sessions = new Set<ServerHttp2Session>();

  Object.assign(server, {
    headersTimeout: options.headersTimeoutMs ?? 10_000,
    requestTimeout: options.requestTimeoutMs ?? 30_000,
    connectionsCheckingInterval: 1000,
    maxConnections: options.maxConnections ?? 10_000,
  });
  server.on("connection", (socket: Socket) => {
    // A machine that is powered off mid-request never closes its connection.
    socket.setKeepAlive(true, 30_000);
    sockets.add(socket.once("close", () => sockets.delete(socket)));
  });
  server.on("session", (session: ServerHttp2Session) => {
    sessions.add(session.once("close", () => sessions.delete(session)));
    closeWhenIdle(session, idleTimeoutMs);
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
      const deadline = setTimeout(() => sockets.forEach((socket) => socket.destroy()), drainMs);
      await closed;
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

function closeWhenIdle(session: ServerHttp2Session, ms: number): void {
  let streams = 0;
  session.on("stream", (stream: ServerHttp2Stream) => {
    streams++;
    stream.once("close", () => streams--);
  });
  session.setTimeout(ms);
  // Node's own listener would destroy the session, quiet streams and all.
  session.removeAllListeners("timeout").on("timeout", () => {
    if (streams === 0) session.destroy();
  });
}
