import { createSocket, type Socket } from "node:dgram";
import { isIPv6 } from "node:net";
import { formatHostPort } from "@ingot/endpoint";
import { BmcError, closedError } from "../error.ts";

/** How long to wait after each transmission, as multiples of the first wait. */
const waits = [1, 1, 2, 3];

/** A UDP socket to one BMC, for one exchange at a time. Being connected, it hears nobody else. */
export class Link {
  /** "host:port", for messages. */
  readonly name: string;
  /** Hears every datagram, whether or not an exchange is in progress. */
  listener: ((datagram: Buffer) => void) | undefined;
  readonly #socket: Socket;
  readonly #host: string;
  readonly #port: number;
  readonly #firstWaitMs: number;
  readonly #beforeSend: (() => void) | undefined;
  #tag = 0;
  #receive: ((datagram: Buffer) => void) | undefined;
  #fail: ((error: BmcError) => void) | undefined;

  constructor(host: string, port: number, firstWaitMs: number, beforeSend?: () => void) {
    const v6 = host.includes(":") && isIPv6(host);
    this.name = formatHostPort({ host, port });
    this.#host = host;
    this.#port = port;
    this.#firstWaitMs = firstWaitMs;
    this.#beforeSend = beforeSend;
    this.#socket = createSocket(v6 ? "udp6" : "udp4")
      .on("message", (datagram) => {
        this.listener?.(datagram);
        this.#receive?.(datagram);
      })
      .on("error", (error: NodeJS.ErrnoException) => this.#fail?.(this.#unreachable(error.code ?? "network error")));
  }

  connect(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      this.#socket.once("connect", resolve).connect(this.#port, this.#host);
    });
  }

  /** A number that tells one handshake message's reply from another's. */
  nextTag(): number {
    return this.#tag++ & 0xff;
  }

  /** Sends what `build` returns, again after each silence, until `accept` makes something of a reply. */
  exchange<T>(build: () => Buffer, accept: (datagram: Buffer) => T | undefined, tries = waits.length): Promise<T> {
    return new Promise((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      const finish = (): void => {
        clearTimeout(timer);
        this.#receive = this.#fail = undefined;
      };
      const transmit = (attempt: number): void => {
        this.#beforeSend?.();
        if (attempt === tries) this.#fail?.(this.#unreachable("timed out"));
        if (!this.#fail) return;
        timer = setTimeout(transmit, this.#firstWaitMs * (waits[attempt] ?? 1), attempt + 1);
        this.send(build());
      };
      this.#fail = (error) => {
        finish();
        reject(error);
      };
      this.#receive = (datagram) => {
        const reply = accept(datagram);
        if (reply === undefined) return;
        finish();
        resolve(reply);
      };
      transmit(0);
    });
  }

  /** A datagram that cannot be sent counts as lost. */
  send(datagram: Buffer): void {
    this.#socket.send(datagram);
  }

  /** Fails the exchange in progress, and leaves the socket open for a goodbye. */
  interrupt(): void {
    this.#fail?.(closedError());
  }

  close(): void {
    this.#socket.close();
  }

  #unreachable(cause: string): BmcError {
    return new BmcError(
      "Unreachable",
      `The BMC at ${this.name} does not answer (${cause}). Check its address and cable, and that IPMI over LAN is on.`,
    );
  }
}
