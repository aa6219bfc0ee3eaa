import { createHash } from "node:crypto";
import { type Agent, type IncomingMessage, request } from "node:http";
import { bareHost } from "@ingot/endpoint";
import { type Link, loopbackLink, sourceFor } from "./link.ts";
import type { Download } from "./records.ts";
import { messageOf } from "./waiting.ts";

const MAX_KEPT_BYTES = 8 * 1024 * 1024;
const SILENCE_MS = 60_000;

export class HttpError extends Error {
  /** Undefined if no answer came. */
  readonly status: number | undefined;

  constructor(url: URL, problem: string, status?: number) {
    // The query may hold a token.
    super(`${url.origin}${url.pathname}: ${problem}`);
    this.status = status;
  }
}

export interface Fetched extends Download {
  /** The first 8 MiB, unless more was asked for. A kernel is only ever measured. */
  body: Buffer;
}

interface FetchOptions {
  method?: string;
  silenceMs?: number;
  link?: Link;
  headers?: Record<string, string>;
  keptBytes?: number;
  /** Keeps connections for later requests. Without it, each has its own, as with firmware. */
  pool?: Agent;
}

/** One request. Rejects unless a whole 2xx answer comes. */
export async function fetchHttp(
  url: URL,
  signal: AbortSignal,
  {
    method = "GET",
    silenceMs = SILENCE_MS,
    link = loopbackLink,
    headers = {},
    keptBytes = MAX_KEPT_BYTES,
    pool,
  }: FetchOptions = {},
): Promise<Fetched> {
  const hash = createHash("sha512");
  const kept: Buffer[] = [];
  let sizeBytes = 0;
  let status: number;
  try {
    const host = bareHost(url.hostname);
    if (!link.reaches(host)) throw new Error(`a simulated machine reaches only ${link.name} addresses`);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = {
        method,
        headers,
        signal,
        agent: pool ?? false,
        localAddress: sourceFor(link, host),
        timeout: silenceMs,
      };
      const call = request(url, options, resolve).on("error", reject);
      call.on("timeout", () => call.destroy(new Error("timed out"))).end();
    });
    status = response.statusCode ?? 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      hash.update(chunk);
      if (sizeBytes < keptBytes) kept.push(chunk);
      sizeBytes += chunk.length;
    }
  } catch (error) {
    signal.throwIfAborted();
    throw new HttpError(url, messageOf(error));
  }

  const body = Buffer.concat(kept, Math.min(sizeBytes, keptBytes));
  if (status < 200 || status > 299) {
    throw new HttpError(url, `HTTP ${status} ${JSON.stringify(body.toString("utf8", 0, 200).trim())}`, status);
  }
  return { url: url.href, sizeBytes, sha512: hash.digest("hex"), body };
}
