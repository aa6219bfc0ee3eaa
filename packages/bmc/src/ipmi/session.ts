import { commands, isCommand } from "./commands.ts";
import { uint32, type SessionKeys } from "./key-exchange.ts";
import type { Link } from "./link.ts";
import { decodeResponse, encodeRequest } from "./message.ts";
import { decodePacket, encodePacket, payloadType } from "./packet.ts";
import type { IpmiRequest, IpmiResponse } from "./transport.ts";

/** An established RMCP+ session. */
export class Session {
  /** Whether the last request was sent more than once, so that a copy of it may still be on its way. */
  retransmitted = false;
  readonly keys: SessionKeys;
  readonly #link: Link;
  readonly #consoleId: number;
  readonly #bmcId: number;
  #requests = 0;
  #sent = 0;
  #received: number | undefined;

  constructor(link: Link, { consoleId, bmcId }: { consoleId: number; bmcId: number }, keys: SessionKeys) {
    this.#link = link;
    this.#consoleId = consoleId;
    this.#bmcId = bmcId;
    this.keys = keys;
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

  /** Frees the BMC's slot. If the BMC is gone, its own time-out does that. */
  async close(): Promise<void> {
    await this.request(this.#goodbye(), 2).catch(() => undefined);
  }

  /** Like `close`, for a BMC that is not worth waiting for. */
  abandon(): void {
    this.#link.send(this.#seal(encodeRequest({ ...this.#goodbye(), sequence: ++this.#requests & 0x3f })));
  }

  #goodbye(): IpmiRequest {
    return { ...commands.closeSession, data: uint32(this.#bmcId) };
  }

  #seal(payload: Buffer): Buffer {
    const packet = { type: payloadType.message, sessionId: this.#bmcId, sequence: ++this.#sent, payload };
    return encodePacket(packet, this.keys);
  }

  #open(datagram: Buffer, request: IpmiRequest, sequence: number): IpmiResponse | undefined {
    const packet = decodePacket(datagram, this.keys);
    if (packet?.type !== payloadType.message || packet.sessionId !== this.#consoleId) return undefined;
    // Request numbers repeat after 64, so only the packet number tells an old answer from a new one.
    if (this.#received !== undefined && ((packet.sequence - this.#received) | 0) <= 0) return undefined;
    const response = decodeResponse(packet.payload);
    if (response?.sequence !== sequence || !isCommand(response, request)) return undefined;
    this.#received = packet.sequence;
    return response;
  }
}
