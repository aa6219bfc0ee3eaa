import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { systemClock } from "./clock.ts";
import { loadCredentials, type Credentials } from "./credentials.ts";
import { checkDeadlines } from "./deadline.ts";
import { ApiError, refusal, type Attempt, type Status } from "./errors.ts";
import { anySignal, currentFence } from "./fence.ts";
import { messageOf } from "./log.ts";
import { parseEvent, parseObject } from "./parse.ts";
import { Slots } from "./slots.ts";
import { Throttle } from "./throttle.ts";

export interface TransportOptions {
  /** The User-Agent and field manager, such as "ingot-controller". */
  name: string;
  /** Without it, the pod's service account is used. */
  kubeconfig?: string;
  /** Used in place of the kubeconfig's current-context. */
  context?: string;
  qps?: number;
  burst?: number;
  timeoutMs?: number;
  /** The credentials did not come from a file, so they are never read again. */
  fixedCredentials?: boolean;
  /** Bounds each answer and each event of a watch, for an API server that someone else controls. */
  maxAnswerLength?: number;
  /** Called after each attempt. The code is 0 if no answer came. */
  onRequest?: (method: string, resource: string, code: number) => void;
}

export interface Request extends Attempt {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  resource: string;
  path: string;
  query?: Record<string, string | undefined>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  /** Skips the rate limit, and waits for no other request. */
  urgent?: boolean;
  /** For an eviction, 429 means that a disruption budget forbids it, and is no call to slow down. */
  isEviction?: boolean;
  signal?: AbortSignal;
}

interface Answer {
  response: IncomingMessage;
  body?: Status;
}

const credentialsLifeMs = 60_000;
/** With more, a busy API server only answers each later, until all time out together. */
const requestsAtOnce = 32;
const throttledAttempts = 5;
const longestRetryAfterSeconds = 30;

