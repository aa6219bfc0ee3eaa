import { encodeTftp, HEADER_BYTES, writeDataPacket } from "./codec.ts";
import type { Content } from "./content.ts";
import { MAX_BLOCK_BYTES, MAX_WINDOW_BLOCKS, type Terms } from "./negotiate.ts";

/** Time passes in ticks, so that handling a packet reads no clock and sets no timer. */
export const TICKS_PER_SECOND = 10;
const MAX_RETRANSMISSIONS = 5;
/** A request's source address can be forged, so one that has never answered is sent less. */
const MAX_UNANSWERED_RETRANSMISSIONS = 2;
const MAX_BACKOFF_SECONDS = 4;
/** Some clients, atftp among them, give up on a second option acknowledgement, so a slow one is given longer. */
const OPTION_ACK_SECONDS = 4;
const OPTION_ACK_BLOCK = 0;

/** Every transfer builds its window here. A buffer for each packet would keep the garbage collector busy. */
const run = Buffer.alloc(MAX_WINDOW_BLOCKS * (HEADER_BYTES + MAX_BLOCK_BYTES));

/** The way to one client. */
export interface Wire {
  send(packet: Buffer): void;
  sendRun: ((run: Buffer, packetBytes: number) => void) | undefined;
}

/** The sending side of one file. Block numbers here never roll over; only those on the wire do. */
export class Transfer {
  /** Whether the client has acknowledged anything. */
  answered = false;
  readonly #file: Content;
  readonly #terms: Terms;
  readonly #wire: Wire;
  readonly #onUnreadable: () => void;
  readonly #lastBlock: number;
  #acknowledged: number;
  #sent: number;
  /** The highest block that an early acknowledgement has already caused to be sent again. */
  #resentThrough = 0;
  #retransmissions = 0;
  #idleTicks = 0;
  /** Some network drivers lose a whole run without a word, so after a time-out each packet is sent by itself. */
  #sendsRuns = true;
  /** The first block to send once the piece that is being read has arrived. */
  #awaited: number | undefined;
  #closed = false;

  constructor(file: Content, terms: Terms, wire: Wire, onUnreadable: () => void) {
    this.#onUnreadable = onUnreadable;
    this.#file = file;
    this.#terms = terms;
    this.#wire = wire;
    // A file that fills its last block is ended by an empty one.
    this.#lastBlock = Math.floor(file.size / terms.blockBytes) + 1;
    this.#acknowledged = this.#sent = terms.accepted.size > 0 ? OPTION_ACK_BLOCK - 1 : 0;
  }

  /** Whether the client stopped answering part of the way through. */
  get stalled(): boolean {
    return this.answered && this.#retransmissions > 0;
  }

  start(): void {
    this.#sendWindow(this.#acknowledged + 1);
  }

  close(): void {
    this.#closed = true;
    this.#file.close();
  }

  /** Returns true once the whole file is acknowledged. */
  acknowledge(wireBlock: number): boolean {
    const advance = (wireBlock - this.#acknowledged) & 0xffff;
    // Answering a repeated or late acknowledgement would send every later block twice.
    if (advance === 0 || advance > this.#sent - this.#acknowledged) return false;
    const block = (this.#acknowledged += advance);
    this.answered = true;
    this.#retransmissions = this.#idleTicks = 0;
    if (block === this.#lastBlock) return true;

    // An acknowledgement from the middle of a window reports a loss (RFC 7440). Some clients acknowledge every
    // block, though, so no block is sent again twice on such a report.
    const reportsLoss = block < this.#sent && block >= this.#resentThrough;
    if (reportsLoss) this.#resentThrough = this.#sent;
    this.#sendWindow(reportsLoss ? block + 1 : this.#sent + 1);
    return false;
  }

  tick(): "waiting" | "retransmitted" | "expired" {
    if (this.#awaited !== undefined) return "waiting";
    const backoff = Math.min(2 ** this.#retransmissions, MAX_BACKOFF_SECONDS);
    const seconds = this.#terms.timeoutSeconds ?? (this.#sent === OPTION_ACK_BLOCK ? OPTION_ACK_SECONDS : backoff);
    if (++this.#idleTicks <= seconds * TICKS_PER_SECOND) return "waiting";
    if (this.#retransmissions >= (this.answered ? MAX_RETRANSMISSIONS : MAX_UNANSWERED_RETRANSMISSIONS)) {
      return "expired";
    }
    this.#retransmissions++;
    this.#sendsRuns = false;
    this.#idleTicks = 0;
    this.#sendWindow(this.#acknowledged + 1);
    return "retransmitted";
  }

  #sendWindow(first: number): void {
    const { accepted, blockBytes, windowBlocks } = this.#terms;
    if (first === OPTION_ACK_BLOCK) {
      this.#sent = OPTION_ACK_BLOCK;
      this.#wire.send(encodeTftp({ kind: "optionAck", options: accepted }));
      return;
    }
    const { size, piece } = this.#file;
    const last = Math.min(this.#acknowledged + windowBlocks, this.#lastBlock);
    if (this.#awaited !== undefined || Math.min(last * blockBytes, size) > piece.start + piece.bytes.length) {
      this.#sendOnceLoaded(first);
      return;
    }
    this.#sent = last;
    const sendRun = this.#sendsRuns ? this.#wire.sendRun : undefined;
    let length = 0;
    for (let block = first; block <= last; block++) {
      const start = (block - 1) * blockBytes - piece.start;
      const data = piece.bytes.subarray(start, start + blockBytes);
      if (sendRun) length += writeDataPacket(run, length, block, data);
      else this.#wire.send(encodeTftp({ kind: "data", block, data }));
    }
    if (length > 0) sendRun?.(run.subarray(0, length), HEADER_BYTES + blockBytes);
  }

  #sendOnceLoaded(first: number): void {
    const isLoading = this.#awaited !== undefined;
    this.#awaited = Math.min(first, this.#awaited ?? first);
    if (isLoading) return;
    this.#file.load(this.#acknowledged * this.#terms.blockBytes).then(
      () => {
        const next = Math.max(this.#awaited ?? first, this.#acknowledged + 1);
        this.#awaited = undefined;
        if (!this.#closed) this.#sendWindow(next);
      },
      () => {
        if (!this.#closed) this.#onUnreadable();
      },
    );
  }
}
