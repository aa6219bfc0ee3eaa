import { connect, createServer, type Socket } from "node:net";
import { formatHostPort, type HostPort, httpServer, type HttpServer, type Logger, RateLimiter } from "@ingot/service";

/** Each machine that waits in the agent keeps a connection, so there is room for every unaccepted one and more. */
const relayLimits = { maxConnections: 20_000, connectMs: 5000, idleMs: 600_000, drainMs: 3000 };

interface RelayOptions {
  listen: HostPort;
  upstream: HostPort;
  log: Logger;
  onDrop: (reason: "busy" | "upstream") => void;
}

/** Passes bytes between agents and agent-api. TLS stays end to end, so it can read none of them. */
export function agentApiRelay({ listen, upstream, log, onDrop }: RelayOptions, limits = relayLimits): HttpServer {
  const warnings = new RateLimiter({ perSecond: 0.1, burst: 1 });
  const socketOptions = { allowHalfOpen: true, noDelay: true, keepAlive: true, keepAliveInitialDelay: 30_000 };

  function unreachable(code: string): void {
    onDrop("upstream");
    if (!warnings.allow("")) return;
    const where = formatHostPort(upstream);
    log.warn(`Cannot reach agent-api at ${where} (${code}). Check its pods and --agent-api-upstream.`);
  }

  function relay(agent: Socket): void {
    const api = connect({ ...upstream, ...socketOptions, timeout: limits.connectMs });
    let connected = false;
    const cut = ({ code = "ETIMEDOUT" }: Pick<NodeJS.ErrnoException, "code"> = {}): void => {
      if (!connected) unreachable(code);
      agent.destroy();
      api.destroy();
    };
    api.on("error", cut).on("timeout", cut);
    agent.on("error", () => api.destroy());
    // After an orderly end in both directions, the last bytes may still be on their way out.
    agent.on("close", () => (agent.readableEnded && api.readableEnded ? api.destroySoon() : api.destroy()));
    api.on("close", () => agent.destroySoon());
    api.once("connect", () => {
      connected = true;
      api.setTimeout(limits.idleMs);
      agent.pipe(api).pipe(agent);
      // Nothing more can be answered, and an agent that never hangs up must not keep its place.
      agent.once("finish", () => api.setTimeout(limits.connectMs));
    });
  }

  const server = createServer(socketOptions, relay).on("drop", () => onDrop("busy"));
  const { maxConnections, drainMs } = limits;
  return httpServer({ name: "the relay to agent-api (--agent-api-port)", server, ...listen, maxConnections, drainMs });
}
