import { createHash, randomUUID } from "node:crypto";
import { addAbortListener } from "node:events";
import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline } from "node:stream/promises";
import { type Asset, checksumOf } from "./asset.ts";
import { type Outbound, outbound } from "./outbound.ts";

export interface DownloadLimits {
  maxBytes: number;
  maxRedirects: number;
  /** The longest that a server may stay silent. */
  idleMs: number;
  totalMs: number;
}

export const downloadLimits: DownloadLimits = {
  maxBytes: 4 * 2 ** 30,
  maxRedirects: 10,
  idleMs: 30_000,
  totalMs: 30 * 60_000,
};

export const imageLimits: DownloadLimits = { ...downloadLimits, maxBytes: 64 * 2 ** 30, totalMs: 6 * 60 * 60_000 };

/** Its message goes into status, so it has no login or query string, and stays the same from one try to the next. */
export class DownloadError extends Error {
  override readonly name = "DownloadError";
  readonly reason: "InvalidURL" | "DownloadFailed" | "TooLarge" | "ChecksumMismatch";

  constructor(reason: DownloadError["reason"], message: string) {
    super(message);
    this.reason = reason;
  }
}

export interface Progress {
  receivedBytes: number;
  totalBytes?: number;
}

/** `path` appears only once the whole file is on disk and checked. Throws only DownloadError. */
export async function download(
  asset: Asset,
  path: string,
  stop: AbortSignal,
  limits = downloadLimits,
  wayOut = outbound({}),
  onProgress: (progress: Progress) => void = () => undefined,
): Promise<void> {
  const named = webUrl(asset.url);
  if (!named) throw new DownloadError("InvalidURL", "The URL is not a valid http or https URL. Correct it.");
  const url = wayOut.locate(named);
  const partial = `${path}.${randomUUID()}.partial`;
  const deadline = AbortSignal.timeout(limits.totalMs);
  try {
    const response = await follow(url, asset, AbortSignal.any([stop, deadline]), limits, wayOut);
    try {
      await save(response, asset, partial, limits, onProgress);
    } finally {
      response.destroy();
    }
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    const known = error instanceof DownloadError;
    const cause = deadline.aborted ? `it took over ${limits.totalMs / 1000} s. Use a nearer server.` : explain(error);
    throw new DownloadError(
      known ? error.reason : "DownloadFailed",
      `Cannot fetch ${url.origin}${url.pathname}: ${known ? error.message : cause}`,
    );
  }
}

function webUrl(text: string, base?: URL): URL | undefined {
  const url = URL.parse(text, base?.href);
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : undefined;
}

function failed(message: string): DownloadError {
  return new DownloadError("DownloadFailed", message);
}

function explain(error: unknown): string {
  const { code = "an unknown error", syscall = "" } = error as NodeJS.ErrnoException;
  if (["open", "write", "fsync", "rename"].includes(syscall)) {
    return `storing it failed with ${code}. Check that --cache-dir is writable and has room.`;
  }
  if (code === "ERR_PROXY_TUNNEL") {
    const { statusCode } = error as { statusCode?: number };
    return `the proxy ${statusCode ? `answered ${statusCode}` : "gave no answer"}. Check HTTPS_PROXY and NO_PROXY.`;
  }
  if (/SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/.test(code)) {
    return `the server's certificate is not trusted (${code}). Name its CA in NODE_EXTRA_CA_CERTS.`;
  }
  if (code === "ECONNRESET") return "the download broke off. Check the server and the network.";
  return `the request failed with ${code}. Check the URL, and that boot-service can reach its server.`;
}

async function follow(
  first: URL,
  asset: Asset,
  signal: AbortSignal,
  limits: DownloadLimits,
  wayOut: Outbound,
): Promise<IncomingMessage> {
  let url = first;
  for (let redirects = 0; redirects <= limits.maxRedirects; redirects++) {
    const response = await get(url, wayOut.agentFor(url), signal, limits.idleMs);
    const { statusCode = 0, headers } = response;
    if (statusCode >= 200 && statusCode < 300 && statusCode !== 206) return response;
    response.destroy();
    if (![301, 302, 303, 307, 308].includes(statusCode) || !headers.location) {
      throw failed(`the server answered ${statusCode}. Check the URL.`);
    }
    // Only a relative location inherits the login, so it never reaches another host.
    const next = webUrl(headers.location, url);
    if (!next) throw failed("the server redirects to something other than http or https. Check the URL.");
    if (url.protocol === "https:" && next.protocol === "http:" && !checksumOf(asset).hex) {
      throw failed("the server redirects from https to http. Set sha512 to allow that.");
    }
    url = next;
  }
  throw failed(`the server redirects more than ${limits.maxRedirects} times. Check the URL.`);
}

// Not fetch(), which refuses a login in the URL and unpacks a file that a server labels as gzip-encoded.
function get(url: URL, agent: http.Agent, signal: AbortSignal, idleMs: number): Promise<IncomingMessage> {
  return new Promise<IncomingMessage>((resolve, reject) => {
    // A request that is waiting for a proxy's tunnel does not heed its signal.
    const listener = addAbortListener(signal, () => reject(new Error("Stopped")));
    let response: IncomingMessage | undefined;
    const options = {
      agent,
      signal,
      timeout: idleMs,
      headers: { "user-agent": "ingot-boot-service", connection: "close" },
    };
    const request = (url.protocol === "https:" ? https : http).get(url, options, (head) => resolve((response = head)));
    request.once("close", () => listener[Symbol.dispose]());
    request.on("error", reject).on("timeout", () => {
      (response ?? request).destroy(failed(`the server was silent for ${idleMs / 1000} s. Check it and the network.`));
    });
  });
}

async function save(
  response: IncomingMessage,
  asset: Asset,
  path: string,
  limits: DownloadLimits,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const { "content-length": length, "transfer-encoding": encoding = "" } = response.headers;
  const { algorithm, hex } = checksumOf(asset);
  const tooLarge = new DownloadError("TooLarge", `it is larger than ${limits.maxBytes} bytes. Use a smaller file.`);
  if (Number(length) > limits.maxBytes) throw tooLarge;
  if (length === undefined && !/chunked$/i.test(encoding) && !hex) {
    throw failed("the server does not say where the file ends, so a broken download would go unnoticed. Set sha512.");
  }

  const hash = createHash(algorithm);
  let bytes = 0;
  await pipeline(
    response,
    async function* (chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) {
        if ((bytes += chunk.length) > limits.maxBytes) throw tooLarge;
        hash.update(chunk);
        onProgress({ receivedBytes: bytes, ...(length !== undefined && { totalBytes: Number(length) }) });
        yield chunk;
      }
    },
    // Flushed, or a power cut could leave the final name on a file with holes.
    createWriteStream(path, { flush: true }),
  );
  if (bytes === 0) throw failed("the file is empty. Check the URL.");
  const actual = hash.digest("hex");
  if (hex && actual !== hex) {
    const remedy = `Correct ${asset.format ? "spec.checksum" : "sha512"}, or replace the file.`;
    throw new DownloadError("ChecksumMismatch", `its SHA-${algorithm.slice(3)} is ${actual}. ${remedy}`);
  }
}
