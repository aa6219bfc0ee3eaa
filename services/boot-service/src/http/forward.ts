import { Agent, type IncomingHttpHeaders, type IncomingMessage, request as send } from "node:http";
import { pipeline } from "node:stream/promises";
import { peerOf } from "@ingot/endpoint";
import { formatHostPort, type HostPort, type Logger, RateLimiter } from "@ingot/service";
import type { Exchange, Route } from "./route.ts";

/** `silenceMs` is longer than metadata-service's own deadline, whose refusal says more. */
const forwardLimits = { silenceMs: 20_000, maxBodyBytes: 65_536, maxOpen: 4096 };

const requestHeaders = ["authorization", "content-length"];
const responseHeaders = [
  "allow",
  "cache-control",
  "content-length",
  "content-type",
  "retry-after",
  "www-authenticate",
  "x-content-type-options",
];

function pick(headers: IncomingHttpHeaders, names: string[]): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => names.includes(name)));
}

/** Gives routes that metadata-service answers. Nothing here logs a URL or a header, because they hold the token. */
export function metadataForwarder(upstream: HostPort, log: Logger, limits = forwardLimits): (path: string) => Route {
  // An agent of its own knows no proxy. A connection for each request spreads them, and never meets a replica that left.
  const agent = new Agent({ keepAlive: false });
  const warnings = new RateLimiter({ perSecond: 0.1, burst: 1 });
  let open = 0;

  function ask(path: string, { request, response, segments, parameters }: Exchange): Promise<IncomingMessage> {
    const outgoing = send({
      ...upstream,
      agent,
      method: request.method,
      path: `${[path, ...segments.map(encodeURIComponent)].join("/")}?${parameters.toString()}`,
      timeout: limits.silenceMs,
      headers: {
        ...pick(request.headers, requestHeaders),
        "x-forwarded-for": peerOf(request.socket),
        "x-forwarded-host": request.headers.host ?? "",
      },
    });
    response.once("close", () => outgoing.destroy());
    outgoing.on("timeout", () => outgoing.destroy(Object.assign(new Error("Silence"), { code: "ETIMEDOUT" })));
    // No route reads a body, so one of unknown length, which no limit could refuse up front, is left out.
    if (request.headers["content-length"]) request.pipe(outgoing);
    else outgoing.end();
    return new Promise((resolve, reject) => outgoing.on("response", resolve).on("error", reject));
  }

  async function forward(path: string, exchange: Exchange): Promise<void> {
    const { response, refuse } = exchange;
    try {
      const answer = await ask(path, exchange);
      response.writeHead(answer.statusCode ?? 502, pick(answer.headers, responseHeaders));
      await pipeline(answer, response);
    } catch (error) {
      if (response.headersSent || response.destroyed) {
        response.destroy();
        return;
      }
      const { code = "an unknown error" } = error as NodeJS.ErrnoException;
      if (warnings.allow("")) {
        const where = formatHostPort(upstream);
        log.warn(`Cannot reach metadata-service at ${where} (${code}). Check its pods and --metadata-upstream.`);
      }
      response.setHeader("retry-after", 1);
      refuse(502, "upstream", `metadata-service did not answer (${code}). Try again, and check that it is running.`);
    }
  }

  return (path) => async (exchange) => {
    const { request, response, refuse } = exchange;
    if (Number(request.headers["content-length"]) > limits.maxBodyBytes) {
      response.setHeader("connection", "close");
      refuse(413, "too-large", `The body is over ${limits.maxBodyBytes} bytes. Send none.`);
    } else if (open >= limits.maxOpen) {
      response.setHeader("retry-after", 1);
      refuse(503, "busy", "Too many requests are waiting for metadata-service. Try again in a second.");
    } else {
      open++;
      await forward(path, exchange).finally(() => open--);
    }
  };
}