/** HTTP to the API server: credentials, pooled connections, time-outs and the rate limit. */
export class Transport {
  readonly #options: TransportOptions;
  readonly #throttle: Throttle;
  readonly #slots = new Slots({
    count: requestsAtOnce,
    longestWaitMs: 60_000,
    tooBusy: () => new ApiError(429, "TooManyRequests", "Too many requests are waiting for a slow API server."),
  });
  // Node pools by TLS material, so a rotated certificate gets new connections while the old ones idle out.
  readonly #secure = new https.Agent({ keepAlive: true, keepAliveMsecs: 15_000, timeout: 30_000 });
  readonly #plain = new http.Agent({ keepAlive: true, keepAliveMsecs: 15_000, timeout: 30_000 });
  readonly #closed = new AbortController();
  #credentials: Promise<Credentials>;
  #credentialsExpireAt = systemClock.now() + credentialsLifeMs;

  constructor(options: TransportOptions, credentials: Credentials) {
    this.#options = options;
    this.#credentials = Promise.resolve(credentials);
    this.#throttle = new Throttle(systemClock, options.qps ?? 100, options.burst ?? 200);
  }

  async json<T>(request: Request): Promise<T> {
    const fence = request.method === "GET" ? undefined : currentFence();
    const signal = anySignal(request.signal, fence, this.#closed.signal);
    let reauthenticated = false;

    for (let attempt = 1; ; attempt++) {
      if (!request.urgent) await this.#throttle.turn(signal);
      const exchange = (): Promise<Answer> => this.#exchange(request, signal);
      const { response, body } = await (request.urgent ? exchange() : this.#slots.run(exchange, { signal }));
      const code = response.statusCode ?? 0;

      if (code === 429 && !request.urgent && !request.isEviction) {
        const seconds = Math.min(Number(response.headers["retry-after"]) || 1, longestRetryAfterSeconds);
        this.#throttle.hold(seconds * 1000);
        if (attempt < throttledAttempts) continue;
      }
      if (code === 401 && !reauthenticated) {
        reauthenticated = true;
        continue;
      }
      if (code >= 300) throw refusal(request, code, body ?? {});
      if (!body) throw new ApiError(code, "Unknown", `Cannot ${request.what}: the answer is not a JSON object`);
      return body as T;
    }
  }

  /** Yields each event of a watch, parsed. The caller's signal is its only time limit. */
  async *stream<T>(request: Request): AsyncGenerator<T> {
    const response = await this.#send(request, anySignal(request.signal, this.#closed.signal));
    if (response.statusCode !== 200) {
      throw refusal(request, response.statusCode ?? 0, parseObject(await this.#text(response)) ?? {});
    }
    let partial = "";
    for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = chunk.split("\n");
      lines[0] = partial + (lines[0] ?? "");
      partial = this.#bounded(lines.pop() ?? "");
      for (const line of lines) {
        const value = parseEvent(line);
        if (!value) throw new ApiError(0, "Unknown", `Cannot ${request.what}: a line is not a JSON object`);
        yield value as T;
      }
    }
  }

  /** After one connection has gone silent, its idle neighbours are likely dead too. */
  dropIdleConnections(): void {
    const pools = [this.#secure, this.#plain].flatMap((agent) => Object.values(agent.freeSockets));
    for (const socket of pools.flat()) socket?.destroy();
  }

  close(): void {
    this.#closed.abort(new Error("The Kubernetes client is closed."));
    this.#secure.destroy();
    this.#plain.destroy();
  }

  #bounded(text: string): string {
    const { maxAnswerLength = Infinity } = this.#options;
    if (text.length > maxAnswerLength) throw new Error(`its answer is longer than ${maxAnswerLength} characters`);
    return text;
  }

  async #text(response: IncomingMessage): Promise<string> {
    let text = "";
    for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) text = this.#bounded(text + chunk);
    return text;
  }

  async #exchange(request: Request, signal: AbortSignal): Promise<Answer> {
    const timeoutMs = this.#options.timeoutMs ?? 15_000;
    const timeout = new AbortController();
    const cancel = systemClock.after(timeoutMs, () => timeout.abort());
    try {
      const response = await this.#send(request, anySignal(signal, timeout.signal));
      return { response, body: parseObject(await this.#text(response)) };
    } catch (error) {
      // An urgent request has a deadline of its own, and no time to try dead connections one by one.
      if (timeout.signal.aborted || request.urgent) this.dropIdleConnections();
      signal.throwIfAborted();
      if (!timeout.signal.aborted) {
        const why = `the API server is unreachable (${messageOf(error)})`;
        throw new ApiError(0, "Unreachable", `Cannot ${request.what}: ${why}`);
      }
      throw new ApiError(0, "Timeout", `Cannot ${request.what}: the API server gave no answer in ${timeoutMs} ms`);
    } finally {
      cancel();
    }
  }

  async #send(request: Request, signal: AbortSignal): Promise<IncomingMessage> {
    const { server, options } = await this.#currentCredentials();
    checkDeadlines();
    signal.throwIfAborted();
    const secure = server.protocol === "https:";
    const body = request.body === undefined ? undefined : encode(request.body);
    const query = Object.entries(request.query ?? {}).filter((pair): pair is [string, string] => Boolean(pair[1]));
    const outgoing = (secure ? https : http).request(server, {
      agent: secure ? this.#secure : this.#plain,
      ...options,
      method: request.method,
      path: `${server.pathname.replace(/\/$/, "")}${request.path}?${new URLSearchParams(query).toString()}`,
      signal,
    });
    outgoing.setHeader("accept", request.accept ?? "application/json").setHeader("user-agent", this.#options.name);
    if (body) {
      outgoing.setHeader("content-type", request.contentType ?? "application/json");
      outgoing.setHeader("content-length", body.length);
    }

    let code = 0;
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        outgoing.on("response", resolve).on("error", reject).end(body);
      });
      code = response.statusCode ?? 0;
      return response;
    } catch (error) {
      // The server may close a pooled connection just as we use it. Only a read is safe to repeat.
      if (!outgoing.reusedSocket || request.method !== "GET" || signal.aborted) throw error;
    } finally {
      // Either may mean that a token or certificate has been rotated.
      if (code === 401 || (code === 0 && !signal.aborted)) this.#credentialsExpireAt = -Infinity;
      this.#options.onRequest?.(request.method, request.resource, code);
    }
    return this.#send(request, signal);
  }

  #currentCredentials(): Promise<Credentials> {
    if (!this.#options.fixedCredentials && systemClock.now() >= this.#credentialsExpireAt) {
      const previous = this.#credentials;
      this.#credentialsExpireAt = systemClock.now() + credentialsLifeMs;
      // Files can be caught half rotated. The old credentials serve until the next refusal brings us back here.
      this.#credentials = loadCredentials(this.#options.kubeconfig, this.#options.context).catch(() => previous);
    }
    return this.#credentials;
  }
}

/** The API server's JSON Patch `test` compares strings as encoded, so they must be escaped just as Go does it. */
function encode(body: unknown): Buffer {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return Buffer.from(JSON.stringify(body).replace(/[<>&\u2028\u2029]/g, escape));
}
