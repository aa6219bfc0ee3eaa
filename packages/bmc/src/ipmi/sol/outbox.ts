import { BmcError } from "../../error.ts";
import { nextSolSequence, solStatus, type SolPacket } from "./packet.ts";

export const maxUnsentBytes = 1024 * 1024;
const maxUnsentWrites = 4096;
const maxTransmissions = 30;
const maxGreetings = 3;

interface Entry extends PromiseWithResolvers<undefined> {
  flags: number;
  /** What the BMC has not taken yet. */
  data: Buffer;
}

interface Line {
  send: (packet: Partial<SolPacket>) => void;
  packetSize: number;
  retransmitMs: number;
  /** The BMC has ignored every transmission of one packet. */
  onSilence: () => void;
}

/** What is typed: each character once, in order, at the BMC's pace. */
export class Outbox {
  readonly #line: Line;
  #entries: Entry[] = [];
  #sequence = 1;
  #state: { is: "greeting" | "idle" | "paused" } | { is: "waiting"; length: number } | { is: "ended"; error: Error } = {
    is: "idle",
  };
  #timer: NodeJS.Timeout | undefined;

  constructor(line: Line) {
    this.#line = line;
    this.#greet(1);
  }

  /** Resolves once the BMC has taken all of it. */
  async add(bytes: Uint8Array, flags = 0): Promise<void> {
    if (this.#state.is === "ended") throw this.#state.error;
    const unsent = this.#entries.reduce((sum, { data }) => sum + data.length, bytes.length);
    if (unsent > maxUnsentBytes || this.#entries.length >= maxUnsentWrites) {
      throw new BmcError("Busy", "Too much input waits for the serial console. Send less at a time than 1 MiB.");
    }
    const entry = { ...Promise.withResolvers<undefined>(), flags, data: Buffer.from(bytes) };
    this.#entries.push(entry);
    if (this.#state.is === "idle") this.#sendNext();
    await entry.promise;
  }

  receive({ answers, accepted, flags }: SolPacket): void {
    const isRefusal = (flags & solStatus.nack) !== 0;
    const isAnswer = answers === this.#sequence;
    if ((this.#state.is === "greeting" && isAnswer) || (this.#state.is === "paused" && !isRefusal)) this.#sendNext();
    else if (this.#state.is === "waiting" && isAnswer) {
      const { length } = this.#state;
      // Keys that waited for a machine that is off would land in its firmware's menus.
      if (isRefusal && flags & solStatus.unavailable) this.#advance(Infinity, false);
      // Some BMCs acknowledge without counting.
      else this.#advance(isRefusal || accepted > 0 ? Math.min(accepted, length) : length, isRefusal);
    }
  }

  end(error: Error): void {
    clearTimeout(this.#timer);
    this.#state = { is: "ended", error };
    for (const { reject } of this.#entries.splice(0)) reject(error);
  }

  /**
   * ipmi_sim remembers the last session's last number, and would take a first key under that number for a retransmission.
   * So the first packet is empty, and a BMC that ignores such a packet is not waited for.
   */
  #greet(count: number): void {
    this.#state = { is: "greeting" };
    this.#after(() => (count < maxGreetings ? this.#greet(count + 1) : this.#sendNext()));
    this.#line.send({ sequence: this.#sequence });
  }

  #advance(taken: number, pause: boolean): void {
    const [entry] = this.#entries;
    if (entry) entry.data = entry.data.subarray(taken);
    if (entry?.data.length === 0) this.#entries.shift()?.resolve(undefined);
    if (pause) {
      // The BMC says when it has room again, but that word may be lost.
      this.#state = { is: "paused" };
      this.#after(() => this.#sendNext());
    } else {
      this.#sendNext();
    }
  }

  #sendNext(): void {
    clearTimeout(this.#timer);
    this.#state = { is: "idle" };
    const [entry] = this.#entries;
    if (!entry) return;
    const data = entry.data.subarray(0, this.#line.packetSize);
    this.#sequence = nextSolSequence(this.#sequence);
    this.#state = { is: "waiting", length: data.length };
    this.#transmit({ sequence: this.#sequence, flags: entry.flags, data }, 1);
  }

  #transmit(packet: Partial<SolPacket>, count: number): void {
    this.#after(() => (count < maxTransmissions ? this.#transmit(packet, count + 1) : this.#line.onSilence()));
    this.#line.send(packet);
  }

  #after(step: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(step, this.#line.retransmitMs);
  }
}
