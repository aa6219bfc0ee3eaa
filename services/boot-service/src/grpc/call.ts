import { connect, type IncomingHttpHeaders, type ServerHttp2Stream } from "node:http2";
import { formatHostPort, type HostPort } from "@ingot/service";

/** A whole answer. Without a body it is gRPC's "trailers only" form, in which the headers hold the status. */
export interface Reply {
  headers: IncomingHttpHeaders;
  body?: Buffer;
  trailers?: IncomingHttpHeaders;
}

/** Whether headers say how the call ended. gRPC clients also take an HTTP error, such as 404 for an unknown method. */
const isFinal = (headers: IncomingHttpHeaders): boolean =>
  "grpc-status" in headers || Number(headers[":status"]) >= 400;

/** Sends the caller's request on, and collects the answer. Every forwarded method is unary. */
export async function callUpstream(
  upstream: HostPort,
  request: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  signal: AbortSignal,
): Promise<Reply> {
  // A connection for each call spreads them, and never meets a replica that left. Calls are rare.
  const session = connect(`http://${formatHostPort(upstream)}`);
  try {
    return await new Promise<Reply>((resolve, reject) => {
      session.on("error", reject);
      signal.addEventListener("abort", () => reject(new Error("The call was given up.")));
      // Left to itself, Node drops the brackets of an IPv6 address.
      const outgoing = session.request({ ":authority": formatHostPort(upstream), ...headers });
      const reply: Reply = { headers: {} };
      const chunks: Buffer[] = [];
      const finish = (): void => {
        if (reply.trailers) resolve({ ...reply, body: Buffer.concat(chunks) });
        else if (isFinal(reply.headers)) resolve(reply);
        else reject(Object.assign(new Error("The answer broke off."), { code: "ECONNRESET" }));
      };
      outgoing
        .on("response", (received) => (reply.headers = received))
        .on("data", (chunk: Buffer) => chunks.push(chunk))
        .on("trailers", (received: IncomingHttpHeaders) => (reply.trailers = received))
        .on("end", finish)
        .on("close", finish)
        .on("error", (error: Error) => reject((error.cause as Error | undefined) ?? error));
      request.pipe(outgoing);
    });
  } finally {
    request.unpipe();
    session.destroy();
  }
}

export function sendReply(stream: ServerHttp2Stream, { headers, body, trailers = {} }: Reply): void {
  if (stream.closed || stream.destroyed) return;
  // What the caller is still sending is read and dropped. A reset could overtake the answer.
  stream.resume();
  if (!body) {
    stream.respond(headers, { endStream: true });
    return;
  }
  stream.respond(headers, { waitForTrailers: true });
  stream.once("wantTrailers", () => stream.sendTrailers(trailers)).end(body);
}
