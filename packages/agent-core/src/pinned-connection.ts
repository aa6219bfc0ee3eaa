import { once } from "node:events";
import http2 from "node:http2";
import { isIP } from "node:net";
import tls from "node:tls";
import { Code, ConnectError } from "@connectrpc/connect";
import { bareHost } from "@ingot/endpoint";
import { pinOf } from "@ingot/pki/pin";
import { messageOf } from "./text.ts";
import { within } from "./timing.ts";

/** Shared, since making one costs as much as a handshake. */
let secureContext: tls.SecureContext | undefined;

/**
 * One HTTP/2 connection to agent-api, made on demand, in the shape of Connect's session manager. HTTP/2 gets the
 * socket only after the server's key has matched a pin, so no token can reach anyone else.
 */
export class PinnedConnection {
  readonly authority: string;
  pins: readonly string[];
  /** When the server began to show keys that match no pin. Undefined once one has matched. */
  wrongPinSince: number | undefined;
  readonly #url: URL;
  readonly #timeoutMs: number;
  readonly #localAddress: string | undefined;
  #current: { socket: tls.TLSSocket; session: Promise<http2.ClientHttp2Session> } | undefined;
  #closed = false;

  constructor(url: URL, pins: readonly string[], timeoutMs: number, localAddress?: string) {
    this.authority = url.origin;
    this.pins = pins;
    this.#url = url;
    this.#timeoutMs = timeoutMs;
    this.#localAddress = localAddress;
  }

  async request(
    method: string,
    path: string,
    headers: http2.OutgoingHttpHeaders,
    options: http2.ClientSessionRequestOptions,
  ): Promise<http2.ClientHttp2Stream> {
    if (this.#closed) throw new ConnectError("the agent has stopped", Code.Canceled);
    this.#current ??= this.#connect();
    const session = await this.#current.session;
    // Left to itself, Node drops the brackets of an IPv6 address.
    return session.request({ ...headers, ":authority": this.#url.host, ":method": method, ":path": path }, options);
  }

  /** Connect's hook for keep-alive pings. The order stream's own rhythm serves instead. */
  notifyResponseByteRead(): void {
    return;
  }

  /** Abandons a connection that has gone silent. The next request makes a new one. */
  drop(): void {
    this.#current?.socket.destroy(new Error("the connection was dropped"));
    this.#current = undefined;
  }

  close(): void {
    this.#closed = true;
    this.drop();
  }

  #connect(): { socket: tls.TLSSocket; session: Promise<http2.ClientHttp2Session> } {
    const host = bareHost(this.#url.hostname);
    const socket = tls.connect({
      host,
      port: Number(this.#url.port || 443),
      ...{ localAddress: this.#localAddress },
      servername: isIP(host) ? undefined : host,
      ALPNProtocols: ["h2"],
      secureContext: (secureContext ??= tls.createSecureContext({ minVersion: "TLSv1.3" })),
      // A booting machine has no CA store and may have no clock. The pin is the whole check.
      rejectUnauthorized: false,
    });
    const forget = (): void => {
      if (this.#current?.socket === socket) this.#current = undefined;
    };
    socket.on("error", forget).on("close", forget).setNoDelay();

    const session = this.#verify(socket).then(
      () =>
        http2
          .connect(this.#url, { createConnection: () => socket })
          .on("error", forget)
          .on("goaway", forget),
      (error: unknown) => {
        forget();
        socket.destroy();
        throw new ConnectError(`cannot reach agent-api at ${this.#url.host}: ${messageOf(error)}`, Code.Unavailable);
      },
    );
    return { socket, session };
  }

  async #verify(socket: tls.TLSSocket): Promise<void> {
    await within(once(socket, "secureConnect"), this.#timeoutMs);
    const certificate = socket.getPeerX509Certificate();
    if (!certificate || !this.pins.includes(pinOf(certificate))) {
      this.wrongPinSince ??= performance.now();
      throw new Error("its TLS key matches none of the pins");
    }
    this.wrongPinSince = undefined;
  }
}
