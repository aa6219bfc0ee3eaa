import type { SolPacket } from "./packet.ts";

export const maxUnreadBytes = 256 * 1024;

/** A BMC may add to a packet that it retransmits. */
function repeats({ sequence, data }: SolPacket, earlier: SolPacket): boolean {
  return sequence === earlier.sequence && data.subarray(0, earlier.data.length).equals(earlier.data);
}

/** What the machine prints: each character once, in order, at the reader's pace. */
export class Inbox implements AsyncIterable<Uint8Array> {
  readonly #send: (packet: Partial<SolPacket>) => void;
  #unread: Buffer[] = [];
  #unreadBytes = 0;
  #last: SolPacket | undefined;
  #postponed: SolPacket | undefined;
  #end: { error: Error | undefined } | undefined;
  #wake: (() => void) | undefined;

  constructor(send: (packet: Partial<SolPacket>) => void) {
    this.#send = send;
  }

  receive(packet: SolPacket): void {
    const { sequence, data } = packet;
    if (sequence === 0 || this.#end) return;
    if (this.#last && repeats(packet, this.#last)) {
      // The BMC may yet act on the first answer, so this one must be the same. What it has added then comes again.
      this.#send({ answers: sequence, accepted: this.#last.data.length });
      return;
    }
    // Silence slows every BMC down. A NACK should too, but OpenBMC answers one by sending the packet again at once.
    this.#postponed = this.#unreadBytes + data.length > maxUnreadBytes ? packet : undefined;
    if (this.#postponed) return;

    this.#last = packet;
    this.#send({ answers: sequence, accepted: data.length });
    if (data.length === 0) return;
    this.#unread.push(data);
    this.#unreadBytes += data.length;
    this.#wake?.();
  }

  /** The reader still gets what has arrived, and then the error, if there is one. */
  end(error?: Error): void {
    this.#end ??= { error };
    this.#wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    while (this.#unreadBytes > 0 || !this.#end) {
      if (this.#unreadBytes > 0) yield this.#take();
      else await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    if (this.#end.error) throw this.#end.error;
  }

  #take(): Buffer {
    const bytes = Buffer.concat(this.#unread);
    this.#unread = [];
    this.#unreadBytes = 0;
    if (this.#postponed) this.receive(this.#postponed);
    return bytes;
  }
}
