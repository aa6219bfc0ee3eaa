import { createServer, type Http2Server, type IncomingHttpHeaders, type ServerHttp2Stream } from "node:http2";
import { peerOf } from "@ingot/endpoint";
import { formatHostPort, type HostPort, type Logger, RateLimiter } from "@ingot/service";
import type { Settings } from "../flags.ts";
import { callUpstream, type Reply, sendReply } from "./call.ts";

/** `callMs` is the stock agent's own time-out. A request has 5 bytes of framing before its message. */
export const gatewayLimits = { callMs: 30_000, maxRequestBytes: 2 ** 20 + 5, maxOpen: 1024, streamsPerConnection: 16 };

/** gRPC's status for each reason to refuse a call. */
const statuses = { timeout: 4, "too-large": 8, busy: 14, upstream: 14, "not-found": 12 };
type Reason = keyof typeof statuses;

interface Owner {
  name: string;
  /** Of the paths of its methods. */
  prefix: string;
  flag: string;
  upstream: HostPort | undefined;
}

interface GatewayOptions {
  settings: Pick<Settings, "legacyAgentUpstream" | "linkUpstream">;
  log: Pick<Logger, "warn">;
  onDrop: (reason: string) => void;
  onForwarded: (owner: string) => void;
  limits?: typeof gatewayLimits;
}

/** Forwards Sidero's gRPC services to their owners. It reads no message, and logs no header. */
export function grpcGateway(options: GatewayOptions): Http2Server {
  const { settings, log, onDrop, onForwarded, limits = gatewayLimits } = options;
  const owners: Owner[] = [
    {
      name: "agent-api",
      prefix: "/api.Agent/",
      flag: "--legacy-agent-upstream",
      upstream: settings.legacyAgentUpstream,
    },
    { name: "link-service", prefix: "/sidero.link.", flag: "--link-upstream", upstream: settings.linkUpstream },
  ];
  const warnings = new RateLimiter({ perSecond: 0.1, burst: 1 });
  let open = 0;

  function refusal(reason: Reason, message: string): Reply {
    onDrop(reason);
    const status = { "grpc-status": String(statuses[reason]), "grpc-message": message };
    return { headers: { ":status": "200", "content-type": "application/grpc", ...status } };
  }

  async function answer(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<Reply> {
    const owner = owners.find(({ prefix }) => headers[":path"]?.startsWith(prefix));
    if (!owner) return refusal("not-found", "This port has only the services api.Agent and sidero.link.");
    const { name, flag, upstream } = owner;
    if (!upstream) return refusal("not-found", `boot-service does not forward to ${name}. Give it ${flag}.`);
    if (open >= limits.maxOpen) return refusal("busy", "Too many calls are under way. Try again in a second.");

    const stop = new AbortController();
    const deadline = setTimeout(() => stop.abort("timeout"), limits.callMs);
    let bytes = 0;
    stream.once("close", () => stop.abort("gone"));
    stream.on("data", (chunk: Buffer) => {
      if ((bytes += chunk.length) > limits.maxRequestBytes) stop.abort("too-large");
    });
    open++;
    try {
      const caller = { "x-forwarded-for": peerOf(stream.session?.socket ?? {}) };
      const reply = await callUpstream(upstream, stream, { ...headers, ...caller }, stop.signal);
      onForwarded(name);
      return reply;
    } catch (error) {
      const why: unknown = stop.signal.reason;
      if (why === "gone") return { headers: {} };
      if (why === "too-large") return refusal(why, `The request is over ${limits.maxRequestBytes} bytes.`);
      if (why === "timeout") return refusal(why, `The call to ${name} did not end in time. Try again.`);
      const { code = "an unknown error" } = error as NodeJS.ErrnoException;
      if (warnings.allow(name)) {
        log.warn(`Cannot reach ${name} at ${formatHostPort(upstream)} (${code}). Check its pods and ${flag}.`);
      }
      return refusal("upstream", `${name} did not answer (${code}). Try again, and check that it is running.`);
    } finally {
      open--;
      clearTimeout(deadline);
    }
  }

  const http2Settings = { maxConcurrentStreams: limits.streamsPerConnection, maxHeaderListSize: 8192 };
  return createServer({ settings: http2Settings }).on("stream", (stream: ServerHttp2Stream, headers) => {
    // A caller that never ends its request is cut off, once it has had time to read the refusal.
    const cutOff = setTimeout(() => stream.destroy(), limits.callMs + 1000);
    stream.on("error", () => onDrop("reset")).once("close", () => clearTimeout(cutOff));

    if (headers[":method"] === "POST" && headers["content-type"]?.startsWith("application/grpc")) {
      answer(stream, headers)
        .then((reply) => sendReply(stream, reply))
        .catch(() => stream.destroy());
    } else {
      onDrop("not-grpc");
      const body = Buffer.from("On this port HTTP/2 is for gRPC only. Use HTTP/1.1.\n");
      const head = { ":status": "505", "content-type": "text/plain" };
      sendReply(stream, headers[":method"] === "HEAD" ? { headers: head } : { headers: head, body });
    }
  });
}
