import type { CipherSuite } from "./cipher-suites.ts";
import { commands, isCommand } from "./commands.ts";
import { uint32, type SessionKeys } from "./key-exchange.ts";
import type { Link } from "./link.ts";
import { decodeResponse, encodeRequest } from "./message.ts";
import { decodePacket, encodePacket, payloadType } from "./packet.ts";
import type { IpmiRequest, IpmiResponse } from "./transport.ts";

/** How one version of IPMI wraps a session's messages. */
export interface Framing {
  bmcId: number;
  suite?: CipherSuite;
  /** `count` is 1 for the session's first packet. Only IPMI 2.0 has a `type` of payload other than a message. */
  seal(payload: Buffer, count: number, type?: number): Buffer;
  /** Undefined unless the datagram is a genuine message of this session. */
  open(datagram: Buffer, type?: number): { sequence: number; payload: Buffer } | undefined;
}

export function rmcpPlus({ consoleId, bmcId }: { consoleId: number; bmcId: number }, keys: SessionKeys): Framing {
  return {
    bmcId,
    suite: keys.suite,
    seal: (payload, sequence, type = payloadType.message) =>
      encodePacket({ type, sessionId: bmcId, sequence, payload }, keys),
    open(datagram, type = payloadType.message) {
      const packet = decodePacket(datagram, keys);
      return packet?.type === type && packet.sessionId === consoleId ? packet : undefined;
    },
  };
}

/** An established session. */
export class Session {
  /** Whether the last request was sent more than once, so that a copy of it may still be on its way. */
  retransmitted = false;
  readonly framing: Framing;
  readonly #link: Link;
  #requests = 0;
  #sent = 0;
  #received: number | undefined;

  constructor(link: Link, framing: Framing) {
    this.#link = link;
    this.framing = framing;
  }

  async request(request: IpmiRequest, tries?: number): Promise<IpmiResponse> {
    // A retransmission keeps the request's number, which lets the BMC see that it is the same request.
    // It takes a new packet number, or the BMC would drop it as a replay and never repeat a lost answer.
    const sequence = ++this.#requests & 0x3f;
    const message = encodeRequest({ ...request, sequence });
    const before = this.#sent;
    const response = await this.#link.exchange(
      () => this.#seal(message),
      (datagram) => this.#open(datagram, request, sequence),
      tries,
    );
    this.retransmitted = this.#sent > before + 1;
    return response;
  }

  /** Carries payloads of another type beside the messages, and gives the function that sends one. */
  carry(type: number, receive: (payload: Buffer) => void): (payload: Buffer) => void {
    let newest: number | undefined;
    this.#link.listener = (datagram) => {
      const packet = this.framing.open(datagram, type);
      // The newest may come twice, since a BMC may retransmit a datagram as it was.
      if (!packet || (newest !== undefined && ((packet.sequence - newest) | 0) < 0)) return;
      newest = packet.sequence;
      receive(packet.payload);
    };
    return (payload) => this.#link.send(this.framing.seal(payload, ++this.#sent, type));
  }

  /** Frees the BMC's slot. If the BMC is gone, its own time-out does that. */
  async close(): Promise<void> {
    await this.request(this.#goodbye(), 2).catch(() => undefined);
  }

  /** Like `close`, for a BMC that is not worth waiting for. */
  abandon(): void {
    this.#link.send(this.#seal(encodeRequest({ ...this.#goodbye(), sequence: ++this.#requests & 0x3f })));
  }

  #goodbye(): IpmiRequest {
    return { ...commands.closeSession, data: uint32(this.framing.bmcId) };
  }

  #seal(payload: Buffer): Buffer {
    return this.framing.seal(payload, ++this.#sent);
  }

  #open(datagram: Buffer, request: IpmiRequest, sequence: number): IpmiResponse | undefined {
    const packet = this.framing.open(datagram);
    if (!packet) return undefined;
    // Request numbers repeat after 64, so only the packet number tells an old answer from a new one.
    if (this.#received !== undefined && ((packet.sequence - this.#received) | 0) <= 0) return undefined;
    const response = decodeResponse(packet.payload);
    if (response?.sequence !== sequence || !isCommand(response, request)) return undefined;
    this.#received = packet.sequence;
    return response;
  }
}
