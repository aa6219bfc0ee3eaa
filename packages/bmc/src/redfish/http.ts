import { once } from "node:events";
import { Agent, request, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { BmcError, closedError } from "../error.ts";
import { readBody } from "../read-body.ts";
import type { Connect } from "./connect.ts";
import { pathWithin } from "./endpoint.ts";
import { parseJson } from "./json.ts";

export interface Request {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** A path, or a link as the BMC gave it. */
  link: string;
  headers?: Record<string, string>;
  body?: object;
  /** How many times the usual time the BMC may take. */
  patience?: number;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Undefined unless it is JSON. */
  body: unknown;
  /** Where it came from, after any redirects. */
  path: string;
}

export interface HttpOptions {
  origin: URL;
  connect: Connect;
  timeoutMs: number;
}

/** `cancel` ends a request as `Closed`. `beforeSend` runs once the connection stands, and may still cancel. */
export interface Control {
  cancel: AbortSignal;
  beforeSend?: (() => void) | undefined;
}

const maxBodyKib = 1024;
const maxRedirects = 3;
/** Long enough to span the requests of one visit, and shorter than web servers wait. */
const keepSocketMs = 4000;

/** HTTP with one origin, one request at a time. Having an agent of its own, it uses no proxy. */
export class Http {
  readonly origin: URL;
  readonly #options: HttpOptions;
  readonly #agent = new Agent({ keepAlive: true, maxFreeSockets: 1, timeout: keepSocketMs });
  #current = AbortSignal.abort();

  constructor(options: HttpOptions) {
    this.origin = options.origin;
    this.#options = options;
    // A BMC's processor takes long over a TLS handshake, so the connection is kept between requests.
    this.#agent.createConnection = (_, done) => {
      const finish = done as (error: unknown, socket?: Socket) => void;
      options.connect(this.#current).then((socket) => finish(null, socket), finish);
      return undefined;
    };
  }

  async send(message: Request, control: Control): Promise<Reply> {
    let { link } = message;
    for (let hops = 0; hops <= maxRedirects; hops++) {
      const reply = await this.#exchange(message, pathWithin(this.origin, link), control);
      // After the other redirects, a write may already have been carried out.
      const redirects = message.method === "GET" ? [301, 302, 303, 307, 308] : [307, 308];
      if (!redirects.includes(reply.status) || !reply.headers.location) return reply;
      link = reply.headers.location;
    }
    throw new BmcError("BadResponse", `The BMC at ${this.origin.host} redirects without end. If this lasts, reset it.`);
  }

  close(): void {
    this.#agent.destroy();
  }

  async #exchange(message: Request, path: string, control: Control, mayRepeat = true): Promise<Reply> {
    const { method, patience = 1 } = message;
    const { host } = this.origin;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), patience * this.#options.timeoutMs);
    const signal = (this.#current = AbortSignal.any([control.cancel, late.signal]));
    const body = message.body && JSON.stringify(message.body);
    const headers = {
      Host: host,
      Accept: "application/json",
      "OData-Version": "4.0",
      ...(body ? { "Content-Type": "application/json", "Content-Length": Buffer.byteLength(body) } : {}),
      ...message.headers,
    };
    const outgoing = request({ agent: this.#agent, method, path, headers, signal });
    // An error after the headers also ends the body, and is reported from there.
    outgoing.on("error", () => undefined);
    outgoing.once("socket", () => {
      control.beforeSend?.();
      if (!signal.aborted) outgoing.end(body);
    });
    try {
      const [response] = (await once(outgoing, "response", { signal })) as [IncomingMessage];
      const text = await readBody(response, maxBodyKib, `The BMC at ${host}`);
      return { status: response.statusCode ?? 0, headers: response.headers, body: parseJson(text), path };
    } catch (error) {
      outgoing.destroy();
      if (error instanceof BmcError) throw error;
      if (control.cancel.aborted) throw closedError();
      // The BMC may have closed a kept connection just as it was used. Only what does no harm twice is sent again.
      const isStale = outgoing.reusedSocket && !signal.aborted && (method === "GET" || method === "DELETE");
      if (isStale && mayRepeat) return await this.#exchange(message, path, control, false);
      throw unreachable(
        host,
        signal.aborted ? "timed out" : ((error as NodeJS.ErrnoException).code ?? "no connection"),
      );
    } finally {
      clearTimeout(timer);
    }
  }
}

function unreachable(host: string, cause: string): BmcError {
  const remedy = /SSL|TLS|EPROTO/.test(cause)
    ? "Check that this port speaks HTTPS, with TLS 1.2 or newer."
    : "Check its address and cable, and that Redfish is on.";
  return new BmcError("Unreachable", `The BMC at ${host} does not answer (${cause}). ${remedy}`);
}
