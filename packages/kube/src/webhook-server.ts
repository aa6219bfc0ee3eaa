import type { IncomingMessage } from "node:http";
import { createServer, type Server } from "node:https";
import type { Log } from "./log.ts";

/** Answers one review, at once or with a promise. Undefined means that the body is not a review of the kind it takes. */
export type Reviewer = (review: unknown) => object | undefined;

/** An update carries two objects, and the API server takes none over 3 MiB. */
const maxBodyBytes = 7 * 1024 * 1024;

/** Undefined if it is too long. The excess is read and dropped, so that the caller can still be answered. */
async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= maxBodyBytes) chunks.push(chunk);
  }
  return size <= maxBodyBytes ? Buffer.concat(chunks).toString() : undefined;
}

/** Keeps the digits of an integer that a number would round, since an answer may hand the object back. */
function exactIntegers(_: string, value: unknown, { source = "" }: { source?: string } = {}): unknown {
  if (typeof value !== "number" || Number.isSafeInteger(value) || !/^-?\d+$/.test(source)) return value;
  return (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(source);
}

function parseJson(text: string): unknown {
  try {
    // A reviver is slow, and few reviews need one.
    return JSON.parse(text, /\d{16}/.test(text) ? exactIntegers : undefined);
  } catch {
    return undefined;
  }
}

async function answer(reviewers: Map<string, Reviewer>, request: IncomingMessage): Promise<[number, object]> {
  const reviewer = reviewers.get(request.url?.split("?")[0] ?? "");
  if (!reviewer) return [404, { message: `Nothing is here. The paths are ${[...reviewers.keys()].join(", ")}.` }];
  if (request.method !== "POST") return [405, { message: "Send a review with POST." }];
  const body = await bodyOf(request);
  if (body === undefined) return [413, { message: `A review may have at most ${maxBodyBytes} bytes.` }];
  const verdict = await Promise.resolve(reviewer(parseJson(body)));
  return verdict ? [200, verdict] : [400, { message: "The body is not a review that this path takes." }];
}

/**
 * An HTTPS server for the API server's calls, by path. It is not yet listening. Handshakes fail until
 * `setSecureContext` gives it a certificate, and that can be called again at any time.
 */
export function webhookServer(routes: Record<string, Reviewer>, log: Log): Server {
  const reviewers = new Map(Object.entries(routes));
  return createServer({ handshakeTimeout: 10_000 }, (request, response) => {
    const send = ([status, body]: [number, object]): void => {
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    };
    answer(reviewers, request).then(send, (error: unknown) => {
      if (request.complete) log.error({ err: error }, "A review failed");
      send([500, { message: "The review failed. The webhook's log has the cause." }]);
    });
  });
}
